package dev.heddle.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.MftBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.model.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuditTest {
    private static final Lid MLID = new Lid(0xC000);

    private final HandBench bench = HandBench.onLine();

    @Test
    void passesOnlyAFabricThatIsUp() {
        assertThat(kinds(Audit.of(bench.sim))).containsOnly(Defect.Kind.NOT_ACTIVE, Defect.Kind.BAD_ADDRESS);
        assertThat(Audit.of(bench.bringUp().sim).defects()).isEmpty();
    }

    @Test
    void judgesOnlyWhatIsLinked() {
        bench.bringUp().sim.controls().cut(bench.names.portId("a", 2));

        assertThat(Audit.of(bench.sim).defects()).isEmpty();
        assertThat(kinds(Audit.of(bench.sim, bench.end("far")))).containsOnly(Defect.Kind.BAD_ADDRESS);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, LftBlock.NO_ROUTE})
    void findsADeadEnd(int exit) {
        bench.bringUp().route("b", "far", exit);

        assertThat(kinds(Audit.of(bench.sim))).containsOnly(Defect.Kind.DEAD_END);
        assertThat(Audit.of(bench.sim).brokenHostPaths()).hasSize(1);
    }

    @Test
    void findsAPacketThatTheVlMapDiscards() {
        bench.bringUp().set("a", Values.slToVl(sl -> 2), SlToVlTable.modifier(1, 2));

        assertThat(kinds(Audit.of(bench.sim))).containsOnly(Defect.Kind.DEAD_END);
    }

    @Test
    void findsALoopAfterTheSetThatOpensIt() {
        List<Defect> loops = new ArrayList<>();
        bench.sim.onSet(set -> Audit.of(bench.sim).loopAfter(set).ifPresent(loops::add));
        bench.bringUp();
        assertThat(loops).isEmpty();

        bench.route("b", "far", 1);

        assertThat(loops).hasSize(1);
        assertThat(kinds(Audit.of(bench.sim))).contains(Defect.Kind.LOOP);
    }

    @Test
    void findsASharedLid() {
        bench.bringUp().setPort("far", 1, info -> info.with(PortInfo.LID, 1));

        assertThat(kinds(Audit.of(bench.sim))).contains(Defect.Kind.BAD_ADDRESS);
    }

    @Test
    void findsACreditCycleUnlessAVlBreaksIt() {
        TestFabric ring = new TestFabric().switches("a", "b", "c", "d", "e");
        ring.link("a", "b")
                .link("b", "c")
                .link("c", "d")
                .link("d", "e")
                .link("e", "a")
                .host("sm", "a");
        HandBench round = new HandBench(ring, SimSettings.simulated(1)).bringUp();
        Audit toAOnSl1 = Audit.of(round.sim)
                .withServiceLevels((from, to) -> to.value() <= round.lid("a").value() ? 1 : 0);
        assertThat(kinds(toAOnSl1)).containsOnly(Defect.Kind.CREDIT_CYCLE);

        for (String name : List.of("a", "b", "c", "d", "e")) {
            round.set(name, Values.slToVl(sl -> sl % 2), SlToVlTable.ALL_INPUTS | SlToVlTable.ALL_OUTPUTS);
        }

        assertThat(toAOnSl1.defects()).isEmpty();
        assertThat(kinds(Audit.of(round.sim))).containsOnly(Defect.Kind.CREDIT_CYCLE);
    }

    @Test
    void floodsAlongTheMulticastTables() {
        HandBench twice = new HandBench(HandBench.line().link("a", "b"), SimSettings.simulated(1)).bringUp();
        Set<Guid> hosts = Set.of(twice.names.portGuid("sm"), twice.names.portGuid("far"));
        Audit audit = Audit.of(twice.sim).withGroups(List.of(new Audit.Group(MLID, 0, hosts, Set.of())));

        multicast(twice, 0b0110, 0b0110);
        assertThat(kinds(audit)).as("above MulticastFDBTop").containsOnly(Defect.Kind.MISSED);
        twice.setSwitch("a", info -> info.with(SwitchInfo.MULTICAST_FDB_TOP, 0xC01F));
        twice.setSwitch("b", info -> info.with(SwitchInfo.MULTICAST_FDB_TOP, 0xC01F));
        assertThat(audit.defects()).isEmpty();
        assertThat(audit.flood(twice.end("sm"), MLID)).isEqualTo(Map.of(twice.names.portGuid("far"), 1));

        multicast(twice, 0b0111, 0b0110);
        assertThat(kinds(audit)).containsOnly(Defect.Kind.STRAY);
        multicast(twice, 0b1110, 0b1110);
        assertThat(kinds(audit)).contains(Defect.Kind.DUPLICATE, Defect.Kind.LOOP, Defect.Kind.CREDIT_CYCLE);
    }

    private static void multicast(HandBench bench, int portsOfA, int portsOfB) {
        bench.set("a", MftBlock.of(i -> portsOfA), 0);
        bench.set("b", MftBlock.of(i -> portsOfB), 0);
    }

    private static List<Defect.Kind> kinds(Audit audit) {
        return audit.defects().stream().map(Defect::kind).toList();
    }
}
