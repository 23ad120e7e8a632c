package dev.heddle.manager.sweep.schedule;

import dev.heddle.model.fabric.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A sweep as it stands.
 *
 * @param phase the one under way
 * @param phases the time spent in each phase so far
 * @param gets requests, not counting their retries
 * @param failure why a sweep failed or was called off; empty otherwise
 */
public record SweepReport(
        long id,
        SweepKind kind,
        List<String> causes,
        State state,
        @Nullable SweepPhase phase,
        @Nullable Instant startTime,
        Duration duration,
        Map<SweepPhase, Duration> phases,
        int gets,
        int sets,
        Changes changes,
        List<Problem> problems,
        String failure) {

    public enum State {
        QUEUED,
        RUNNING,
        SUCCEEDED,
        /** Some requests failed or it was called off, and another sweep follows. */
        INCOMPLETE,
        FAILED;

        public boolean isOver() {
            return this != QUEUED && this != RUNNING;
        }
    }

    /** Whether the sweep found all well and did nothing. */
    public boolean wasQuiet() {
        return state == State.SUCCEEDED && sets == 0 && !changes.inCabling();
    }
}
