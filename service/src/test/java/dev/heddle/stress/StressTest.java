package dev.heddle.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The short form. Growth needs minutes to show, so the benchmark's {@code stress} section looks for that. */
class StressTest {
    @Test
    void answersStayWholeAndNothingAcknowledgedIsLost() throws IOException {
        assertThat(Stress.run(Duration.ofSeconds(15)).rounds())
                .allSatisfy((load, rounds) -> assertThat(rounds).as(load).isPositive());
    }
}
