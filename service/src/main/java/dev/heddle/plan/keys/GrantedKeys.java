package dev.heddle.plan.keys;

import dev.heddle.ib.PKey;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import java.util.List;

/** Takes from an old reading of the fabric every P_Key that may have been revoked since. */
public final class GrantedKeys {
    private GrantedKeys() {}

    /** The policy does not tell who still belongs to another manager's partitions, so those are left out too. */
    public static Fabric within(Fabric fabric, Topology topology, PartitionPolicy policy) {
        Grants grants = new Grants(policy, topology);
        boolean keepsDefault = policy.isOpen() || !policy.claimed().contains(Partition.DEFAULT_KEY);
        Mirror result = new Mirror(fabric);
        for (EndPort end : topology.endPorts()) {
            List<PKey> held = result.port(end.id()).pKeys();
            if (held != null && !(keepsDefault && held.size() == 1 && isDefault(held.get(0)))) {
                List<PKey> granted = grants.of(end, end.id().equals(fabric.local())).stream()
                        .flatMap(grant -> grant.keys().stream())
                        .toList();
                List<PKey> kept = held.stream()
                        .map(key -> keepsDefault && isDefault(key) ? key : asGranted(key, granted))
                        .toList();
                if (!kept.equals(held)) {
                    result.updatePort(end.id(), port -> port.withPKeys(kept));
                }
            }
        }
        return result.freeze();
    }

    private static boolean isDefault(PKey key) {
        return key.full().equals(PKey.DEFAULT);
    }

    private static PKey asGranted(PKey key, List<PKey> granted) {
        if (granted.contains(key)) {
            return key;
        }
        return granted.contains(key.limited()) || granted.contains(key.full()) ? key.limited() : PKey.NONE;
    }
}
