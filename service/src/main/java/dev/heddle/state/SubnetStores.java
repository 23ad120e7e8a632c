package dev.heddle.state;

import dev.heddle.cabling.CablingStore;
import dev.heddle.change.HeadStore;
import dev.heddle.directory.ServiceStore;
import dev.heddle.drain.DrainStore;
import dev.heddle.lid.LidStore;
import dev.heddle.membership.GroupStore;
import dev.heddle.partition.PartitionStore;
import dev.heddle.routing.repair.RouteNotes;
import dev.heddle.sweep.takeover.ClaimStore;

/** Where one subnet's state outlives the process. All but {@code local} are written within {@link HeadStore#commit}. */
public record SubnetStores(
        HeadStore head,
        LidStore lids,
        ClaimStore claims,
        RouteNotes.Store routeNotes,
        InheritedState.Store inherited,
        GroupStore groups,
        ServiceStore services,
        DrainStore drains,
        PartitionStore partitions,
        CablingStore cabling,
        LocalRecord.Store local) {

    /** For a subnet that need not outlive it. */
    public static SubnetStores none() {
        return new SubnetStores(
                HeadStore.inMemory(),
                LidStore.inMemory(),
                ClaimStore.inMemory(),
                RouteNotes.Store.inMemory(),
                InheritedState.Store.inMemory(),
                GroupStore.inMemory(),
                ServiceStore.inMemory(),
                DrainStore.inMemory(),
                PartitionStore.inMemory(),
                CablingStore.inMemory(),
                LocalRecord.Store.inMemory());
    }
}
