package dev.heddle.verify;

import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.PortQos;
import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.topology.PortId;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Which SLs the SL2VL tables that ports hold carry. This is all that is left to prove of an SL on routes that are sound
 * on one VL, since a credit loop under any mapping would be one of the channels too.
 */
public final class CarriedSls {
    private static final int ALL = (1 << SlToVlMap.SERVICE_LEVELS) - 1;

    private final Fabric fabric;
    private final boolean trustsUnknown;

    /** By SL, the first port that does not carry it. */
    private final @Nullable PortId[] witnesses = new PortId[SlToVlMap.SERVICE_LEVELS];

    /** @param trustsUnknown whether a table that was neither written nor read counts as carrying more than SL 0 */
    public CarriedSls(Fabric fabric, boolean trustsUnknown) {
        this.fabric = fabric;
        this.trustsUnknown = trustsUnknown;
        for (FabricNode node : fabric.nodes().values()) {
            for (FabricPort port : node.ports()) {
                int lost = isUp(port) ? ALL & ~carriedFromAnyInput(node, port) : 0;
                for (; lost != 0; lost &= lost - 1) {
                    int sl = Integer.numberOfTrailingZeros(lost);
                    if (witnesses[sl] == null) {
                        witnesses[sl] = node.idOf(port);
                    }
                }
            }
        }
    }

    /** A port with a link that discards this SL, or may; empty if every path carries it. */
    public Optional<PortId> anyDiscarding(int sl) {
        return Optional.ofNullable(witnesses[sl]);
    }

    /** @param in the port by which the packet entered a switch; 0 where it starts */
    public boolean carries(PortId out, int in, int sl) {
        FabricNode node = fabric.node(out.node()).orElseThrow();
        return (carried(node, node.port(out.number()).orElseThrow(), in) >> sl & 1) != 0;
    }

    /** The VL on which a packet leaves; empty if the port's table is not known. */
    public static OptionalInt vl(Fabric fabric, PortId out, int in, int sl) {
        SlToVlTable table = table(fabric.port(out).orElseThrow(), in);
        return table == null ? OptionalInt.empty() : OptionalInt.of(table.vl(sl));
    }

    @SuppressWarnings("ReferenceEquality") // Most inputs share one object, and need not be decoded again.
    private int carriedFromAnyInput(FabricNode node, FabricPort port) {
        int sls = carried(node, port, 0);
        SlToVlTable last = table(port, 0);
        if (last != null && node.isSwitch()) {
            for (FabricPort in : node.ports()) {
                SlToVlTable table = table(port, in.number());
                if (table != last && in.number() != port.number() && isUp(in)) {
                    sls &= carried(node, port, in.number());
                    last = table;
                }
            }
        }
        return sls;
    }

    private int carried(FabricNode node, FabricPort port, int in) {
        SlToVlTable table = table(port, in);
        if (table == null) {
            return trustsUnknown || !node.mapsSls(port) ? ALL : 1;
        }
        int running = port.info().operationalVls();
        int sls = 0;
        for (int sl = 0; sl < SlToVlMap.SERVICE_LEVELS; sl++) {
            sls |= table.vl(sl) < running ? 1 << sl : 0;
        }
        return sls;
    }

    private static @Nullable SlToVlTable table(FabricPort port, int in) {
        PortQos qos = port.qos();
        return qos == null || in >= qos.slToVl().size() ? null : qos.slToVl().get(in);
    }

    private static boolean isUp(FabricPort port) {
        return port.peer() != null && port.state().compareTo(PortState.ARMED) >= 0;
    }
}
