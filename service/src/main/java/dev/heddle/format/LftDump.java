package dev.heddle.format;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.lid.LidRange;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Unicast tables from {@code opensm-lfts.dump}, {@code opensm.fdbs}, {@code dump_fts} or {@code ibroute}.
 *
 * @param tables by the switch's node GUID
 * @param lids whose each LID was, by the file's own account; empty if it names no ports, as with {@code opensm.fdbs}
 * @param omittedLid the highest LID, if the file lacks it because {@code dump_fts} drops one that is a multiple of 64
 */
public record LftDump(Map<Guid, LinearTable> tables, LidMap lids, Optional<Lid> omittedLid) {
    /** @throws FormatException if the file cannot be read, contradicts itself or is cut short */
    public static LftDump read(Path file) {
        return Lines.read(file, TableDump::parseUnicast);
    }

    /** The LIDs that the tables go by: the file's own, or if it names no ports, those in the topology. */
    public LidMap lidsIn(Topology topology) {
        return lids.ranges().isEmpty() ? withLmc(LidMap.found(topology), topology) : lids;
    }

    /** Subnet lists and iblinkinfo give only base LIDs, so the LMC is the widest that the tables bear out. */
    private LidMap withLmc(LidMap found, Topology topology) {
        if (found.ranges().values().stream().anyMatch(range -> range.lmc() > 0)) {
            return found;
        }
        List<EndPort> adapters = topology.endPorts().stream()
                .filter(port ->
                        !port.node().isSwitch() && found.lidOf(port.guid()).isUnicast())
                .toList();
        int lmc = 0;
        while (lmc < LidRange.MAX_LMC && fits(lmc + 1, adapters, found)) {
            lmc++;
        }
        Map<Guid, LidRange> ranges = new HashMap<>(found.ranges());
        for (EndPort adapter : adapters) {
            ranges.put(adapter.guid(), new LidRange(found.lidOf(adapter.guid()), lmc));
        }
        return new LidMap(ranges);
    }

    /** Whether all adapters have room for so many LIDs, and most get the last of them from their switch. */
    private boolean fits(int lmc, List<EndPort> adapters, LidMap found) {
        int size = 1 << lmc;
        int delivered = 0;
        for (EndPort adapter : adapters) {
            int base = found.lidOf(adapter.guid()).value();
            if (base % size != 0
                    || IntStream.range(base + 1, base + size)
                            .anyMatch(lid -> found.portOf(new Lid(lid)).isPresent())) {
                return false;
            }
            PortId exit = adapter.port().peer();
            if (exit != null
                    && tables.getOrDefault(exit.node(), LinearTable.EMPTY).port(base + size - 1) == exit.number()) {
                delivered++;
            }
        }
        return 2 * delivered > adapters.size();
    }

    /** The LMC that the tables were made for. */
    public int lmcIn(Topology topology) {
        return lidsIn(topology).ranges().values().stream()
                .mapToInt(LidRange::lmc)
                .max()
                .orElse(0);
    }

    /** Matches ports by GUID, so today's LIDs need not be the file's. What the file lacks has no route. */
    public UnicastTables tablesFor(Destinations destinations) {
        return new Addressing(destinations, lidsIn(destinations.graph().topology()))
                .byDestination(guid -> tables.getOrDefault(guid, LinearTable.EMPTY));
    }
}
