package dev.heddle.util.text;

import java.time.Duration;

/** Spans of time in words. */
public final class TimeSpans {
    private TimeSpans() {}

    /** In the largest unit of which it is two or more whole ones, such as {@code 60 s}, {@code 12 min} or {@code 24 h}. */
    public static String of(Duration span) {
        if (span.toHours() > 1 && span.equals(Duration.ofHours(span.toHours()))) {
            return span.toHours() + " h";
        }
        return span.toMinutes() > 1 && span.toSecondsPart() == 0 ? span.toMinutes() + " min" : span.toSeconds() + " s";
    }
}
