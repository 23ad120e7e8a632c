package dev.heddle.policy.drain;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.manager.snapshot.DrainState;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.sim.Audit;
import dev.heddle.sim.Defect;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The simulator walks every pair of hosts through its own switches after each Set. */
class HitlessDrainTest {
    @ParameterizedTest
    @ValueSource(strings = {"fattree2:6", "fattree3:4", "fattree3:6:3,fail=0.03,shuffle,seed=3"})
    void noPairLosesItsPathBetweenTwoWrites(String spec) {
        Bench bench = new Bench(spec);
        Subnet subnet = bench.bringUp();
        Topology topology = subnet.snapshot().topology();
        List<Defect> broken = new ArrayList<>();
        AtomicInteger sets = new AtomicInteger();
        bench.sim.onSet(set -> {
            sets.incrementAndGet();
            broken.addAll(Audit.of(bench.sim).brokenHostPaths());
        });

        for (PortId place : places(bench)) {
            Drain drain = Drain.unnamed(place, false);
            subnet.drains().add(drain, topology, bench.sim.defaultPort(), APPLY);
            bench.sweep(subnet, SweepKind.UPDATE);
            assertThat(DrainState.of(drain, subnet.drains().avoidedLinks(topology), subnet.snapshot()))
                    .as("%s", place)
                    .isEqualTo(DrainState.DRAINED);
            bench.assertWorks(subnet);

            subnet.drains().remove(place, topology, APPLY);
            bench.sweep(subnet, SweepKind.UPDATE);
            assertThat(broken).as("%s", place).isEmpty();
        }
        assertThat(sets).hasValueGreaterThan(50);
        bench.assertWorks(subnet);
    }

    /** Some links between switches, and some switches without hosts. */
    private static List<PortId> places(Bench bench) {
        Topology topology = bench.sim.topology();
        List<PortId> links =
                new ArrayList<>(bench.trunks().stream().map(Link::a).toList());
        List<PortId> spines = new ArrayList<>(topology.switches().stream()
                .filter(sw -> bench.hosts().stream()
                        .noneMatch(host -> topology.peerOf(host).node().equals(sw.guid())))
                .map(Node::guid)
                .map(guid -> new PortId(guid, 0))
                .toList());
        Collections.shuffle(links, new Random(1));
        Collections.shuffle(spines, new Random(1));
        return Stream.concat(links.stream().limit(4), spines.stream().limit(4)).toList();
    }
}
