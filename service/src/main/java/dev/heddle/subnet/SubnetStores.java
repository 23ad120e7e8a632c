package dev.heddle.subnet;

import dev.heddle.cabling.CablingStore;
import dev.heddle.directory.ServiceStore;
import dev.heddle.drain.DrainStore;
import dev.heddle.lid.LidStore;
import dev.heddle.membership.GroupStore;
import dev.heddle.partition.PartitionStore;
import dev.heddle.routing.repair.RouteNotes;
import dev.heddle.sweep.takeover.ClaimStore;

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
                LidStore.inMemory(),
                ClaimStore.inMemory(),
                RouteNotes.Store.inMemory(),
                GroupStore.NONE,
                ServiceStore.NONE,
                DrainStore.NONE,
                PartitionStore.inMemory(),
                CablingStore.inMemory());
    }
}
