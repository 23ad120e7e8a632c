package dev.heddle.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.lid.LidRange;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class IntendedLftsTest {
    private final Snapshot running = new Bench("fattree3:4").bringUp().snapshot();
    private final Fabric fabric = running.fabric();
    private final SubnetPlan installed = running.subnetPlan().orElseThrow();
    private final UnicastTables tables = installed.forwarding().routing().tables();
    private final SwitchGraph graph = tables.graph();

    @Test
    void aRepairKeepsTheVeryTablesOfTheSwitchesThatItLeavesAlone() {
        Topology cut = running.topology().without(Set.of(graph.link(0)), Set.of());
        Plan repaired = SubnetPlanner.unobserved()
                .plan(fabric, cut, installed.policy().asRepair(), installed)
                .forwarding();

        UnicastTables after = repaired.routing().tables();
        Addressing addressing = new Addressing(after.destinations(), repaired.lids());
        int kept = 0;
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            Guid guid = graph.node(sw).guid();
            assertThat(repaired.lft(guid)).isEqualTo(addressing.byLid(after, sw));
            if (after.nextDifference(tables, sw, 0) < 0) {
                assertThat(repaired.lft(guid)).isSameAs(fabric.lft(guid));
                kept++;
            }
        }
        assertThat(kept).isStrictlyBetween(0, graph.switchCount());
    }

    @Test
    void theSameRoutesUnderOtherLidsMakeOtherTables() {
        Guid first = graph.node(0).guid();
        Guid second = graph.node(1).guid();
        Map<Guid, LidRange> ranges = new HashMap<>(running.lids().ranges());
        ranges.put(first, ranges.put(second, ranges.get(first)));
        LidMap swapped = new LidMap(ranges);

        assertThat(IntendedLfts.of(tables, swapped, fabric, installed.forwarding())
                        .apply(first))
                .isEqualTo(new Addressing(tables.destinations(), swapped).byLid(tables, 0))
                .isNotEqualTo(fabric.lft(first));
    }
}
