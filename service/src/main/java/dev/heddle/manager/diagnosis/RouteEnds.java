package dev.heddle.manager.diagnosis;

import dev.heddle.analysis.PathTrace;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.PortId;
import java.util.Optional;
import java.util.stream.Stream;

/** Says where a route ends, if that is not at its destination. */
final class RouteEnds {
    private RouteEnds() {}

    static Optional<String> whyBroken(PathTrace trace, Snapshot snapshot) {
        return whyUndelivered(trace, snapshot).or(() -> whyInactive(trace, snapshot));
    }

    static Optional<String> whyUndelivered(PathTrace trace, Snapshot snapshot) {
        Labels labels = snapshot.topology().labels();
        PortId end = trace.end();
        return Optional.ofNullable(
                switch (trace.summary().disposition()) {
                    case DELIVERED -> null;
                    case NO_LID -> "one of the two has no LID";
                    case NO_ENTRY -> labels.of(end.node()) + " has no entry for the destination";
                    case NO_CABLE -> "packets are sent to " + labels.of(end) + ", which has no link";
                    case WRONG_PORT -> "packets arrive at " + labels.of(end);
                    case LOOP -> "packets circle through " + labels.of(end.node());
                });
    }

    /** A link that is not Active carries management packets alone. */
    static Optional<String> whyInactive(PathTrace trace, Snapshot snapshot) {
        return trace.hops().stream()
                .flatMap(hop -> Stream.of(hop.from(), hop.to()))
                .flatMap(port -> whyInactive(port, snapshot).stream())
                .findFirst();
    }

    static Optional<String> whyInactive(PortId id, Snapshot snapshot) {
        return snapshot.fabric()
                .port(id)
                .filter(port -> !port.isActive())
                .map(FabricPort::state)
                .map(state -> snapshot.topology().labels().of(id) + " is in state " + state);
    }
}
