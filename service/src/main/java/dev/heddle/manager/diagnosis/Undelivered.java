package dev.heddle.manager.diagnosis;

import dev.heddle.analysis.PathTrace;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Counts the routes that do not arrive, and keeps the first as an example. */
final class Undelivered {
    private final List<EndPort> ends = new ArrayList<>();
    private String cause = "";
    private int count;

    void note(List<EndPort> sources, EndPort destination, PathTrace trace, Snapshot snapshot) {
        Optional<String> broken = RouteEnds.whyBroken(trace, snapshot);
        if (broken.isPresent() && count++ == 0) {
            ends.add(sources.stream()
                    .filter(source -> !source.guid().equals(destination.guid()))
                    .findFirst()
                    .orElseThrow());
            ends.add(destination);
            cause = broken.get();
        }
    }

    Optional<Fault> fault(Evidence evidence) {
        if (count == 0) {
            return Optional.empty();
        }
        String from = evidence.whole().labels().of(ends.get(0).id());
        String to = evidence.whole().labels().of(ends.get(1).id());
        return Optional.of(fault(
                from,
                Counted.of(count, "route") + " between these hosts " + (count == 1 ? "does" : "do")
                        + " not arrive, such as that from " + from + " to " + to + ": " + cause,
                count,
                ends.stream().map(EndPort::node).toList()));
    }

    static Fault fault(String subject, String detail, int count, List<Node> nodes) {
        return new Fault(
                Fault.Kind.NO_ROUTE,
                subject,
                detail,
                null,
                null,
                count,
                List.of(),
                nodes,
                nodes,
                Set.of(),
                Fault.Handling.NONE);
    }
}
