package dev.heddle.manual;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShownOutputTest {
    private static final String PRINTED = "State    UP\nBegan    2026-12-31 11:40:11 (4s ago)\nChanged  60 routes\n";

    @ParameterizedTest
    @CsvSource({
        "State UP/Began 2020-01-01 00:00:00 (6h ago)/Changed 60 routes, true",
        ".../State UP/..., true",
        ".../Changed ... routes, true",
        "State UP, false",
        "State DOWN/..., false",
        "State UP/Changed 60 routes, false",
        ".../Changed 61 routes, false",
        ".../Changed 60 routes/.../State UP/..., false",
        "State ... routes, false"
    })
    void onlyWhatAPageMarksAsOmittedMayBeMissing(String shown, boolean fits) {
        assertThat(ShownOutput.fits(shown.replace('/', '\n'), PRINTED)).isEqualTo(fits);
    }
}
