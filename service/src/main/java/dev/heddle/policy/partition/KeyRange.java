package dev.heddle.policy.partition;

import dev.heddle.ib.PKey;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The partitions from one P_Key to another, both included, by their low 15 bits. */
public record KeyRange(PKey first, PKey last) {
    private static final Pattern SPELLING =
            Pattern.compile("0[xX](\\p{XDigit}{1,4})(?:\\s*-\\s*0[xX](\\p{XDigit}{1,4}))?");

    public KeyRange {
        boolean rises = first.isValid() && first.isFull() == last.isFull() && first.value() <= last.value();
        if (!rises) {
            throw new IllegalArgumentException(first + "-" + last + " is not a rising range of P_Keys from 0x0001");
        }
        first = first.limited();
        last = last.limited();
    }

    /** Reads {@code 0x100-0x1ff}, or one key. */
    public static KeyRange parse(String text) {
        Matcher keys = SPELLING.matcher(text.strip());
        if (!keys.matches()) {
            throw new IllegalArgumentException("'" + text + "' is neither a P_Key nor a range such as 0x100-0x1ff");
        }
        PKey first = new PKey(Integer.parseInt(keys.group(1), 16));
        return new KeyRange(first, keys.group(2) == null ? first : new PKey(Integer.parseInt(keys.group(2), 16)));
    }

    public boolean contains(PKey key) {
        return key.partition() >= first.partition() && key.partition() <= last.partition();
    }

    @Override
    public String toString() {
        return first.equals(last) ? first.toString() : first + "-" + last;
    }
}
