package dev.heddle.sa;

import dev.heddle.fabric.Fabric;
import dev.heddle.fabric.FabricNode;
import dev.heddle.fabric.FabricPort;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The end ports of a fabric that have a LID, by LID and by GUID. */
final class Endpoints {
    static final Endpoints NONE = new Endpoints(Snapshot.EMPTY);

    private final List<Endpoint> all = new ArrayList<>();
    private final Map<Guid, Endpoint> byGuid = new HashMap<>();
    private final @Nullable Endpoint[] byLid;
    private final @Nullable Endpoint local;
    private final long prefix;

    Endpoints(Snapshot snapshot) {
        Fabric fabric = snapshot.fabric();
        for (FabricNode node : fabric.nodes().values()) {
            for (FabricPort port : node.endPorts()) {
                if (port.info().lid().isUnicast()) {
                    all.add(Endpoint.of(node, port));
                }
            }
        }
        all.sort(Comparator.comparing(Endpoint::lid));
        byLid = new Endpoint[all.stream().mapToInt(Endpoints::end).max().orElse(0)];
        for (Endpoint endpoint : all) {
            byGuid.put(endpoint.guid(), endpoint);
            Arrays.fill(byLid, endpoint.lid().value(), end(endpoint), endpoint);
        }
        Optional<FabricPort> own = Optional.ofNullable(fabric.local()).flatMap(fabric::port);
        local = own.map(port -> byGuid.get(port.guid())).orElse(null);
        prefix = snapshot.subnetPrefix();
    }

    private static int end(Endpoint endpoint) {
        return endpoint.lid().value() + endpoint.lidCount();
    }

    /** In LID order. */
    List<Endpoint> all() {
        return all;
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

    @Nullable
    Endpoint withGuid(Guid guid) {
        return byGuid.get(guid);
    }

    /** The link-local prefix is always accepted, beside the subnet's own. */
    boolean isInSubnet(Gid gid) {
        return gid.high() == prefix || gid.high() == Gid.DEFAULT_PREFIX;
    }

    @Nullable
    Endpoint withGid(Gid gid) {
        return isInSubnet(gid) ? withGuid(gid.guid()) : null;
    }

    Gid gidOf(Guid port) {
        return Gid.of(prefix, port);
    }
}
