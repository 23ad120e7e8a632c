package dev.heddle.policy.job;

import dev.heddle.ib.Guid;
import dev.heddle.model.traffic.Collective;
import dev.heddle.model.traffic.Traffic;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Jobs as a caller hands them to {@link Jobs#add}. */
public final class SampleJobs {
    private SampleJobs() {}

    public static Job of(String id, Traffic traffic, Instant expireTime) {
        return new Job(
                id,
                List.of(),
                traffic,
                List.of(),
                "ops",
                Instant.EPOCH,
                expireTime.truncatedTo(ChronoUnit.MILLIS),
                0,
                0);
    }

    public static Job ring(String id, List<Guid> ports, Instant expireTime) {
        return of(id, new Collective(Collective.Pattern.RING, List.of(ports)), expireTime);
    }
}
