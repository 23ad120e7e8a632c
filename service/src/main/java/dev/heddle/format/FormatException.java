package dev.heddle.format;

/** A file that cannot be used. The message is one line that names the file, the line and the cause. */
public final class FormatException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final int line;

    FormatException(Place place, String problem) {
        super(place + ": " + problem.replaceAll("\\p{Cc}", " "));
        line = place.line();
    }

    /** Counted from 1; 0 when the fault lies with the file as a whole. */
    public int line() {
        return line;
    }
}
