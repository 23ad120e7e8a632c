package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.MftBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.mad.SwitchInfo;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the Sets of a first sweep hold, where a port would accept something else as well. */
class SetsTest {
    private final List<Mad> sets = setsOfBringUp();

    @Test
    void addressesComeBeforeTablesAndAllPortsAreArmedBeforeAnyIsActive() {
        List<Integer> stages = sets.stream()
                .filter(set -> !set.carries(SwitchInfo.TYPE))
                .map(SetsTest::stage)
                .filter(stage -> stage > 0)
                .toList();

        assertThat(stages).isSorted().contains(1, 2, 3, 4, 5);
        assertThat(carrying(PortInfo.TYPE).findFirst().orElseThrow().get(Smp.HOP_COUNT))
                .as("the manager's own port is first")
                .isZero();
    }

    @Test
    void noSetAsksForAWidthOrSpeedAndLinksGetTheirThresholds() {
        assertThat(carrying(PortInfo.TYPE)).isNotEmpty().allSatisfy(set -> {
            PortInfo info = set.attribute(PortInfo.TYPE);
            assertThat(List.of(
                            PortInfo.PHYSICAL_STATE,
                            PortInfo.LINK_WIDTH_ENABLED,
                            PortInfo.LINK_SPEED_ENABLED,
                            PortInfo.LINK_SPEED_EXT_ENABLED,
                            PortInfo.LINK_SPEED_EXT_2_ENABLED))
                    .noneMatch(info::isSet);
            if (PortInfo.portOf(set.modifier()) != 0) {
                assertThat(Stream.of(
                                        PortInfo.LINK_DOWN_DEFAULT_STATE,
                                        PortInfo.LOCAL_PHY_ERRORS,
                                        PortInfo.OVERRUN_ERRORS)
                                .map(info::get))
                        .containsExactly(2, 8, 8);
            }
        });
    }

    @Test
    void aChangeOfStateNeverEchoesClientReregister() {
        List<PortInfo> infos =
                carrying(PortInfo.TYPE).map(set -> set.attribute(PortInfo.TYPE)).toList();

        assertThat(infos)
                .filteredOn(info -> info.isSet(PortInfo.CLIENT_REREGISTER))
                .isNotEmpty()
                .noneMatch(info -> info.isSet(PortInfo.PORT_STATE));
    }

    @Test
    void aNewTopBringsTheLifeTimeAndLeavesPortStateChangeAlone() {
        assertThat(carrying(SwitchInfo.TYPE).map(set -> set.attribute(SwitchInfo.TYPE)))
                .filteredOn(info -> info.linearTop() > 0)
                .isNotEmpty()
                .allMatch(info -> !info.portStateChanged() && info.get(SwitchInfo.LIFE_TIME_VALUE) == 18);
    }

    private static int stage(Mad set) {
        if (set.carries(PortInfo.TYPE)) {
            int state = set.attribute(PortInfo.TYPE).get(PortInfo.PORT_STATE);
            return state == 0 ? 1 : state == PortState.ARMED.code() ? 4 : 5;
        }
        return set.carries(LftBlock.TYPE) ? 2 : set.carries(MftBlock.TYPE) ? 3 : 0;
    }

    private Stream<Mad> carrying(AttributeType<?> type) {
        return sets.stream().filter(set -> set.carries(type));
    }

    private static List<Mad> setsOfBringUp() {
        Bench bench = new Bench("fattree2:4");
        QuirkyPort port = bench.quirkyPort();
        bench.bringUp(port);
        return port.smps(Method.SET);
    }
}
