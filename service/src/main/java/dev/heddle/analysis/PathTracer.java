package dev.heddle.analysis;

import dev.heddle.analysis.Wiring.Socket;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.Rate;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.EndPort;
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

    private final SwitchGraph graph;

    private final VlAssignment vls;
    private final Wiring wiring;
    private final LinearTable[] tables;
    private final @Nullable Socket[] byLid;
    private final QuickPaths quick;

    /**
     * @param tableOfSwitch gives the table of the switch with that node GUID
     * @param vls in the indexes of this graph
     */
    public PathTracer(SwitchGraph graph, LidMap lids, Function<Guid, LinearTable> tableOfSwitch, VlAssignment vls) {
        this.graph = graph;

        this.vls = vls;
        wiring = new Wiring(graph);
        tables = new LinearTable[graph.switchCount()];
        Arrays.setAll(tables, sw -> tableOfSwitch.apply(graph.node(sw).guid()));
        byLid = new Socket[lids.top().value() + 1];
        lids.ranges()
                .forEach((port, range) -> graph.topology()
                        .endPort(port)
                        .ifPresent(found ->
                                Arrays.fill(byLid, range.base().value(), range.end(), wiring.socket(found.id()))));
        quick = new QuickPaths(graph, wiring, tables, byLid, vls);
    }

    /** The path between two LIDs. It allocates nothing. */
    public PathSummary summarize(int sourceLid, int destinationLid) {
        Socket source = owner(sourceLid);
        if (source == null || owner(destinationLid) == null) {
            return NO_LID;
        }
        PathSummary delivered = quick.delivered(sourceLid, destinationLid);
        return delivered != null ? delivered : walk(source, destinationLid, null);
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
        PathSummary ends = owner(sourceLid) == null || owner(destinationLid) == null
                ? null
                : quick.limitedByItsEnds(sourceLid, destinationLid);
        return ends != null ? ends : summarizeBothWays(sourceLid, destinationLid);
    }

    /** @param source an end port of this tracer's topology */
    public PathTrace trace(EndPort source, Lid destination) {
        Trail trail = new Trail(source.id());
        PathSummary summary = walk(Objects.requireNonNull(wiring.socket(source.id())), destination.value(), trail);
        return new PathTrace(summary, trail.hops, trail.end);
    }

    private @Nullable Socket owner(int lid) {
        return lid >= 0 && lid < byLid.length ? byLid[lid] : null;
    }

    private PathSummary walk(Socket source, int lid, @Nullable Trail trail) {
        Socket target = owner(lid);
        if (target == null) {
            return NO_LID;
        }
        int level = source.homeSwitch() == SwitchGraph.NONE || target.homeSwitch() == SwitchGraph.NONE
                ? 0
                : vls.serviceLevel(source.homeSwitch(), target.homeSwitch());
        Mtu mtu = source.mtu.min(target.mtu);
        Rate rate = source.rate.min(target.rate);
        Socket at = source;
        for (int steps = 0; at != target; steps++) {
            int port = at.sw == SwitchGraph.NONE ? at.id.number() : tables[at.sw].port(lid);
            Socket out = at.sw == SwitchGraph.NONE ? at : wiring.socket(at.sw, port);
            Socket next = out == null || port == 0 ? out : out.peer;
            if (steps > tables.length || (trail != null && trail.hasPassed(at))) {
                return PathSummary.of(Disposition.LOOP, level, mtu, rate);
            }
            if (out == null || next == null) {
                return PathSummary.of(stop(at, port, trail), level, mtu, rate);
            }
            mtu = mtu.min(out.mtu);
            rate = rate.min(out.rate);
            if (trail != null) {
                trail.go(out, next, vl(at, out, level));
            }
            if (next != target && (port == 0 || next.sw == SwitchGraph.NONE)) {
                return PathSummary.of(Disposition.WRONG_PORT, level, mtu, rate);
            }
            at = next;
        }
        return PathSummary.of(Disposition.DELIVERED, level, mtu, rate);
    }

    private static Disposition stop(Socket at, int port, @Nullable Trail trail) {
        if (port == UnicastTables.NO_ROUTE) {
            return Disposition.NO_ENTRY;
        }
        if (trail != null) {
            trail.end = new PortId(at.id.node(), port);
        }
        return Disposition.NO_CABLE;
    }

    /** A link to an adapter may run fewer VLs than the routing uses; they then wrap round. */
    private int vl(Socket in, Socket out, int level) {
        int vl = in.sw == SwitchGraph.NONE ? level : vls.map().vl(in.sw, in.id.number(), out.id.number(), level);
        return vl % Math.min(vls.count(), out.vls);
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

        boolean hasPassed(Socket at) {
            return !passed.add(at.id.node());
        }

        void go(Socket out, Socket next, int vl) {
            end = next.id;
            if (out.id.number() != 0) {
                hops.add(new PathTrace.Hop(out.id, next.id, vl, out.mtu, out.rate));
            }
        }
    }
}
