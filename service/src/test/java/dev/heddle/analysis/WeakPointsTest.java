package dev.heddle.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.verify.SampleRoutes;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class WeakPointsTest {
    /** A chain a - b = c, with two cables between b and c. */
    private final TestFabric chain = new TestFabric()
            .switches("a", "b", "c")
            .link("a", "b")
            .link("b", "c")
            .link("b", "c")
            .hosts("a", 2)
            .hosts("c", 3)
            .aggregationNode("b");

    private Isolation without(String sw, String manager) {
        Topology whole = chain.build();
        return Isolation.of(whole, whole.without(Set.of(), Set.of(chain.guid(sw))), chain.portId(manager, 1));
    }

    @Test
    void theWorstComeFirst() {
        assertThat(WeakPoints.of(SwitchGraph.of(chain.build())))
                .hasSize(9)
                .startsWith(
                        new WeakPoint(chain.portId("c", 0), 3, 3),
                        new WeakPoint(chain.portId("a", 0), 2, 2),
                        new WeakPoint(chain.portId("a", 1), 2, 0),
                        new WeakPoint(chain.portId("b", 0), 2, 0));
    }

    @Test
    void theSmallerComponentIsTheOneCutOffEvenWithTheManagerInIt() {
        Isolation isolation = without("b", "a-h0");

        assertThat(isolation.hosts())
                .extracting(host -> host.node().description())
                .containsExactly("a-h0", "a-h1");
        assertThat(isolation.switches()).containsExactly(chain.guid("a"));
        assertThat(isolation.manager()).isTrue();
        assertThat(without("b", "c-h0").manager()).isFalse();
    }

    @Test
    void agreesWithRemovingEachLinkAndSwitchInTurn() {
        int compared = 0;
        for (int seed = 0; seed < 300; seed++) {
            Topology whole = SampleRoutes.randomFabric(new Random(seed));
            PortId manager = new PortId(whole.switches().get(0).guid(), 0);
            if (Isolation.reachedFrom(whole, manager).size() < whole.endPorts().size()) {
                continue;
            }
            Map<PortId, Integer> expected = new HashMap<>();
            for (Link link : whole.links()) {
                expected.put(link.a(), lost(whole, Set.of(link), Set.of(), manager));
            }
            for (Node sw : whole.switches()) {
                expected.put(new PortId(sw.guid(), 0), lost(whole, Set.of(), Set.of(sw.guid()), manager));
            }
            expected.values().removeIf(hosts -> hosts == 0);

            assertThat(WeakPoints.of(SwitchGraph.of(whole)).stream()
                            .collect(Collectors.toMap(WeakPoint::place, WeakPoint::hosts)))
                    .as("seed %d", seed)
                    .isEqualTo(expected);
            compared++;
        }
        assertThat(compared).isGreaterThan(50);
    }

    private static int lost(Topology whole, Set<Link> links, Set<Guid> switches, PortId manager) {
        return Isolation.of(whole, whole.without(links, switches), manager)
                .hosts()
                .size();
    }
}
