package dev.heddle.app.client;

import com.google.protobuf.Timestamp;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as people type and read them, in the clock's zone. */
public record Times(Clock clock) {
    private static final Pattern SPAN = Pattern.compile("(?:\\d{1,6}(?:ms|[smhdw])){1,6}");
    private static final Pattern SPAN_PART = Pattern.compile("(\\d+)(ms|[smhdw])");
    private static final Pattern UTC = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?Z");
    private static final Duration MAX_SPAN = Duration.ofDays(3660);

    /** Reads {@code 30s}, {@code 12h}, {@code 2d} or {@code 1h30m}. */
    public static Duration span(String text) {
        Duration sum = Duration.ZERO;
        if (SPAN.matcher(text).matches()) {
            for (Matcher part = SPAN_PART.matcher(text); part.find(); ) {
                long count = Long.parseLong(part.group(1));
                sum = sum.plus(
                        switch (part.group(2)) {
                            case "ms" -> Duration.ofMillis(count);
                            case "s" -> Duration.ofSeconds(count);
                            case "m" -> Duration.ofMinutes(count);
                            case "h" -> Duration.ofHours(count);
                            case "d" -> Duration.ofDays(count);
                            default -> Duration.ofDays(7 * count);
                        });
            }
        }
        if (sum.isZero() || sum.compareTo(MAX_SPAN) > 0) {
            throw CommandFailure.usage("'" + text + "' is not a span of time such as 30s, 12h, 2d or 1h30m");
        }
        return sum;
    }

    /** A span counts back from now, and a time of day is the last such. */
    public Timestamp past(String text) {
        return timestamp(read(text.strip(), -1));
    }

    /** A span counts on from now, and a time of day is the next such. */
    public Timestamp future(String text) {
        return timestamp(read(text.strip(), 1));
    }

    public static boolean isSpan(String text) {
        return SPAN.matcher(text).matches();
    }

    private Instant read(String text, int direction) {
        ZonedDateTime now = ZonedDateTime.now(clock);
        if (isSpan(text)) {
            return now.toInstant().plus(span(text).multipliedBy(direction));
        }
        String iso = text.toUpperCase(Locale.ROOT).replaceFirst(" +", "T").replaceFirst("(^|T)(\\d:)", "$10$2");
        try {
            if (iso.equals("NOW")) {
                return now.toInstant();
            }
            if (iso.matches("\\d\\d:.*")) {
                LocalTime time = LocalTime.parse(iso);
                boolean today = time.compareTo(now.toLocalTime()) * direction >= 0;
                return now.plusDays(today ? 0 : direction).with(time).toInstant();
            }
            LocalDate date = now.toLocalDate();
            iso = iso.replace("YESTERDAY", date.minusDays(1).toString())
                    .replace("TODAY", date.toString())
                    .replace("TOMORROW", date.plusDays(1).toString());
            if (iso.matches("\\d{4}-[\\d-]+")) {
                return LocalDate.parse(iso).atStartOfDay(clock.getZone()).toInstant();
            }
            if (iso.matches("\\d{4}-[\\d-]+T[\\d:.]+")) {
                return LocalDateTime.parse(iso).atZone(clock.getZone()).toInstant();
            }
            if (iso.matches("\\d{4}-.*")) {
                return OffsetDateTime.parse(iso.replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2"))
                        .toInstant();
            }
        } catch (DateTimeException impossible) {
            throw notATime(text);
        }
        throw notATime(text);
    }

    private static CommandFailure notATime(String text) {
        return CommandFailure.usage(
                "'" + text + "' is not a time such as 12h, 2d, 22:30, '2026-03-01 22:30' or 2026-03-01T22:30:00Z");
    }

    /** To the second, in a form that can be typed back. */
    public String show(Timestamp time) {
        LocalDateTime local = LocalDateTime.ofInstant(Instant.ofEpochSecond(time.getSeconds()), clock.getZone());
        return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(local).replace('T', ' ');
    }

    /** The manager's sentences give times in UTC, which beside local ones would seem to be others. */
    public String localise(String sentence) {
        return UTC.matcher(sentence).replaceAll(time -> {
            try {
                return show(timestamp(Instant.parse(time.group())));
            } catch (DateTimeException impossible) {
                return time.group();
            }
        });
    }

    /** The time, and how far off it is: {@code 2026-03-01 22:30:00 (9h12m ago)}. */
    public String showWithAge(Timestamp time) {
        long ago = clock.instant().getEpochSecond() - time.getSeconds();
        return show(time) + (ago >= 0 ? " (" + length(ago) + " ago)" : " (in " + length(-ago) + ")");
    }

    /** Seconds in their two largest units. */
    public static String length(long seconds) {
        if (seconds < 60) {
            return seconds + "s";
        }
        if (seconds < 3600) {
            return seconds / 60 + "m" + rest(seconds % 60, "s");
        }
        if (seconds < 86_400) {
            return seconds / 3600 + "h" + rest(seconds % 3600 / 60, "m");
        }
        return seconds / 86_400 + "d" + rest(seconds % 86_400 / 3600, "h");
    }

    private static String rest(long count, String unit) {
        return count == 0 ? "" : count + unit;
    }

    private static Timestamp timestamp(Instant time) {
        return Timestamp.newBuilder()
                .setSeconds(time.getEpochSecond())
                .setNanos(time.getNano())
                .build();
    }
}
