package dev.heddle.sa;

import dev.heddle.fabric.FabricNode;
import dev.heddle.fabric.FabricPort;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.membership.Applicant;
import dev.heddle.topology.PortId;
import java.util.List;
import java.util.Objects;

/** An end port with a LID, as hosts may ask about it. */
record Endpoint(FabricNode node, FabricPort port, Lid lid, int lidCount, List<PKey> pKeys) {
    private static final List<PKey> UNREAD_KEYS = List.of(PKey.DEFAULT);

    static Endpoint of(FabricNode node, FabricPort port) {
        int lidCount = node.isSwitch() ? 1 : 1 << port.info().lmc();
        return new Endpoint(node, port, port.info().lid(), lidCount, keysOf(port));
    }

    private static List<PKey> keysOf(FabricPort port) {
        return Objects.requireNonNullElse(port.pKeys(), UNREAD_KEYS);
    }

    Guid guid() {
        return port.guid();
    }

    PortId id() {
        return node.idOf(port);
    }

    /** Whether the port is a member of a key's partition, full or limited. */
    boolean isIn(PKey partition) {
        for (PKey key : pKeys) {
            if (key.isValid() && key.partition() == partition.partition()) {
                return true;
            }
        }
        return false;
    }

    /** Whether the two ports can talk within a key's partition. */
    boolean meets(Endpoint other, PKey partition) {
        for (PKey key : pKeys) {
            if (key.partition() == partition.partition() && other.admits(key)) {
                return true;
            }
        }
        return false;
    }

    /** A port knows of itself, and of those that it can talk to. */
    boolean sees(Endpoint other) {
        for (PKey key : pKeys) {
            if (other.admits(key)) {
                return true;
            }
        }
        return lid.equals(other.lid);
    }

    boolean admits(PKey foreign) {
        for (PKey key : pKeys) {
            if (key.admits(foreign)) {
                return true;
            }
        }
        return false;
    }

    /** Drivers reject rate codes that are younger than their hardware, so a port is told only those that it can know. */
    boolean knows(Rate rate) {
        PortInfo info = port.info();
        return switch (rate) {
            case GBPS_28 -> info.has(Capability.WIDTH_2X);
            case GBPS_50 -> info.has(Capability.WIDTH_2X) || info.has(Capability.SPEED_HDR);
            case GBPS_400, GBPS_600 -> info.has(Capability.SPEED_HDR) || info.has(Capability.SPEED_NDR);
            case GBPS_800, GBPS_1200 -> info.has(Capability.SPEED_NDR) || info.has(Capability.EXTENDED_SPEEDS_2);
            case GBPS_1600 -> info.has(Capability.EXTENDED_SPEEDS_2);
            default -> true;
        };
    }

    Applicant asApplicant() {
        return Applicant.of(node, port);
    }

    @Override
    public String toString() {
        return "port " + guid() + " (" + node.description() + ")";
    }
}
