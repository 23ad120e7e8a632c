package dev.heddle.util.text;

/** A number with its noun, as in "1 VL" and "2 switches". */
public final class Counted {
    private Counted() {}

    public static String of(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : noun.endsWith("ch") ? "es" : "s");
    }
}
