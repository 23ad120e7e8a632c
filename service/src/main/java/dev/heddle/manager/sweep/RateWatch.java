package dev.heddle.manager.sweep;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Finds the links that have retrained to another rate. Such a link is often down for a sweep or more, so the rates of
 * links that are gone are kept. The sweep's thread owns it.
 */
final class RateWatch {
    /** More than the links of the largest subnet. */
    private static final int MAX_REMEMBERED = 200_000;

    /** The link's end {@code a}, as it was and as it is. */
    record Retraining(Link link, Port before, Port now) {}

    private final Cache<Link, Port> gone = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(MAX_REMEMBERED)
            .build();

    List<Retraining> between(Topology before, Topology after) {
        forEachLink(before.nodesUnlike(after), gone::put);
        List<Retraining> retrained = new ArrayList<>();
        forEachLink(after.nodesUnlike(before), (link, now) -> {
            Port earlier = gone.asMap().remove(link);
            if (earlier != null && earlier.dataGbps() != now.dataGbps()) {
                retrained.add(new Retraining(link, earlier, now));
            }
        });
        return retrained;
    }

    private static void forEachLink(List<Node> nodes, BiConsumer<Link, Port> action) {
        for (Node node : nodes) {
            for (Port port : node.ports()) {
                PortId end = new PortId(node.guid(), port.number());
                PortId peer = port.peer();
                if (peer != null && end.compareTo(peer) < 0) {
                    action.accept(new Link(end, peer), port);
                }
            }
        }
    }
}
