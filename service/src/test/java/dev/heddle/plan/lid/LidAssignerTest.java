package dev.heddle.plan.lid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.Values;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.lid.LidRange;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.SwitchTraits;
import dev.heddle.model.topology.Topology;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LidAssignerTest {
    private static final Guid ABSENT = new Guid(0xAB5E47);

    private final TestFabric fabric =
            new TestFabric().switches("s").host("a", "s").host("b", "s").host("c", "s");
    private final Guid a = fabric.portGuid("a");
    private final Guid b = fabric.portGuid("b");
    private final Guid c = fabric.portGuid("c");

    @Test
    void aPortKeepsItsLidBeforeAnyRememberedOne() {
        LidMap lids = LidAssigner.assign(
                holding(Map.of(a, 40), 100), 0, Map.of(a, new Lid(7), b, new Lid(40), c, new Lid(9)));

        assertThat(lids.lidOf(a)).isEqualTo(new Lid(40));
        assertThat(lids.lidOf(b)).isEqualTo(new Lid(2));
        assertThat(lids.lidOf(c)).isEqualTo(new Lid(9));
    }

    @Test
    void aDisputedLidStaysWithThePortThatWasGivenIt() {
        LidMap lids = LidAssigner.assign(holding(Map.of(a, 40, b, 40), 100), 0, Map.of(b, new Lid(40)));

        assertThat(lids.portOf(new Lid(40))).contains(b);
        assertThat(lids.lidOf(a).isUnicast()).isTrue();
    }

    @Test
    void lidsThatNoSwitchCanForwardAreReplaced() {
        LidMap lids = LidAssigner.assign(holding(Map.of(a, 0xFFFF, b, 100), 100), 0, Map.of());

        assertThat(lids.top()).isEqualTo(new Lid(4));
    }

    @Test
    void theLidOfAnAbsentPortIsGivenAwayLast() {
        Map<Guid, Lid> remembered = Map.of(ABSENT, new Lid(2));

        assertThat(LidAssigner.assign(holding(Map.of(), 100), 0, remembered).portOf(new Lid(2)))
                .isEmpty();
        assertThat(LidAssigner.assign(holding(Map.of(), 5), 0, remembered).portOf(new Lid(2)))
                .contains(c);
    }

    @Test
    void theWholeRangeOfAnAbsentPortIsSpared() {
        LidMap lids = LidAssigner.assign(holding(Map.of(a, 1), 100), 2, Map.of(ABSENT, new Lid(4), b, new Lid(8)));

        assertThat(lids.lidOf(a)).isEqualTo(new Lid(12));
        assertThat(lids.portOf(new Lid(11))).contains(b);
        assertThat(lids.ranges().get(fabric.portGuid("s"))).isEqualTo(new LidRange(new Lid(1), 0));
    }

    @Test
    void whenLidsRunOutTheSwitchesHaveTheirs() {
        LidMap lids = LidAssigner.assign(holding(Map.of(), 3), 0, Map.of());

        assertThat(lids.ranges()).containsOnlyKeys(fabric.portGuid("s"), a);
    }

    private Topology holding(Map<Guid, Integer> lids, int capacity) {
        return Topology.of(fabric.build().nodes().stream()
                .map(node -> new Node(
                        node.guid(),
                        node.type(),
                        node.description(),
                        node.hardware(),
                        node.portCount(),
                        node.ports().stream()
                                .map(port -> Values.withLid(port, new Lid(lids.getOrDefault(port.guid(), 0)), 0))
                                .toList(),
                        node.isSwitch() ? new SwitchTraits(true, capacity, 1024) : null))
                .toList());
    }
}
