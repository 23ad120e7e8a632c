package dev.heddle.policy.groups;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import java.util.List;
import java.util.Objects;

/**
 * A port that is to join a group, with what its link can carry and the keys in its P_Key table.
 *
 * @param guid by which it joins: its own, or an alias
 */
public record Applicant(Guid port, Guid guid, Mtu mtu, Rate rate, List<PKey> pKeys) {
    public Applicant(Guid port, Mtu mtu, Rate rate, List<PKey> pKeys) {
        this(port, port, mtu, rate, pKeys);
    }

    /** An end port as it last answered. One whose keys have not been read counts as in the default partition. */
    public static Applicant of(FabricNode node, FabricPort port) {
        PortInfo info = port.info();
        Mtu mtu = port.number() == 0 ? info.mtuCap() : info.neighborMtu().min(info.mtuCap());
        return new Applicant(
                port.guid(), mtu, node.rate(port), Objects.requireNonNullElse(port.pKeys(), List.of(PKey.DEFAULT)));
    }

    /** Whether the port is a member of a key's partition, full or limited. */
    public boolean isIn(PKey partition) {
        return pKeys.stream().anyMatch(key -> key.isValid() && key.partition() == partition.partition());
    }
}
