package dev.heddle.manager.sa;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.groups.Applicant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An end port with a LID, as hosts may ask about it. It holds all that a path query needs, since on a large fabric
 * each further object is a cache miss.
 */
record Endpoint(FabricNode node, FabricPort port, int baseLid, int lidCount, List<PKey> pKeys, Set<Rate> knownRates) {
    /** Makes endpoints that share their equal key tables and sets of rates. */
    static final class Maker {
        private final Map<List<PKey>, List<PKey>> tables = new HashMap<>();
        private final Map<Long, Set<Rate>> ratesByCapabilities = new HashMap<>();

        Endpoint make(FabricNode node, FabricPort port, List<PKey> held, List<PKey> newKeys) {
            PortInfo info = port.info();

            List<PKey> keys = newKeys.isEmpty()
                    ? held
                    : Stream.concat(held.stream(), newKeys.stream()).distinct().toList();
            long capabilities =
                    (long) info.get(PortInfo.CAPABILITY_MASK) << Short.SIZE | info.get(PortInfo.CAPABILITY_MASK_2);
            return new Endpoint(
                    node,
                    port,
                    info.get(PortInfo.LID),
                    node.isSwitch() ? 1 : 1 << info.lmc(),
                    tables.computeIfAbsent(keys, List::copyOf),
                    ratesByCapabilities.computeIfAbsent(capabilities, any -> ratesKnownTo(info)));
        }

        private static Set<Rate> ratesKnownTo(PortInfo info) {
            Set<Rate> rates = EnumSet.allOf(Rate.class);
            rates.removeIf(rate -> !knows(info, rate));
            return rates;
        }
    }

    Lid lid() {
        return new Lid(baseLid);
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
        return baseLid == other.baseLid;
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
        return knownRates.contains(rate);
    }

    private static boolean knows(PortInfo info, Rate rate) {
        return switch (rate) {
            case GBPS_14, GBPS_25, GBPS_56, GBPS_100, GBPS_112, GBPS_168, GBPS_200, GBPS_300 ->
                info.has(Capability.EXTENDED_SPEEDS);
            case GBPS_28 -> info.has(Capability.WIDTH_2X);
            case GBPS_50 -> info.has(Capability.WIDTH_2X) || info.has(Capability.SPEED_HDR);
            case GBPS_400, GBPS_600 -> info.has(Capability.SPEED_HDR) || info.has(Capability.SPEED_NDR);
            case GBPS_800, GBPS_1200 -> info.has(Capability.SPEED_NDR) || info.has(Capability.EXTENDED_SPEEDS_2);
            case GBPS_1600 -> info.has(Capability.EXTENDED_SPEEDS_2);
            default -> true;
        };
    }

    /** @param guid its own, or an alias */
    Applicant asApplicant(Guid guid) {
        Applicant link = Applicant.of(node, port);
        return new Applicant(link.port(), guid, link.mtu(), link.rate(), pKeys);
    }

    @Override
    public String toString() {
        return "port " + guid() + " (" + node.description() + ")";
    }
}
