package dev.heddle.policy.partition;

import dev.heddle.format.Place;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What stands between two commas in partitions.conf: a name, and perhaps {@code =} and a value. */
record ConfItem(Place place, String name, String value) {
    /** OpenSM would read a leading zero as octal, which nobody means. */
    private static final Pattern NUMBER = Pattern.compile("0[xX]\\p{XDigit}{1,20}|0|[1-9]\\d{0,19}");

    static List<ConfItem> split(Place place, String text) {
        return Stream.of(text.split(",", -1))
                .map(item -> item.split("=", 2))
                .map(parts -> new ConfItem(place, parts[0].strip(), parts.length == 1 ? "" : parts[1].strip()))
                .toList();
    }

    boolean isEmpty() {
        return name.isEmpty() && value.isEmpty();
    }

    String word() {
        return name.toLowerCase(Locale.ROOT);
    }

    long number(long least, long most) {
        long number = parse(value, "a number for " + Place.quote(name));
        if (number < least || number > most) {
            throw place.error(Place.quote(name) + " takes a number from " + least + " to " + most + ", not " + value);
        }
        return number;
    }

    /** An unsigned number of up to 64 bits. */
    long parse(String text, String expected) {
        if (NUMBER.matcher(text).matches()) {
            boolean hex = text.length() > 2 && text.charAt(0) == '0';
            BigInteger number = hex ? new BigInteger(text.substring(2), 16) : new BigInteger(text);
            if (number.bitLength() <= Long.SIZE) {
                return number.longValue();
            }
        }
        throw place.error(
                "expected " + expected + ", not " + Place.quote(text) + "; hexadecimal numbers start with 0x");
    }
}
