package dev.heddle.analysis;

import dev.heddle.analysis.Wiring.Socket;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.Rate;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The common case of {@link PathTracer}: a path through switches that arrives. Each cable is one int, so that all but
 * the table entries themselves stay in the processor's cache.
 */
@SuppressWarnings("EnumOrdinal") // Both enums ascend, and the numbers never leave this class.
final class QuickPaths {
    private static final Mtu[] MTUS = Mtu.values();
    private static final Rate[] RATES = Rate.values();

    /** From the top, a cable holds its switch plus one, that switch's port, an MTU and a rate. 0 leads to no switch. */
    private static final int SWITCH_SHIFT = 16;

    private static final int PORT_SHIFT = 8;
    private static final int MTU_SHIFT = 5;
    private static final int MTU_BITS = 0xE0;
    private static final int RATE_BITS = 0x1F;

    private final LinearTable[] tables;
    private final VlAssignment vls;
    private final int stride;
    private final int[] bySwitchPort;
    private final int[] byLid;
    private final int leastTrunkMtu;
    private final int leastTrunkRate;

    QuickPaths(SwitchGraph graph, Wiring wiring, LinearTable[] tables, @Nullable Socket[] owners, VlAssignment vls) {
        this.tables = tables;
        this.vls = vls;
        stride = 1
                + IntStream.range(0, tables.length)
                        .map(sw -> graph.node(sw).portCount())
                        .max()
                        .orElse(0);
        bySwitchPort = IntStream.range(0, tables.length * stride)
                .map(place -> place % stride == 0 ? 0 : cable(wiring.socket(place / stride, place % stride)))
                .toArray();
        byLid = IntStream.range(0, owners.length).map(lid -> cable(owners[lid])).toArray();
        leastTrunkMtu = leastBetweenSwitches(graph, MTU_BITS);
        leastTrunkRate = leastBetweenSwitches(graph, RATE_BITS);
    }

    private int leastBetweenSwitches(SwitchGraph graph, int bits) {
        return IntStream.range(0, graph.channelCount())
                .map(channel -> bySwitchPort[graph.source(channel) * stride + graph.port(channel)] & bits)
                .min()
                .orElse(bits);
    }

    private static int cable(@Nullable Socket near) {
        if (near == null || near.homeSwitch() == SwitchGraph.NONE || (near.peer == null && near.id.number() != 0)) {
            return 0;
        }
        return (near.homeSwitch() + 1) << SWITCH_SHIFT
                | (near.peer == null ? 0 : near.peer.id.number()) << PORT_SHIFT
                | near.mtu.ordinal() << MTU_SHIFT
                | near.rate.ordinal();
    }

    /** Null if the path is of any other kind. Both LIDs must have an owner. */
    @Nullable
    PathSummary delivered(int sourceLid, int destinationLid) {
        int first = byLid[sourceLid];
        int last = byLid[destinationLid];
        if (first == 0 || last == 0) {
            return null;
        }
        int mtu = Math.min(first & MTU_BITS, last & MTU_BITS);
        int rate = Math.min(first & RATE_BITS, last & RATE_BITS);
        int sw = switchOf(first);
        for (int steps = 0; sw != switchOf(last); steps++) {
            int port = tables[sw].port(destinationLid);
            int cable = port < stride && steps < tables.length ? bySwitchPort[sw * stride + port] : 0;
            if (cable == 0) {
                return null;
            }
            mtu = Math.min(mtu, cable & MTU_BITS);
            rate = Math.min(rate, cable & RATE_BITS);
            sw = switchOf(cable);
        }
        if (tables[sw].port(destinationLid) != (last >>> PORT_SHIFT & 0xFF)) {
            return null;
        }
        int level = vls.serviceLevel(switchOf(first), sw);
        return PathSummary.of(Disposition.DELIVERED, level, MTUS[mtu >>> MTU_SHIFT], RATES[rate]);
    }

    /** The summary of a path that arrives, if no link between switches could lower it. It reads no table. */
    @Nullable
    PathSummary limitedByItsEnds(int sourceLid, int destinationLid) {
        int first = byLid[sourceLid];
        int last = byLid[destinationLid];
        int mtu = Math.min(first & MTU_BITS, last & MTU_BITS);
        int rate = Math.min(first & RATE_BITS, last & RATE_BITS);
        if (first == 0 || last == 0 || mtu > leastTrunkMtu || rate > leastTrunkRate) {
            return null;
        }
        int level = vls.serviceLevel(switchOf(first), switchOf(last));
        return PathSummary.of(Disposition.DELIVERED, level, MTUS[mtu >>> MTU_SHIFT], RATES[rate]);
    }

    private static int switchOf(int cable) {
        return (cable >>> SWITCH_SHIFT) - 1;
    }
}
