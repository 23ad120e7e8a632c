package dev.heddle.app.opensm;

import dev.heddle.format.Place;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One line of opensm.conf. A value that cannot be read is an {@link IllegalArgumentException}. */
record Option(Place place, String name, String value) {
    private static final String UNSET = "(null)";

    /** Keys stay out of messages, also those of options that only other builds of OpenSM have. */
    private boolean isSecret() {
        return (name.contains("key") && !name.contains("pkey")) || name.matches(".*(seed|secret|passw|token).*");
    }

    boolean isSet() {
        return !value.isEmpty() && !value.equalsIgnoreCase(UNSET);
    }

    boolean isTrue() {
        return value.equalsIgnoreCase("true");
    }

    boolean isOn() {
        if (!isTrue() && !value.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException("must be TRUE or FALSE");
        }
        return isTrue();
    }

    boolean isNumber(int number) {
        return asNumber().equals(Optional.of(BigInteger.valueOf(number)));
    }

    int number(int least, int most) {
        return asNumber()
                .filter(number -> number.bitLength() < Integer.SIZE)
                .map(BigInteger::intValue)
                .filter(number -> number >= least && number <= most)
                .orElseThrow(() -> new IllegalArgumentException("must be a number from " + least + " to " + most));
    }

    /** A number whose range the setting checks. */
    int number() {
        return number(0, Integer.MAX_VALUE);
    }

    /** A key, GUID or prefix of 64 bits, as Heddle's settings spell it. */
    String hex() {
        return asNumber()
                .filter(number -> number.signum() >= 0 && number.bitLength() <= Long.SIZE)
                .map(number -> "0x" + HexFormat.of().toHexDigits(number.longValue()))
                .orElseThrow(() -> new IllegalArgumentException("must be 0x and up to 16 hexadecimal digits"));
    }

    /** The items of a list, with commas or spaces between them. */
    List<Option> items() {
        return Stream.of(value.split("[,\\s]+", -1))
                .filter(item -> !item.isEmpty())
                .map(item -> new Option(place, name, item))
                .toList();
    }

    Option first() {
        return items().stream().findFirst().orElse(this);
    }

    boolean hasValueOf(Option other) {
        return value.replaceAll("\\s+", " ").equalsIgnoreCase(other.value)
                || (asNumber().isPresent() && asNumber().equals(other.asNumber()));
    }

    /** As C reads numbers, and so OpenSM: octal after a leading zero. */
    private Optional<BigInteger> asNumber() {
        if (value.matches("0[xX]\\p{XDigit}{1,64}")) {
            return Optional.of(new BigInteger(value.substring(2), 16));
        }
        return value.matches("0[0-7]{0,30}|-?[1-9]\\d{0,30}")
                ? Optional.of(new BigInteger(value, value.startsWith("0") ? 8 : 10))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return "line " + place.line() + ": " + name + (isSecret() ? "" : " " + Place.quote(value));
    }
}
