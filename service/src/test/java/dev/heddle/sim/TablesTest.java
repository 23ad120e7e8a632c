package dev.heddle.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.ClassPortInfo;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.MftBlock;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.ib.mad.VlArbitrationBlock;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.sa.Sa;
import dev.heddle.model.Values;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class TablesTest {
    private final HandBench bench = HandBench.onLine();

    @Test
    void startsWithRubbishThatTheTopsHide() {
        assertThat(bench.get("a", LftBlock.TYPE, 700).toBytes()).contains(1, 2, 3, 4);
        assertThat(bench.get("a", MftBlock.TYPE, 0)).isNotEqualTo(MftBlock.TYPE.zero());
        assertThat(bench.sim.route(bench.names.guid("a"), new Lid(9))).isEqualTo(LftBlock.NO_ROUTE);

        LftBlock stale = bench.get("a", LftBlock.TYPE, 1);
        bench.set("a", LftBlock.of(new byte[0], 2), 2);
        bench.setSwitch("a", info -> info.with(SwitchInfo.LINEAR_FDB_TOP, 191));

        assertThat(bench.get("a", LftBlock.TYPE, 1)).isEqualTo(stale);
        assertThat(bench.sim.route(bench.names.guid("a"), new Lid(64))).isEqualTo(stale.port(0));
    }

    @Test
    void refusesWhatIsBeyondTheCaps() {
        List<MadStatus> statuses = List.of(
                bench.setSwitch("a", info -> info.with(SwitchInfo.LINEAR_FDB_TOP, 0xC000)),
                bench.setSwitch("a", info -> info.with(SwitchInfo.MULTICAST_FDB_TOP, 0xFFFF)),
                bench.setSwitch("a", info -> info.with(SwitchInfo.MULTICAST_FDB_TOP, 5)),
                bench.set("a", LftBlock.TYPE.zero(), 768),
                bench.set("a", LftBlock.of(new byte[] {0, 5}, 0), 0),
                bench.set("a", MftBlock.TYPE.zero(), MftBlock.modifier(1, 0)),
                bench.set("a", MftBlock.TYPE.zero(), 512),
                bench.set("a", MftBlock.of(i -> 1 << 5), 0),
                bench.set("a", PKeyBlock.TYPE.zero(), PKeyBlock.modifier(1, 1)),
                bench.set("a", PKeyBlock.TYPE.zero(), PKeyBlock.modifier(5, 0)),
                bench.set("a", PKeyBlock.of(Collections.nCopies(9, PKey.DEFAULT), 0), 0),
                bench.set("far", PKeyBlock.TYPE.zero(), 4),
                bench.set("far", PKeyBlock.TYPE.zero(), PKeyBlock.modifier(1, 0)),
                bench.set("a", Values.slToVl(sl -> 8), SlToVlTable.modifier(1, 2)),
                bench.set("a", SlToVlTable.TYPE.zero(), SlToVlTable.modifier(5, 2)),
                bench.set("a", VlArbitrationBlock.TYPE.zero(), VlArbitrationBlock.modifier(1, 2)),
                bench.set("far", VlArbitrationBlock.of(List.of(new VlArbitrationBlock.Entry(8, 1))), 1 << 16),
                bench.status(Smp.get(bench.path("a"), PortInfo.TYPE, 5)),
                bench.status(Smp.get(bench.path("a"), NodeInfo.TYPE, 1)));

        assertThat(statuses).containsOnly(MadStatus.INVALID_VALUE);
        assertThat(bench.refused()).hasSameSizeAs(statuses);
    }

    @Test
    void refusesWhatTheNodeDoesNotHave() {
        assertThat(bench.set("far", LftBlock.TYPE.zero(), 0)).isEqualTo(MadStatus.UNSUPPORTED_ATTRIBUTE);
        assertThat(bench.set("a", NodeInfo.TYPE.zero(), 0)).isEqualTo(MadStatus.UNSUPPORTED_ATTRIBUTE);
        assertThat(bench.status(Smp.get(bench.path("a"), NodeInfo.TYPE, 0).with(Mad.CLASS_VERSION, 2)))
                .isEqualTo(MadStatus.BAD_VERSION);

        HandBench old = HandBench.mixed(
                HandBench.line(), "a", it -> !it.multicastTop() && !it.optimizedSlToVl() && it.enforcementCap() == 0);
        assertThat(List.of(
                        old.setSwitch("a", info -> info.with(SwitchInfo.MULTICAST_FDB_TOP, 0xC01F)),
                        old.set("a", SlToVlTable.TYPE.zero(), SlToVlTable.ALL_INPUTS | 1),
                        old.setPort("a", 1, info -> info.with(PortInfo.PARTITION_ENFORCEMENT_INBOUND, true))))
                .containsOnly(MadStatus.INVALID_VALUE);
    }

    @Test
    void vlMapsAreKeptPerPairOfPorts() {
        SlToVlTable all = Values.slToVl(sl -> sl % 2);
        SlToVlTable one = Values.slToVl(sl -> 3);
        bench.set("a", one, SlToVlTable.modifier(3, 4));
        bench.set("a", all, SlToVlTable.ALL_INPUTS | SlToVlTable.ALL_OUTPUTS);
        bench.set("a", one, SlToVlTable.modifier(1, 2));

        assertThat(bench.get("a", SlToVlTable.TYPE, SlToVlTable.modifier(1, 2))).isEqualTo(one);
        assertThat(bench.get("a", SlToVlTable.TYPE, SlToVlTable.modifier(2, 1))).isEqualTo(all);
        assertThat(bench.get("a", SlToVlTable.TYPE, SlToVlTable.modifier(3, 4))).isEqualTo(all);
    }

    @Test
    void portStateChangeIsClearedOnlyByWritingOne() {
        bench.setSwitch("a", UnaryOperator.identity());
        assertThat(bench.get("a", SwitchInfo.TYPE, 0).portStateChanged()).isTrue();

        bench.setSwitch("a", info -> info.with(SwitchInfo.PORT_STATE_CHANGE, true));
        assertThat(bench.get("a", SwitchInfo.TYPE, 0).portStateChanged()).isFalse();

        bench.sim.controls().cut(bench.names.portId("a", 2));
        assertThat(bench.get("a", SwitchInfo.TYPE, 0).portStateChanged()).isTrue();
    }

    @Test
    void lidRoutedSmpsFollowTheTablesBothWays() {
        Address far = Address.smp(bench.lid("far"));
        Mad get = Smp.get(NodeInfo.TYPE, 0);
        bench.forEachPort(UnaryOperator.identity());
        assertThat(bench.ask(far, get)).as("without routes").isEmpty();

        bench.installRoutes();
        assertThat(bench.ask(far, get).orElseThrow().attribute(NodeInfo.TYPE).nodeGuid())
                .isEqualTo(bench.names.guid("far"));

        bench.route("b", "sm", LftBlock.NO_ROUTE);
        assertThat(bench.ask(far, get)).as("without a way back").isEmpty();
        bench.route("b", "far", 1);
        assertThat(bench.ask(far, get)).as("in a loop").isEmpty();
    }

    @Test
    void generalMadsNeedActiveLinksAndAKeyInCommon() {
        Address far = Address.gsi(bench.lid("far"), 0);
        Mad get = Sa.request(Method.GET, ClassPortInfo.TYPE.zero(), 0);
        bench.forEachPort(UnaryOperator.identity());
        bench.installRoutes();
        assertThat(bench.ask(far, get)).as("at Init").isEmpty();
        assertThat(bench.bringUp().ask(far, get)).isPresent();

        bench.set("far", PKeyBlock.of(List.of(PKey.DEFAULT.limited()), 0), 0);
        assertThat(bench.ask(far, get)).as("full to limited").isPresent();
        bench.set("sm", PKeyBlock.of(List.of(PKey.DEFAULT.limited()), 0), 0);
        assertThat(bench.ask(far, get)).as("limited to limited").isEmpty();
        assertThat(bench.refused()).containsExactly(SimRefusal.Kind.P_KEY);
        assertThat(bench.info("far", 1).get(PortInfo.P_KEY_VIOLATIONS)).isOne();
    }

    @Test
    void aSwitchPortFiltersByItsOwnKeysOnceToldTo() {
        Address far = Address.gsi(bench.lid("far"), 0);
        Mad get = Sa.request(Method.GET, ClassPortInfo.TYPE.zero(), 0);
        bench.bringUp().set("b", PKeyBlock.of(List.of(new PKey(0x8001)), 0), PKeyBlock.modifier(2, 0));
        assertThat(bench.ask(far, get)).isPresent();

        bench.setPort("b", 2, info -> info.with(PortInfo.PARTITION_ENFORCEMENT_OUTBOUND, true));

        assertThat(bench.ask(far, get)).isEmpty();
        assertThat(bench.refused()).containsExactly(SimRefusal.Kind.P_KEY);
    }
}
