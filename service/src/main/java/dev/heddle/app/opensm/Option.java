package dev.heddle.app.opensm;

import dev.heddle.format.Place;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.Optional;

/** One line of opensm.conf. */
record Option(Place place, String name, String value) {
    /** Keys stay out of messages, also those of options that only other builds of OpenSM have. */
    boolean isSecret() {
        return name.contains("key") && !name.contains("pkey");
    }

    boolean isOn() {
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw place.error(name + " must be TRUE or FALSE");
        }
        return value.equalsIgnoreCase("true");
    }

    int number(int least, int most) {
        return asNumber()
                .filter(number -> number.bitLength() < Integer.SIZE)
                .map(BigInteger::intValue)
                .filter(number -> number >= least && number <= most)
                .orElseThrow(() -> place.error(name + " must be a number from " + least + " to " + most));
    }

    /** A key or prefix of 64 bits, as Heddle's settings spell it. */
    String hex() {
        return asNumber()
                .filter(number -> number.signum() >= 0 && number.bitLength() <= Long.SIZE)
                .map(number -> "0x" + HexFormat.of().toHexDigits(number.longValue()))
                .orElseThrow(() -> place.error(name + " must be 0x and up to 16 hexadecimal digits"));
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
