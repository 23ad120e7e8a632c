package dev.heddle.app.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;

/** Opens the client's parsers to the fuzzer. Nothing here connects. */
public final class ClientTexts {
    private static final Times TIMES =
            new Times(Clock.fixed(Instant.parse("2026-03-29T00:30:00Z"), ZoneId.of("Europe/Berlin")));

    private ClientTexts() {}

    public static void time(String text) {
        assertThat(TIMES.localise(text)).isNotNull();
        try {
            assertThat(TIMES.showWithAge(TIMES.past(text))).isNotEmpty();
            assertThat(TIMES.showWithAge(TIMES.future(text))).isNotEmpty();
        } catch (CommandFailure refusal) {
            // The one way in which the client may refuse.
        }
    }

    public static void url(String text) {
        try {
            assertThat(ServerUrl.parse(text).port()).isBetween(1, 0xFFFF);
        } catch (CommandFailure refusal) {
            // The one way in which the client may refuse.
        }
    }
}
