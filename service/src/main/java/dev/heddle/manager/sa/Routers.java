package dev.heddle.manager.sa;

import dev.heddle.format.PrefixRoutes;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The router ports of a fabric, among which the prefix routes choose. */
final class Routers {
    private static final long LINK_LOCAL_MASK = 0xFFC0L << 48;

    /** OpenSM's order for a wildcard, on a little-endian machine. With any other, a takeover would move traffic. */
    private static final Comparator<Endpoint> LAST_BYTE_FIRST =
            Comparator.comparing(port -> new Guid(Long.reverseBytes(port.guid().value())));

    private final List<Endpoint> ports;

    Routers(List<Endpoint> all) {
        ports = all.stream()
                .filter(port -> port.node().info().nodeType() == NodeType.ROUTER)
                .sorted(LAST_BYTE_FIRST)
                .toList();
    }

    /** That of the first route that fits and whose router the requester can reach. No link-local GID is routed. */
    Optional<Endpoint> towards(Gid gid, PrefixRoutes routes, Endpoint requester) {
        if ((gid.high() & LINK_LOCAL_MASK) == Gid.DEFAULT_PREFIX) {
            return Optional.empty();
        }
        return routes.routes().stream()
                .filter(route -> route.leadsTo(gid.high()))
                .flatMap(route -> ports.stream()
                        .filter(port ->
                                route.router().isZero() || route.router().equals(port.guid())))
                .filter(requester::sees)
                .findFirst();
    }
}
