package dev.heddle.app.server;

import dev.heddle.ib.Guid;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What values a setting may have. Messages begin with its name, to follow the prefix under which it was given. */
final class Ranges {
    private Ranges() {}

    static void check(String name, int value, int least, int most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(name + ": must be from " + least + " to " + most + ", not " + value);
        }
    }

    static void check(String name, @Nullable Duration value, Duration most) {
        if (value != null && (value.isNegative() || value.compareTo(most) > 0)) {
            throw new IllegalArgumentException(name + ": must be from 0s to " + most.toSeconds() + "s");
        }
    }

    /** The message does not repeat the text, which may be a key. Bare digits could be meant as decimal. */
    static long hex(String name, String text) {
        if (text.contains("${")) {
            throw new IllegalArgumentException(
                    name + ": names a variable that was not set at the start; only a restart reads the environment");
        }
        if (!text.matches("0[xX]\\p{XDigit}{1,16}|[0-9]")) {
            throw new IllegalArgumentException(name + ": must be 0x and up to 16 hexadecimal digits");
        }
        return Guid.parse(text).value();
    }
}
