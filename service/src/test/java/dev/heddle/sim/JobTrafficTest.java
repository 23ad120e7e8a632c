package dev.heddle.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.analysis.JobSpeeds;
import dev.heddle.ib.Guid;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.traffic.Collective;
import dev.heddle.model.traffic.FlowList;
import dev.heddle.model.traffic.Flows;
import dev.heddle.model.traffic.Traffic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JobTrafficTest {
    private static List<Guid> shuffledHosts(Bench bench) {
        List<Guid> hosts = new ArrayList<>(bench.sim.topology().endPorts().stream()
                .filter(port -> port.node().isHost())
                .map(EndPort::guid)
                .toList());
        Collections.shuffle(hosts, new Random(1));
        return hosts;
    }

    /** What each cabled port counts in a second, once the jobs run. */
    private static Map<PortId, Double> rates(Bench bench, List<Traffic> jobs, PortCounter counter) {
        SimTraffic traffic = bench.sim.traffic();
        traffic.startWorkload();
        traffic.runJobs(jobs);
        bench.sim.runFor(Duration.ofSeconds(3));
        List<PortId> ports = bench.sim.topology().links().stream()
                .flatMap(link -> Stream.of(link.a(), link.b()))
                .toList();
        Map<PortId, Long> before = ports.stream().collect(Collectors.toMap(id -> id, id -> traffic.total(id, counter)));
        bench.sim.runFor(Duration.ofSeconds(1));
        return ports.stream()
                .collect(Collectors.toMap(id -> id, id -> (double) traffic.total(id, counter) - before.get(id)));
    }

    @ParameterizedTest
    @EnumSource(names = {"RING", "ALL_TO_ALL"})
    void eachJobRunsAtTheSpeedThatTheManagerExpects(Collective.Pattern pattern) {
        Bench bench = new Bench("fattree2:8,fail=0.2");
        Subnet subnet = bench.bringUp();
        List<Guid> hosts = shuffledHosts(bench);
        List<Traffic> jobs = Stream.of(hosts.subList(0, 2), hosts.subList(2, 9), hosts.subList(9, 28))
                .<Traffic>map(rail -> new Collective(pattern, List.of(rail)))
                .toList();
        JobSpeeds expected = JobSpeeds.of(subnet.snapshot().installedTables(), jobs);

        Map<PortId, Double> words = rates(bench, jobs, PortCounter.TRANSMIT_DATA);

        assertThat(expected.slowest()).isLessThan(0.9);
        for (int job = 0; job < jobs.size(); job++) {
            for (Guid guid : jobs.get(job).ports()) {
                EndPort host = bench.sim.topology().endPort(guid).orElseThrow();
                double gbps = words.get(host.id()) * PortCounter.BYTES_PER_WORD * Byte.SIZE / 1e9;
                assertThat(gbps / host.port().dataGbps()).isCloseTo(expected.speed(job), within(1e-3));
            }
        }
    }

    /** The demo's hosts have two rates. The list has the same shares, as a fast host among fast ones is full. */
    @ParameterizedTest
    @EnumSource(names = {"TRANSMIT_DATA", "TRANSMIT_WAIT"})
    void allToAllCountsAsItsFlowsDoOneByOne(PortCounter counter) {
        Bench bench = new Bench("demo");
        bench.bringUp();
        Traffic whole = new Collective(Collective.Pattern.ALL_TO_ALL, List.of(shuffledHosts(bench)));

        Map<PortId, Double> summed = rates(bench, List.of(whole, whole), counter);
        Traffic listed = new FlowList(Flows.of(whole));

        assertThat(summed.values()).anyMatch(rate -> rate > 1e6);
        rates(bench, List.of(listed, listed), counter)
                .forEach((port, rate) -> assertThat(summed.get(port)).isCloseTo(rate, within(100.0)));
    }

    @Test
    void aLargeJobIsAddedUpOverSeveralReadsOfCounters() {
        Bench bench = new Bench("fattree2:36");
        bench.bringUp();
        SimTraffic traffic = bench.sim.traffic();
        PortId host = bench.hosts().get(0);
        traffic.startWorkload();
        traffic.runJobs(List.of(new Collective(Collective.Pattern.ALL_TO_ALL, List.of(shuffledHosts(bench)))));

        int reads = 0;
        while (traffic.total(host, PortCounter.TRANSMIT_DATA) == 0 && reads++ < 100) {
            bench.sim.runFor(Duration.ofMillis(1));
        }

        int pathsByLeaf = 648 * 36;
        assertThat(reads).isEqualTo(pathsByLeaf / JobLoad.PATHS_PER_SLICE + 1);
    }
}
