package dev.heddle.model.lid;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Topology;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The LIDs of end ports by port GUID, and the other way round. */
public final class LidMap {
    public static final LidMap EMPTY = new LidMap(Map.of());

    private final Map<Guid, LidRange> ranges;
    private final @Nullable Guid[] owners;

    /** @throws IllegalArgumentException if a LID is not unicast, or has two owners */
    public LidMap(Map<Guid, LidRange> ranges) {
        this.ranges = Collections.unmodifiableMap(new HashMap<>(ranges));
        owners = new Guid[ranges.values().stream().mapToInt(LidRange::end).max().orElse(1)];
        ranges.forEach((port, range) -> {
            for (int lid = range.base().value(); lid < range.end(); lid++) {
                if (lid == 0 || lid > Lid.LAST_UNICAST || owners[lid] != null) {
                    throw new IllegalArgumentException("port " + port + " cannot have LID " + lid);
                }
                owners[lid] = port;
            }
        });
    }

    /** The LIDs that ports were found with. Of ports that claim the same LID, the first in GUID order counts. */
    public static LidMap found(Topology topology) {
        LidSpace space = new LidSpace(Lid.LAST_UNICAST);
        Map<Guid, LidRange> ranges = new HashMap<>();
        for (EndPort endPort : topology.endPorts()) {
            LidRange range = new LidRange(endPort.port().lid(), endPort.port().lmc());
            if (space.claim(range)) {
                ranges.put(endPort.guid(), range);
            }
        }
        return new LidMap(ranges);
    }

    public Map<Guid, LidRange> ranges() {
        return ranges;
    }

    /** The port's base LID, or {@link Lid#UNASSIGNED}. */
    public Lid lidOf(Guid port) {
        LidRange range = ranges.get(port);
        return range == null ? Lid.UNASSIGNED : range.base();
    }

    /** The port that answers to this LID, be it its base LID or a higher one. */
    public Optional<Guid> portOf(Lid lid) {
        return lid.value() < owners.length ? Optional.ofNullable(owners[lid.value()]) : Optional.empty();
    }

    public Lid top() {
        return new Lid(owners.length - 1);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LidMap map && ranges.equals(map.ranges);
    }

    @Override
    public int hashCode() {
        return ranges.hashCode();
    }
}
