package dev.heddle.policy.partition;

import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The number at the start of a text, as C and so OpenSM read it: in hexadecimal after {@code 0x}, in octal after {@code 0}.
 *
 * @param value unsigned; 0 if there is no number, and all ones if it has over 64 bits
 * @param rest what follows it
 * @param isPlain whether it has the value that a reader would see in it
 */
record ConfNumber(long value, String rest, boolean isPlain) {
    private static final Pattern NUMBER = Pattern.compile("([+-]?)(?:0[xX](\\p{XDigit}++)|(0[0-7]*+)|([1-9]\\d*+))");
    private static final int MAX_DIGITS = 22;

    static ConfNumber of(String text) {
        Matcher number = NUMBER.matcher(text);
        if (!number.lookingAt()) {
            return new ConfNumber(0, text, false);
        }
        String rest = text.substring(number.end());
        int radix = number.group(2) != null ? 16 : number.group(3) != null ? 8 : 10;
        String digits = number.group(radix == 16 ? 2 : radix == 8 ? 3 : 4).replaceFirst("^0+(?=.)", "");
        if (digits.length() > MAX_DIGITS || new BigInteger(digits, radix).bitLength() > Long.SIZE) {
            return new ConfNumber(-1, rest, false);
        }
        long value = Long.parseUnsignedLong(digits, radix);
        boolean negative = number.group(1).equals("-");
        return new ConfNumber(negative ? -value : value, rest, !negative && (radix != 8 || digits.length() == 1));
    }

    boolean isWithin(long least, long most) {
        return value >= least && value <= most;
    }
}
