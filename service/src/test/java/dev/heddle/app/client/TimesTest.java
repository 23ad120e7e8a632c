package dev.heddle.app.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Timestamp;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    /** 09:00 in Berlin, on the day on which summer time began at 02:00. */
    private final Times times =
            new Times(Clock.fixed(Instant.parse("2026-03-29T07:00:00Z"), ZoneId.of("Europe/Berlin")));

    @ParameterizedTest
    @CsvSource({
        "12h, 2026-03-28T19:00:00Z",
        "30m, 2026-03-29T06:30:00Z",
        "2d, 2026-03-27T07:00:00Z",
        "1h30m, 2026-03-29T05:30:00Z",
        "now, 2026-03-29T07:00:00Z",
        "8:15, 2026-03-29T06:15:00Z",
        "22:30, 2026-03-28T21:30:00Z",
        "today, 2026-03-28T23:00:00Z",
        "yesterday 22:00, 2026-03-28T21:00:00Z",
        "2026-03-01, 2026-02-28T23:00:00Z",
        "2026-03-01 22:30, 2026-03-01T21:30:00Z",
        "2026-03-01T22:30:05, 2026-03-01T21:30:05Z",
        "2026-03-01T22:30:00.5Z, 2026-03-01T22:30:00.5Z",
        "2026-03-01 22:30:00-05:00, 2026-03-02T03:30:00Z",
        "2026-03-01T22:30:00+0200, 2026-03-01T20:30:00Z"
    })
    void aPastTimeIsReadAsPeopleTypeIt(String text, Instant expected) {
        Timestamp time = times.past(text);

        assertThat(Instant.ofEpochSecond(time.getSeconds(), time.getNanos())).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "3d, 2026-04-01 09:00:00 (in 3d)",
        "08:00, 2026-03-30 08:00:00 (in 23h)",
        "9:10, 2026-03-29 09:10:00 (in 10m)"
    })
    void aFutureTimeIsTheNextSuch(String text, String shown) {
        assertThat(times.showWithAge(times.future(text))).isEqualTo(shown);
    }

    @Test
    void theManagersSentencesGetLocalTimes() {
        assertThat(times.localise("down since 2026-03-01T22:30:00Z on 2026-13-01T00:00:00Z"))
                .isEqualTo("down since 2026-03-01 23:30:00 on 2026-13-01T00:00:00Z");
    }

    @Test
    void whatIsShownCanBeTypedBack() {
        Timestamp time = times.past("9h12m");

        assertThat(times.showWithAge(time)).isEqualTo("2026-03-28 22:48:00 (9h12m ago)");
        assertThat(times.past(times.show(time))).isEqualTo(time);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "12",
                "h",
                "-1h",
                "0s",
                "999999w",
                "25:00",
                "2026-02-30",
                "2026-03-01 noon",
                "+999999999-01-01T00:00Z"
            })
    void anythingElseIsAMistake(String text) {
        assertThatThrownBy(() -> times.past(text))
                .isInstanceOfSatisfying(
                        CommandFailure.class,
                        failure -> assertThat(failure.status()).isEqualTo(ExitStatus.USAGE));
    }
}
