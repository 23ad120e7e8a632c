package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.heddle.ib.Guid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.topology.EndPort;
import dev.heddle.plan.RerouteGain;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.job.SampleJobs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RerouteAdvisorTest {
    private final Bench bench = new Bench("fattree2:12");

    private Optional<RerouteGain> gainAfterAWhile(Subnet subnet) {
        bench.sim.runFor(RerouteAdvisor.STILL.multipliedBy(2));
        return subnet.rerouteGain(subnet.snapshot());
    }

    /** The next master keeps the tables that it finds, and cannot know for which rates they were made. */
    private Subnet restartWhileALinkRetrains() {
        bench.kill(bench.bringUp());
        bench.sim.controls().degrade(bench.trunks().get(20).a(), LinkWidth.X1, LinkSpeed.EDR);
        bench.settle();
        return bench.bringUp();
    }

    @Test
    void freshRoutesHaveNothingToGain() {
        Subnet subnet = bench.bringUp();

        assertThat(gainAfterAWhile(subnet).orElseThrow().changedEntries()).isZero();
        assertThat(Bench.messages(subnet, EventType.REROUTE_ADVISED)).isEmpty();
    }

    @Test
    void theAdviceIsGivenOnceAndIsWhatTheSweepThenDoes() {
        Subnet subnet = restartWhileALinkRetrains();
        assertThat(gainAfterAWhile(subnet).orElseThrow().pays()).isTrue();
        bench.sim.controls().powerOff(bench.hosts().get(30).node());
        RerouteGain gain = gainAfterAWhile(subnet).orElseThrow();

        assertThat(gain.now().balance()).isEqualTo(subnet.snapshot().load().balance());
        assertThat(Bench.messages(subnet, EventType.REROUTE_ADVISED))
                .singleElement()
                .asString()
                .contains("from 264 to");

        SweepReport sweep = bench.sweep(subnet, SweepKind.REROUTE);

        assertThat(subnet.rerouteGain(subnet.snapshot())).isEmpty();
        assertThat(subnet.snapshot().load().balance()).isEqualTo(gain.after().balance());
        assertThat((long) sweep.changes().lftEntries()).isEqualTo(gain.changedEntries());
        assertThat(gainAfterAWhile(subnet).orElseThrow().pays()).isFalse();
    }

    /** Rings that fill the fabric one by one, so that the last find no room. */
    private Subnet withCrowdedJobs() {
        Subnet subnet = bench.bringUp();
        List<Guid> hosts = new ArrayList<>(subnet.snapshot().topology().endPorts().stream()
                .filter(port -> port.node().isHost())
                .map(EndPort::guid)
                .toList());
        Collections.shuffle(hosts, new Random(1));
        Instant end = bench.sim.clock().instant().plusSeconds(3600);
        for (List<Guid> ranks : Lists.partition(hosts, 6)) {
            subnet.jobs().add(SampleJobs.ring(ranks.get(0).toString(), ranks, end), ChangeOptions.APPLY);
            bench.finish(subnet, subnet.sweepForJobs());
        }
        RerouteGain gain = gainAfterAWhile(subnet).orElseThrow();
        assertThat(gain.after().jobSpeed().orElseThrow())
                .isGreaterThan(gain.now().jobSpeed().orElseThrow());
        assertThat(gain.pays()).isTrue();
        return subnet;
    }

    @Test
    void theAdviceForJobsEndsWhenTheyAreOptimised() {
        Subnet subnet = withCrowdedJobs();

        bench.sweep(subnet, SweepKind.OPTIMIZE);

        assertThat(gainAfterAWhile(subnet).orElseThrow().pays()).isFalse();
    }

    @Test
    void theAdviceForJobsEndsWithTheLastOfThem() {
        Subnet subnet = withCrowdedJobs();

        subnet.jobs().running().forEach(job -> subnet.jobs().remove(job.id(), ChangeOptions.APPLY));

        assertThat(gainAfterAWhile(subnet).orElseThrow().now().jobSpeed()).isEmpty();
    }

    @Test
    void timeSpentGivingWayEarnsNoRest() {
        Subnet subnet = bench.bringUp();
        RerouteAdvisor advisor = new RerouteAdvisor(
                bench.sim.ticker(),
                new EventLog("other", Guid.ZERO, bench.sim.clock()),
                Runnable::run,
                () -> bench.sim.runFor(Duration.ofSeconds(1)),
                Long.MAX_VALUE);
        for (int cut = 0; cut < 2; cut++) {
            bench.sim.controls().cut(bench.trunks().get(cut).a());
            bench.settle();
            Snapshot snapshot = subnet.snapshot();
            advisor.step(snapshot);
            bench.sim.runFor(RerouteAdvisor.STILL);
            advisor.step(snapshot);

            assertThat(advisor.gainFor(snapshot)).isPresent();
        }
    }

    @Test
    void aHeapWithoutRoomForASecondPlanGetsNoAdvice() {
        Snapshot snapshot = restartWhileALinkRetrains().snapshot();
        long entries = snapshot.installedTables().entries();

        assertThat(adviceWithin(10 * entries, snapshot)).isEmpty();
        assertThat(adviceWithin(100 * entries, snapshot)).isPresent();
    }

    private Optional<RerouteGain> adviceWithin(long heapBytes, Snapshot snapshot) {
        RerouteAdvisor advisor = new RerouteAdvisor(
                bench.sim.ticker(),
                new EventLog("other", Guid.ZERO, bench.sim.clock()),
                Runnable::run,
                () -> {},
                heapBytes);
        advisor.step(snapshot);
        assertThat(advisor.gainFor(snapshot)).isEmpty();
        bench.sim.runFor(RerouteAdvisor.STILL);
        advisor.step(snapshot);
        return advisor.gainFor(snapshot);
    }
}
