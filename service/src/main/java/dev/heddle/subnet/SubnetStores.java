package dev.heddle.subnet;

import dev.heddle.cabling.CablingStore;
import dev.heddle.directory.ServiceStore;
import dev.heddle.drain.DrainStore;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.lid.LidStore;
import dev.heddle.membership.GroupStore;
import dev.heddle.partition.PartitionStore;
import dev.heddle.routing.repair.RouteNotes;
import dev.heddle.sweep.takeover.ClaimStore;
import dev.heddle.sweep.takeover.Claims;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Where one subnet's state outlives the process. */
public record SubnetStores(
        LidStore lids,
        ClaimStore claims,
        RouteNotes.Store routeNotes,
        GroupStore groups,
        ServiceStore services,
        DrainStore drains,
        PartitionStore partitions,
        CablingStore cabling) {
    /** For a subnet that need not outlive it. */
    public static SubnetStores none() {
        return new SubnetStores(
                new VolatileLids(),
                new VolatileClaims(),
                new VolatileNotes(),
                GroupStore.NONE,
                ServiceStore.NONE,
                DrainStore.NONE,
                PartitionStore.inMemory(),
                CablingStore.inMemory());
    }

    private static final class VolatileLids implements LidStore {
        private final Map<Guid, Lid> lids = new HashMap<>();

        @Override
        public synchronized Map<Guid, Lid> load() {
            return Map.copyOf(lids);
        }

        @Override
        public synchronized void save(Map<Guid, Lid> assigned) {
            lids.values().removeAll(Set.copyOf(assigned.values()));
            lids.putAll(assigned);
        }
    }

    private static final class VolatileNotes implements RouteNotes.Store {
        private volatile RouteNotes notes = RouteNotes.NONE;

        @Override
        public RouteNotes load() {
            return notes;
        }

        @Override
        public void save(RouteNotes latest) {
            notes = latest;
        }
    }

    private static final class VolatileClaims implements ClaimStore {
        private volatile Claims claims = Claims.NONE;

        @Override
        public Claims load() {
            return claims;
        }

        @Override
        public void save(Claims latest) {
            claims = latest;
        }
    }
}
