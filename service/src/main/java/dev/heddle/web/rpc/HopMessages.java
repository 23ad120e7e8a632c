package dev.heddle.web.rpc;

import dev.heddle.analysis.HopTable;
import dev.heddle.analysis.PathTracer;
import dev.heddle.api.v1.HopEntry;
import dev.heddle.ib.Lid;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** One switch's hop table as messages. Distances are most of it, and destinations that have the same share them. */
final class HopMessages {
    private final View view;
    private final PathTracer tracer;
    private final int sw;
    private final HopTable table;
    private final Map<HopTable.Entry, HopEntry> messages = new HashMap<>();

    HopMessages(View view, Node node) {
        SwitchGraph graph = view.snapshot().graph();
        this.view = view;
        tracer = view.snapshot().tracer();
        sw = graph.indexOf(node.guid());
        table = new HopTable(graph, view.snapshot().hops(), node);
    }

    HopEntry entry(EndPort destination, Lid lid) {
        HopEntry.Builder entry = messages.computeIfAbsent(table.to(destination), HopMessages::message).toBuilder()
                .setLid(lid.value())
                .setDestination(view.refs().port(destination.id()));
        int routeHops = tracer.hopsFrom(sw, lid.value());
        return (routeHops < 0 ? entry : entry.setRouteHops(routeHops)).build();
    }

    /** Covers all of an entry but the destination's name. */
    long fingerprint(EndPort destination, Lid lid) {
        return Fingerprints.combine(fingerprint(table.to(destination)), tracer.hopsFrom(sw, lid.value()));
    }

    /** The same for the whole table. Every first page needs it, so it goes by LID and reads only primitive arrays. */
    long fingerprintOfAll() {
        long[] ofSwitch = new long[view.snapshot().graph().switchCount()];
        Arrays.setAll(ofSwitch, last -> fingerprint(table.to(last, 0)));
        long all = 0;
        for (int lid = 1, top = view.lids().top().value(); lid <= top; lid++) {
            if (isBase(lid)) {
                int last = tracer.lastSwitch(lid);
                boolean isBehindAnother = last != sw && last != SwitchGraph.NONE;
                long distances = isBehindAnother ? ofSwitch[last] : fingerprint(table.to(last, tracer.lastPort(lid)));
                all = Fingerprints.combine(Fingerprints.combine(all, distances), tracer.hopsFrom(sw, lid));
            }
        }
        return all;
    }

    @SuppressWarnings("ReferenceEquality") // All LIDs of a port have the very same owner.
    private boolean isBase(int lid) {
        return tracer.owner(lid) != null && tracer.owner(lid) != tracer.owner(lid - 1);
    }

    private static long fingerprint(HopTable.Entry hops) {
        long fingerprint = hops.byPort().length();
        for (int port = 0; port < hops.byPort().length(); port++) {
            fingerprint = Fingerprints.combine(fingerprint, hops.byPort().get(port));
        }
        return fingerprint;
    }

    private static HopEntry message(HopTable.Entry hops) {
        HopEntry.Builder entry = HopEntry.newBuilder();
        hops.least().ifPresent(entry::setLeastHops);
        hops.throughPorts()
                .forEach((port, count) -> entry.addPorts(
                        HopEntry.ThroughPort.newBuilder().setPort(port).setHops(count)));
        return entry.build();
    }
}
