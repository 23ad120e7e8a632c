package dev.heddle.manager.sa;

/** What an SA request must carry to be trusted. With 0, none is. */
public record SaKey(long value) {
    /** OpenSM's default, which the diagnostic tools know. */
    public static final SaKey DEFAULT = new SaKey(1);

    /** Keys never appear in logs. */
    @Override
    public String toString() {
        return "SA key";
    }
}
