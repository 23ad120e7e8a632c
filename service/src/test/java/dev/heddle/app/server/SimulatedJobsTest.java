package dev.heddle.app.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.counters.CounterPoller;
import dev.heddle.manager.counters.Symptom;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.traffic.Traffic;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.job.HostIndex;
import dev.heddle.policy.job.Job;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The walk through the demo that the manual describes, as the manager's own counters show it. */
class SimulatedJobsTest {
    private static final Duration POLL = CounterPoller.DEFAULT_INTERVAL;
    /** More than the longest period of the other hosts' traffic. */
    private static final int POLLS = 20;

    private final Bench bench = new Bench("demo");
    private final Subnet subnet = bench.bringUp();

    @Test
    void announcingTheDemosJobClearsItsCongestion() {
        List<Traffic> training = SimulatedJobs.unannouncedIn(bench.sim.topology());
        bench.sim.traffic().startWorkload(training);
        SimulatedJobs.follow(subnet.jobs(), bench.sim.traffic());
        assertSteady(2, 2 / 3.0);

        subnet.jobs().add(Job.unstored("training", training.get(0), 0), ChangeOptions.APPLY);
        assertSteady(0, 1);

        subnet.jobs().remove("training", ChangeOptions.APPLY);
        assertSteady(2, 2 / 3.0);
    }

    private void assertSteady(int congestedLinks, double speed) {
        EndPort host = HostIndex.of(bench.sim.topology()).portsOf("cpu01").get(0);
        bench.sim.runFor(POLL.multipliedBy(2));
        for (int poll = 0; poll < POLLS; poll++) {
            bench.sim.runFor(POLL);
            assertThat(subnet.links().unhealthy(subnet.snapshot()))
                    .filteredOn(link -> link.symptoms().stream().anyMatch(s -> s.kind() == Symptom.Kind.CONGESTED))
                    .hasSize(congestedLinks);
            double bytesPerSecond = subnet.links()
                    .counters()
                    .of(host.id())
                    .orElseThrow()
                    .rate(PortCounter.TRANSMIT_DATA)
                    .orElseThrow();
            assertThat(bytesPerSecond * Byte.SIZE / 1e9)
                    .isCloseTo(speed * host.port().dataGbps(), withinPercentage(1));
        }
    }
}
