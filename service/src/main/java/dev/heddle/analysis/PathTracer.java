package dev.heddle.analysis;

import static dev.heddle.model.topology.Adjacency.NONE;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.Rate;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.Adjacency;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows packets by LID through the tables that switches hold. Make one for each snapshot; threads may share it. */
public final class PathTracer {
    private static final PathSummary NO_LID = PathSummary.of(Disposition.NO_LID, 0, Mtu.BYTES_256, Rate.GBPS_2_5);

    private static final Mtu[] MTUS = Mtu.values();
    private static final Rate[] RATES = Rate.values();

    /** A link's limits are one byte, an MTU above a rate, so that those of a whole fabric stay in the CPU's cache. */
    private static final int MTU_SHIFT = 5;

    private static final int MTU_BITS = 0xE0;
    private static final int RATE_BITS = 0x1F;

    /** Above its limits, an attachment holds the switch port that leads to an end port, and that switch plus one. */
    private static final int PORT_SHIFT = 8;

    private static final int SWITCH_SHIFT = 16;

    private final SwitchGraph graph;
    private final Adjacency adjacency;
    private final VlAssignment vls;
    private final LinearTable[] tables;
    private final @Nullable EndPort[] owners;
    private final int[] attachmentByLid;
    private final byte[] limitsBySlot;
    private final int leastTrunkLimits;
    private final boolean hasTables;

    /**
     * @param tableOfSwitch gives the table of the switch with that node GUID
     * @param vls in the indexes of this graph
     */
    public PathTracer(SwitchGraph graph, LidMap lids, Function<Guid, LinearTable> tableOfSwitch, VlAssignment vls) {
        this(graph, lids, tableOfSwitch, vls, true);
    }

    /** For tables that have not been read. Its summaries have the rate of a path's ends, and an MTU that any route carries. */
    public static PathTracer withoutTables(SwitchGraph graph, LidMap lids, VlAssignment vls) {
        return new PathTracer(graph, lids, sw -> LinearTable.EMPTY, vls, false);
    }

    private PathTracer(
            SwitchGraph graph,
            LidMap lids,
            Function<Guid, LinearTable> tableOfSwitch,
            VlAssignment vls,
            boolean hasTables) {
        this.hasTables = hasTables;
        this.graph = graph;
        this.vls = vls;
        adjacency = graph.adjacency();
        tables = new LinearTable[graph.switchCount()];
        Arrays.setAll(tables, sw -> tableOfSwitch.apply(graph.node(sw).guid()));
        owners = new EndPort[lids.top().value() + 1];
        attachmentByLid = new int[owners.length];
        lids.ranges()
                .forEach((guid, range) -> graph.topology().endPort(guid).ifPresent(port -> {
                    Arrays.fill(owners, range.base().value(), range.end(), port);
                    Arrays.fill(attachmentByLid, range.base().value(), range.end(), attachment(port));
                }));
        limitsBySlot = new byte[adjacency.slotCount()];
        int least = MTU_BITS | RATE_BITS;
        for (int channel = 0; channel < graph.channelCount(); channel++) {
            int back = graph.reverse(channel);
            if (channel < back) {
                int limits = lesser(limits(exit(channel)), limits(exit(back)));
                limitsBySlot[adjacency.slot(graph.source(channel), graph.port(channel))] = (byte) limits;
                limitsBySlot[adjacency.slot(graph.source(back), graph.port(back))] = (byte) limits;
                least = lesser(least, limits);
            }
        }
        leastTrunkLimits = least;
    }

    /** The path between two LIDs. It allocates nothing if the path arrives, or lacks an entry on its way. */
    public PathSummary summarize(int sourceLid, int destinationLid) {
        EndPort source = owner(sourceLid);
        if (source == null || owner(destinationLid) == null) {
            return NO_LID;
        }
        if (!hasTables) {
            int first = attachmentByLid[sourceLid];
            int last = attachmentByLid[destinationLid];
            int trunks = switchOf(first) == switchOf(last) ? first : leastTrunkLimits | RATE_BITS;
            return summary(Disposition.DELIVERED, sl(first, last), lesser(lesser(first, last), trunks));
        }
        PathSummary common = followSwitches(attachmentByLid[sourceLid], destinationLid);
        return common != null ? common : walk(source, destinationLid, null);
    }

    /** The path and its reverse together, on the SL of the first: what a connection can count on. */
    public PathSummary summarizeBothWays(int sourceLid, int destinationLid) {
        PathSummary there = summarize(sourceLid, destinationLid);
        if (!there.isDelivered()) {
            return there;
        }
        PathSummary back = summarize(/* sourceLid= */ destinationLid, /* destinationLid= */ sourceLid);
        return PathSummary.of(
                back.disposition(),
                there.serviceLevel(),
                there.mtu().min(back.mtu()),
                there.rate().min(back.rate()));
    }

    /**
     * {@link #summarizeBothWays} for a caller who knows that every path arrives. On a large fabric each table entry is a
     * cache miss, so they are followed only where some link between switches is slower than the two ends.
     */
    public PathSummary summarizeProven(int sourceLid, int destinationLid) {
        int first = owner(sourceLid) == null ? 0 : attachmentByLid[sourceLid];
        int last = owner(destinationLid) == null ? 0 : attachmentByLid[destinationLid];
        int limits = lesser(first, last);
        return switchOf(first) != NONE && switchOf(last) != NONE && lesser(limits, leastTrunkLimits) == limits
                ? summary(Disposition.DELIVERED, sl(first, last), limits)
                : summarizeBothWays(sourceLid, destinationLid);
    }

    /** @param source an end port of this tracer's topology */
    public PathTrace trace(EndPort source, Lid destination) {
        Trail trail = new Trail(source.id());
        PathSummary summary = walk(source, destination.value(), trail);
        return new PathTrace(summary, trail.hops, trail.end);
    }

    /** The cables on the way from a switch to a LID, as {@link #trace} counts them; -1 if it does not arrive. */
    public int hopsFrom(int start, int lid) {
        int last = lastSwitch(lid);
        int lastPort = lastPort(lid);
        if (last == start && lastPort == 0) {
            return 0;
        }
        int sw = start;
        for (int hops = 0; sw != NONE && hops < tables.length; hops++) {
            int port = tables[sw].port(lid);
            if (sw == last) {
                return port != lastPort ? -1 : port == 0 ? hops : hops + 1;
            }
            sw = adjacency.neighbour(sw, port);
        }
        return -1;
    }

    /** The switch that has this LID or is cabled to the port that has it, or {@link SwitchGraph#NONE}. */
    public int lastSwitch(int lid) {
        return owner(lid) == null ? NONE : switchOf(attachmentByLid[lid]);
    }

    /** The port by which the {@linkplain #lastSwitch last switch} delivers: 0 for itself. */
    public int lastPort(int lid) {
        return owner(lid) == null ? 0 : attachmentByLid[lid] >>> PORT_SHIFT & 0xFF;
    }

    /** The end port that has a LID. */
    public @Nullable EndPort owner(int lid) {
        return lid >= 0 && lid < owners.length ? owners[lid] : null;
    }

    /** The common cases of {@link #walk}, from primitive arrays alone. Null for any other path. */
    private @Nullable PathSummary followSwitches(int first, int lid) {
        int last = attachmentByLid[lid];
        int sw = switchOf(first);
        if (sw == NONE || switchOf(last) == NONE) {
            return null;
        }
        int limits = lesser(first, last);
        for (int steps = 0; sw != switchOf(last); steps++) {
            int port = tables[sw].port(lid);
            int next = adjacency.neighbour(sw, port);
            if (next == NONE || steps == tables.length) {
                return port == UnicastTables.NO_ROUTE ? summary(Disposition.NO_ENTRY, sl(first, last), limits) : null;
            }
            limits = lesser(limits, limitsBySlot[adjacency.slot(sw, port)]);
            sw = next;
        }
        return tables[sw].port(lid) == (last >>> PORT_SHIFT & 0xFF)
                ? summary(Disposition.DELIVERED, sl(first, last), limits)
                : null;
    }

    private PathSummary walk(EndPort source, int lid, @Nullable Trail trail) {
        EndPort owner = owner(lid);
        if (owner == null) {
            return NO_LID;
        }
        int first = attachment(source);
        int sl = sl(first, attachmentByLid[lid]);
        int limits = lesser(first, attachmentByLid[lid]);
        PortId target = owner.id();
        PortId at = source.id();
        for (int steps = 0; !at.equals(target); steps++) {
            if (steps > tables.length || (trail != null && trail.hasPassed(at))) {
                return summary(Disposition.LOOP, sl, limits);
            }
            int sw = graph.indexOf(at.node());
            int port = sw == NONE ? at.number() : tables[sw].port(lid);
            Port out = sw == NONE ? source.port() : graph.node(sw).port(port).orElse(null);
            PortId next = port == 0 ? new PortId(at.node(), 0) : out == null ? null : out.peer();
            if (out == null || next == null) {
                return summary(stop(at, port, trail), sl, limits);
            }
            int link = linkLimits(out);
            limits = lesser(limits, link);
            if (trail != null) {
                trail.go(new PortId(at.node(), port), next, vl(sw, at.number(), out, sl), link);
            }
            if (!next.equals(target) && (port == 0 || graph.indexOf(next.node()) == NONE)) {
                return summary(Disposition.WRONG_PORT, sl, limits);
            }
            at = next;
        }
        return summary(Disposition.DELIVERED, sl, limits);
    }

    private static Disposition stop(PortId at, int port, @Nullable Trail trail) {
        if (port == UnicastTables.NO_ROUTE) {
            return Disposition.NO_ENTRY;
        }
        if (trail != null) {
            trail.end = new PortId(at.node(), port);
        }
        return Disposition.NO_CABLE;
    }

    private int sl(int first, int last) {
        return switchOf(first) == NONE || switchOf(last) == NONE
                ? 0
                : vls.serviceLevel(switchOf(first), switchOf(last));
    }

    /** A link to an adapter may run fewer VLs than the routing uses; they then wrap round. */
    private int vl(int sw, int inPort, Port out, int sl) {
        int vl = sw == NONE ? sl : vls.map().vl(sw, inPort, out.number(), sl);
        return vl
                % Math.min(vls.count(), Math.min(out.virtualLanes(), farEnd(out).virtualLanes()));
    }

    private int attachment(EndPort end) {
        PortId home = Objects.requireNonNullElse(end.port().peer(), end.id());
        return (graph.indexOf(home.node()) + 1) << SWITCH_SHIFT | home.number() << PORT_SHIFT | linkLimits(end.port());
    }

    private Port exit(int channel) {
        return graph.node(graph.source(channel)).port(graph.port(channel)).orElseThrow();
    }

    private int linkLimits(Port near) {
        return lesser(limits(near), limits(farEnd(near)));
    }

    @SuppressWarnings("EnumOrdinal") // Both enums ascend, and the numbers never leave this class.
    private static int limits(Port port) {
        return port.mtuCap().ordinal() << MTU_SHIFT | port.rate().ordinal();
    }

    /** A port without a cable is its own far end. */
    private Port farEnd(Port near) {
        PortId peer = near.peer();
        return peer == null ? near : graph.topology().port(peer).orElse(near);
    }

    private static int lesser(int limits, int others) {
        return Math.min(limits & MTU_BITS, others & MTU_BITS) | Math.min(limits & RATE_BITS, others & RATE_BITS);
    }

    private static int switchOf(int attachment) {
        return (attachment >>> SWITCH_SHIFT) - 1;
    }

    private static PathSummary summary(Disposition disposition, int sl, int limits) {
        return PathSummary.of(disposition, sl, MTUS[limits >>> MTU_SHIFT], RATES[limits & RATE_BITS]);
    }

    SwitchGraph graph() {
        return graph;
    }

    private static final class Trail {
        private final List<PathTrace.Hop> hops = new ArrayList<>();
        private final Set<Guid> passed = new HashSet<>();
        private PortId end;

        Trail(PortId start) {
            end = start;
        }

        boolean hasPassed(PortId at) {
            return !passed.add(at.node());
        }

        void go(PortId out, PortId next, int vl, int limits) {
            end = next;
            if (out.number() != 0) {
                hops.add(new PathTrace.Hop(out, next, vl, MTUS[limits >>> MTU_SHIFT], RATES[limits & RATE_BITS]));
            }
        }
    }
}
