package dev.heddle.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.DisjointSets;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.drain.Drain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeldLinksTest {
    @ParameterizedTest
    @ValueSource(strings = {"fattree2:6", "fattree3:4", "torus:4x4:1"})
    void noMixOfHoldsDrainsAndFailuresSplitsWhatTheDrainsAloneLeaveWhole(String spec) {
        Topology whole = FabricSpec.parse(spec).topology();
        List<Link> trunks = whole.links().stream().filter(whole::joinsSwitches).toList();
        Random random = new Random(spec.hashCode());
        int held = 0;
        for (int round = 0; round < 200; round++) {
            Topology topology = whole.without(Set.copyOf(some(trunks, random, 4)), Set.of());
            List<Drain> drains = some(trunks, random, 4).stream()
                    .map(link -> Drain.unnamed(link.a(), random.nextBoolean()))
                    .toList();
            Set<Link> flapping = Set.copyOf(some(trunks, random, 3));
            BadLinks bad = new BadLinks(some(trunks, random, 1), random.nextInt(5) / 4.0, random.nextInt(5) / 4.0);

            Topology drained = usable(topology, drains, Set.of(), BadLinks.NONE);
            Topology before = usable(topology, drains, flapping, BadLinks.NONE);
            Topology after = usable(topology, drains, flapping, bad);

            assertThat(hostComponents(before)).isLessThanOrEqualTo(hostComponents(drained));
            assertThat(hostComponents(after)).isEqualTo(hostComponents(before));
            int inUse = SwitchGraph.of(before).channelCount() / 2;
            int taken = before.links().size() - after.links().size();
            assertThat(taken).isLessThanOrEqualTo(Math.max(1, (int) (bad.maxFabricShare() * inUse)));
            held += taken;
        }
        assertThat(held).isGreaterThan(100);
    }

    @Test
    void eachSwitchOfThreeTiersKeepsItsShareOfUplinks() {
        Topology tree = FabricSpec.parse("fattree3:8").topology();

        Topology left = usable(tree, List.of(), Set.of(), new BadLinks(tree.links(), 0.25, 1));

        // Each of 32 leaves and 32 middle switches has four uplinks.
        Map<Guid, Long> lost = tree.links().stream()
                .filter(link -> !left.has(link))
                .collect(Collectors.groupingBy(link -> link.a().node(), Collectors.counting()));
        assertThat(lost).hasSize(64);
        assertThat(lost.values()).containsOnly(1L);
    }

    @Test
    void aFlappingLinkStaysInUseBesideAForcedDrain() {
        Topology pair = new TestFabric()
                .switches("a", "b")
                .hosts("a", 1)
                .hosts("b", 1)
                .link("a", "b")
                .link("a", "b")
                .build();
        List<Link> trunks = pair.links().stream().filter(pair::joinsSwitches).toList();

        Topology left =
                usable(pair, List.of(Drain.unnamed(trunks.get(0).a(), true)), Set.of(trunks.get(1)), BadLinks.NONE);

        assertThat(trunks).filteredOn(left::has).containsExactly(trunks.get(1));
    }

    private static Topology usable(Topology topology, List<Drain> drains, Set<Link> flapping, BadLinks bad) {
        return HeldLinks.of(topology, new SubnetPolicy.Links(drains, flapping, bad, null))
                .usable();
    }

    private static List<Link> some(List<Link> links, Random random, int oneIn) {
        List<Link> shuffled = new ArrayList<>(links);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, random.nextInt(1 + links.size() / oneIn));
    }

    private static long hostComponents(Topology topology) {
        SwitchGraph graph = SwitchGraph.of(topology);
        DisjointSets components = new DisjointSets(graph.switchCount());
        IntStream.range(0, graph.channelCount())
                .forEach(channel -> components.join(graph.source(channel), graph.target(channel)));
        return topology.endPorts().stream()
                .filter(port -> port.node().isHost())
                .map(port -> components.root(graph.indexOf(port.port().peer().node())))
                .distinct()
                .count();
    }
}
