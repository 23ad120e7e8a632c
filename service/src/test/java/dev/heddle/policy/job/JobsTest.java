package dev.heddle.policy.job;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.ib.Guid;
import dev.heddle.model.traffic.Collective;
import dev.heddle.model.traffic.Collective.Pattern;
import dev.heddle.model.traffic.FlowList;
import dev.heddle.model.traffic.Traffic;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.Replicas;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class JobsTest {
    private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");

    private Instant now = START;
    private final JobStore store = JobStore.inMemory();
    private final Jobs jobs = new Jobs(store, Replicas.inMemory(), () -> now);

    private static Traffic among(int ports, Pattern pattern) {
        return new Collective(
                pattern,
                List.of(LongStream.rangeClosed(1, ports).mapToObj(Guid::new).toList()));
    }

    private Job add(String id, Traffic traffic, int seconds) {
        return jobs.add(SampleJobs.of(id, traffic, now.plusSeconds(seconds)), APPLY);
    }

    private Job add(String id, int seconds) {
        return add(id, among(2, Pattern.RING), seconds);
    }

    private void assertNoRoomFor(Traffic traffic, String limit) {
        List<Job> before = store.load(List.of());
        assertThatThrownBy(() -> add("last", traffic, 60))
                .isInstanceOfSatisfying(
                        RefusedException.class,
                        refusal -> assertThat(refusal.reason()).isEqualTo(RefusedException.Reason.EXHAUSTED))
                .hasMessageContaining(limit);
        assertThat(store.load(List.of())).isEqualTo(before);
    }

    @Test
    void onlyTheBeginningAndTheEndOfAJobAreNews() {
        List<String> causes = new ArrayList<>();
        jobs.onChange(causes::add);
        jobs.add(SampleJobs.of("a", among(2, Pattern.RING), now.plusSeconds(10)), ChangeOptions.VALIDATE);
        add("a", 10);
        jobs.renew("a", START.plusSeconds(20), APPLY);

        now = START.plusSeconds(20).minusMillis(1);
        jobs.tick();
        assertThat(causes).containsExactly("the jobs changed");
        now = START.plusSeconds(20);
        jobs.tick();
        jobs.removeExpired();

        assertThat(causes).containsExactly("the jobs changed", "a job's lease ran out");
        assertThat(store.load(List.of())).isEmpty();
    }

    @Test
    void aRenewedJobKeepsItsPlaceInTheOrder() {
        add("z", 10);
        add("a", 10);

        jobs.renew("z", START.plusSeconds(20), APPLY);

        assertThat(jobs.running()).map(Job::id).containsExactly("z", "a");
    }

    @Test
    void anExpiredJobCannotBeRenewedAndLeavesItsIdToAnother() {
        Job old = add("a", 10);
        now = START.plusSeconds(10);

        assertThatThrownBy(() -> jobs.renew("a", now.plusSeconds(10), APPLY)).hasMessage("there is no job 'a'");
        Job next = add("a", 10);
        jobs.removeExpired();

        assertThat(next.createRevision()).isGreaterThan(old.createRevision());
        assertThat(store.load(List.of())).containsExactly(next);
    }

    @Test
    void flowsAreLimitedInOneJobAndInAll() {
        assertNoRoomFor(among(4097, Pattern.ALL_TO_ALL), "16777216 flows in one job");
        assertNoRoomFor(
                new FlowList(Collections.nCopies(65_537, new FlowList.Flow(new Guid(1), new Guid(2), 1))),
                "65536 listed flows");
        List.of("a", "b", "c", "d").forEach(id -> add(id, among(4096, Pattern.ALL_TO_ALL), 10));
        assertNoRoomFor(among(129, Pattern.ALL_TO_ALL), "67108864 flows in all jobs");

        now = START.plusSeconds(10);
        add("last", among(4096, Pattern.ALL_TO_ALL), 10);
    }

    @Test
    void portsAreLimitedInAllJobs() {
        Traffic large = among(1 << 15, Pattern.RING);
        LongStream.range(0, 32).forEach(i -> add("j" + i, large, 10));

        assertNoRoomFor(among(1, Pattern.RING), "1048576 ports and listed flows");
    }

    @Test
    void jobsAreLimitedInASubnet() {
        Traffic pair = among(2, Pattern.RING);
        LongStream.rangeClosed(1, JobLimits.MAX_JOBS).forEach(i -> store.save(Job.unstored("j" + i, pair, i)));

        assertNoRoomFor(pair, "10000 jobs");
    }
}
