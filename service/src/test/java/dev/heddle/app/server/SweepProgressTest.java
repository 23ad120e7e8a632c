package dev.heddle.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.manager.sweep.schedule.Changes;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepPhase;
import dev.heddle.manager.sweep.schedule.SweepReport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SweepProgressTest {
    @Test
    void aLongSweepIsToldWithItsPhaseAndCounts() {
        assertThat(SweepProgress.describe(sweep(SweepPhase.WRITE_TABLES, 65)))
                .contains("Sweep 7 has run for 65 s and is writing tables: 120 Gets and 1 Set so far");
    }

    @Test
    void oneThatIsShortOrOverIsNot() {
        assertThat(SweepProgress.describe(sweep(SweepPhase.DISCOVER, 1))).isEmpty();
        assertThat(SweepProgress.describe(sweep(null, 65))).isEmpty();
    }

    private static SweepReport sweep(@Nullable SweepPhase phase, int seconds) {
        return new SweepReport(
                7,
                SweepKind.REROUTE,
                List.of(),
                phase == null ? SweepReport.State.SUCCEEDED : SweepReport.State.RUNNING,
                phase,
                Instant.EPOCH,
                Duration.ofSeconds(seconds),
                Map.of(),
                120,
                1,
                Changes.NONE,
                List.of(),
                "");
    }
}
