package dev.heddle.web.rpc;

import dev.heddle.analysis.HopTable;
import dev.heddle.analysis.PathTrace;
import dev.heddle.api.v1.HopEntry;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/** One switch's hop table as messages. The adapters on another switch share their distances, which are most of it. */
final class HopMessages {
    private record Distances(HopEntry entry, long fingerprint) {}

    private final View view;
    private final EndPort start;
    private final HopTable table;
    private final Map<Guid, Distances> behindSwitch = new HashMap<>();

    HopMessages(View view, Node sw) {
        this.view = view;
        this.start = new EndPort(sw, sw.ports().get(0));
        this.table = new HopTable(view.snapshot().graph(), view.snapshot().hops(), sw);
    }

    HopEntry entry(EndPort destination, Lid lid) {
        HopEntry.Builder entry = distances(destination).entry().toBuilder()
                .setLid(lid.value())
                .setDestination(view.refs().port(destination.id()));
        routeHops(lid).ifPresent(entry::setRouteHops);
        return entry.build();
    }

    /** Covers all of an entry but the destination's name. */
    long fingerprint(EndPort destination, Lid lid) {
        return Fingerprints.combine(
                distances(destination).fingerprint(), routeHops(lid).orElse(-1));
    }

    private OptionalInt routeHops(Lid lid) {
        PathTrace trace = view.snapshot().tracer().trace(start, lid);
        return trace.summary().isDelivered() ? OptionalInt.of(trace.hops().size()) : OptionalInt.empty();
    }

    private Distances distances(EndPort destination) {
        PortId peer = destination.port().peer();
        return peer == null || peer.node().equals(start.node().guid())
                ? measure(destination)
                : behindSwitch.computeIfAbsent(peer.node(), sw -> measure(destination));
    }

    private Distances measure(EndPort destination) {
        HopTable.Entry hops = table.to(destination);
        HopEntry.Builder entry = HopEntry.newBuilder();
        hops.least().ifPresent(entry::setLeastHops);
        hops.throughPorts()
                .forEach((port, count) -> entry.addPorts(
                        HopEntry.ThroughPort.newBuilder().setPort(port).setHops(count)));
        HopEntry built = entry.build();
        return new Distances(built, Fingerprints.fingerprint(built));
    }
}
