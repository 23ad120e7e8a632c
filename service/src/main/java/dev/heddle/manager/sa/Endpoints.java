package dev.heddle.manager.sa;

import dev.heddle.format.PrefixRoutes;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.fabric.Aliases;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.verify.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The end ports of a fabric that have a LID, by LID and by GUID. */
final class Endpoints {
    static final Endpoints NONE =
            new Endpoints(Snapshot.EMPTY, Map.of(), guid -> null, () -> Aliases.NONE, () -> PrefixRoutes.NONE);

    private final List<Endpoint> all = new ArrayList<>();
    private final Map<Guid, Endpoint> byGuid = new HashMap<>();
    private final boolean allPathsArrive;
    private final @Nullable Endpoint[] byLid;
    private final @Nullable Endpoint local;
    private final long prefix;
    private final Supplier<Aliases> aliases;
    private final Supplier<PrefixRoutes> prefixRoutes;
    private final Routers routers;

    /**
     * @param newKeys count as held, since a host acts on a key the moment that it is in the port's table
     * @param earlier gives a port as it was, whose keys stand while a failed write has left its table unknown
     * @param aliases are asked for anew each time, since they change between snapshots
     */
    Endpoints(
            Snapshot snapshot,
            Map<PortId, List<PKey>> newKeys,
            Function<Guid, @Nullable Endpoint> earlier,
            Supplier<Aliases> aliases,
            Supplier<PrefixRoutes> prefixRoutes) {
        this.prefixRoutes = prefixRoutes;
        this.aliases = aliases;
        Fabric fabric = snapshot.fabric();
        Endpoint.Maker maker = new Endpoint.Maker();
        for (FabricNode node : fabric.nodes().values()) {
            for (FabricPort port : node.endPorts()) {
                if (port.info().lid().isUnicast()) {
                    all.add(maker.make(
                            node, port, keysOf(port, earlier), newKeys.getOrDefault(node.idOf(port), List.of())));
                }
            }
        }
        all.sort(Comparator.comparingInt(Endpoint::baseLid));
        byLid = new Endpoint[all.stream().mapToInt(Endpoints::end).max().orElse(0)];
        for (Endpoint endpoint : all) {
            byGuid.put(endpoint.guid(), endpoint);
            Arrays.fill(byLid, endpoint.baseLid(), end(endpoint), endpoint);
        }
        Optional<FabricPort> own = Optional.ofNullable(fabric.local()).flatMap(fabric::port);
        local = own.map(port -> withGuid(port.guid())).orElse(null);
        routers = new Routers(all);
        prefix = snapshot.subnetPrefix();
        allPathsArrive = coversEveryPair(snapshot.assessment().verdict(), all);
    }

    /** A port whose keys were never read is shown no more than any port may see. */
    private static List<PKey> keysOf(FabricPort port, Function<Guid, @Nullable Endpoint> earlier) {
        List<PKey> held = port.pKeys();
        if (held != null) {
            return held;
        }
        Endpoint was = earlier.apply(port.guid());
        return was == null ? List.of(PKey.DEFAULT.limited()) : was.pKeys();
    }

    /** A sound verdict alone is not enough: it leaves out pairs that a drain has cut apart. */
    private static boolean coversEveryPair(@Nullable Verdict verdict, List<Endpoint> ports) {
        long pairs = (ports.size() - 1L)
                * ports.stream().mapToInt(Endpoint::lidCount).sum();
        return verdict != null
                && verdict.totals().unreachablePairs() == 0
                && verdict.totals().pairs() == pairs;
    }

    /** Whether the acknowledged tables have been proved to take every port to every LID. */
    boolean allPathsArrive() {
        return allPathsArrive;
    }

    private static int end(Endpoint endpoint) {
        return endpoint.baseLid() + endpoint.lidCount();
    }

    /** In LID order. */
    List<Endpoint> all() {
        return all;
    }

    /** The partitions that any port is in, by their low 15 bits. */
    Set<PKey> partitions() {
        return all.stream()
                .flatMap(endpoint -> endpoint.pKeys().stream())
                .map(PKey::limited)
                .collect(Collectors.toSet());
    }

    /** The manager's own port. */
    @Nullable
    Endpoint local() {
        return local;
    }

    @Nullable
    Endpoint withLid(int lid) {
        return lid < byLid.length ? byLid[lid] : null;
    }

    /** By its own GUID alone. */
    @Nullable
    Endpoint withGuid(Guid guid) {
        return byGuid.get(guid);
    }

    /** The port that has a GUID as its own, or as an alias. */
    @Nullable
    Endpoint answeringTo(Guid guid) {
        Endpoint port = byGuid.get(guid);
        return port != null ? port : byGuid.get(aliases.get().portOf(guid));
    }

    /** A port's own GID, and then those of its aliases. */
    List<Gid> gidsOf(Endpoint port) {
        return aliases.get().guidsOf(port.guid()).stream().map(this::gidOf).toList();
    }

    /** The router by which a port reaches a GID of another subnet. */
    Optional<Endpoint> routerTo(Gid gid, Endpoint requester) {
        return routers.towards(gid, prefixRoutes.get(), requester);
    }

    /** The link-local prefix is always accepted, beside the subnet's own. */
    boolean isInSubnet(Gid gid) {
        return gid.high() == prefix || gid.high() == Gid.DEFAULT_PREFIX;
    }

    @Nullable
    Endpoint withGid(Gid gid) {
        return isInSubnet(gid) ? answeringTo(gid.guid()) : null;
    }

    Gid gidOf(Guid port) {
        return Gid.of(prefix, port);
    }
}
