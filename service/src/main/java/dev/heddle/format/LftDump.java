package dev.heddle.format;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.lid.LidRange;
import dev.heddle.model.topology.Topology;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * Unicast tables from {@code opensm-lfts.dump}, {@code dump_fts} or {@code ibroute}.
 *
 * @param tables by the switch's node GUID
 * @param lids whose each LID was, by the file's own account; empty if it names no ports, as with {@code dump_fts -n}
 * @param omittedLid the highest LID, if the file lacks it because {@code dump_fts} drops one that is a multiple of 64
 */
public record LftDump(Map<Guid, LinearTable> tables, LidMap lids, Optional<Lid> omittedLid) {
    /** @throws FormatException if the file cannot be read, contradicts itself or is cut short */
    public static LftDump read(Path file) {
        return Lines.read(file, LftParser::parse);
    }

    /** The LIDs that the tables go by: the file's own, or if it names no ports, those in the topology. */
    public LidMap lidsIn(Topology topology) {
        return lids.ranges().isEmpty() ? LidMap.found(topology) : lids;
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
