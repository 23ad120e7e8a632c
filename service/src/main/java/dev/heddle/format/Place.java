package dev.heddle.format;

import dev.heddle.ib.Guid;
import java.util.regex.Pattern;

/** A line of a file, or with line 0 the whole file. */
public record Place(String source, int line) {
    private static final int MAX_QUOTE = 60;
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Z}&&[^ ]]");

    public FormatException error(String problem) {
        return new FormatException(this, problem);
    }

    /** Text from a file, cut to a length that suits a message, and with invisible characters named. */
    public static String quote(String text) {
        String start = text.length() > MAX_QUOTE ? text.substring(0, MAX_QUOTE) + "..." : text;
        return INVISIBLE
                .matcher("'" + start.replace('\t', ' ') + "'")
                .replaceAll(found -> "<U+%04X>".formatted(found.group().codePointAt(0)));
    }

    /** Reads a whole number, in hexadecimal after {@code 0x}. */
    public int number(String text, String what, int least, int most) {
        try {
            boolean hex = text.regionMatches(true, 0, "0x", 0, 2);
            int value = hex ? Integer.parseInt(text.substring(2), 16) : Integer.parseInt(text);
            if (value >= least && value <= most) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw notInRange(text, what, least, most);
        }
        throw notInRange(text, what, least, most);
    }

    private FormatException notInRange(String text, String what, int least, int most) {
        return error(what + " must be a number from " + least + " to " + most + ", not " + quote(text));
    }

    public Guid guid(String text) {
        try {
            return Guid.parse(text);
        } catch (IllegalArgumentException e) {
            throw error(quote(text) + " is not a GUID: write up to 16 hexadecimal digits");
        }
    }

    @Override
    public String toString() {
        return line == 0 ? source : source + ", line " + line;
    }
}
