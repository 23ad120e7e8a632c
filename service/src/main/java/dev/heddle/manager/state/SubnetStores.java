package dev.heddle.manager.state;

import dev.heddle.manager.history.HistoryStore;
import dev.heddle.manager.sweep.takeover.OwnedSettingsStore;
import dev.heddle.plan.routing.repair.RouteNotes;
import dev.heddle.policy.acknowledgement.AcknowledgementStore;
import dev.heddle.policy.cabling.CablingStore;
import dev.heddle.policy.drain.DrainStore;
import dev.heddle.policy.groups.GroupStore;
import dev.heddle.policy.job.JobStore;
import dev.heddle.policy.partition.PartitionStore;
import dev.heddle.policy.qos.QosRuleStore;
import dev.heddle.policy.services.ServiceStore;
import dev.heddle.util.change.HeadStore;

/** Where one subnet's state outlives the process. All but {@code history} and {@code local} are written within {@link HeadStore#commit}. */
public record SubnetStores(
        HeadStore head,
        LidStore lids,
        OwnedSettingsStore ownedSettings,
        RouteNotes.Store routeNotes,
        InheritedState.Store inherited,
        GroupStore groups,
        ServiceStore services,
        DrainStore drains,
        QosRuleStore qos,
        AcknowledgementStore acknowledgements,
        PartitionStore partitions,
        CablingStore cabling,
        JobStore jobs,
        HistoryStore history,
        LocalRecord.Store local) {

    /** For a subnet that need not outlive it. */
    public static SubnetStores none() {
        return new SubnetStores(
                HeadStore.inMemory(),
                LidStore.inMemory(),
                OwnedSettingsStore.inMemory(),
                RouteNotes.Store.inMemory(),
                InheritedState.Store.inMemory(),
                GroupStore.inMemory(),
                ServiceStore.inMemory(),
                DrainStore.inMemory(),
                QosRuleStore.inMemory(),
                AcknowledgementStore.inMemory(),
                PartitionStore.inMemory(),
                CablingStore.inMemory(),
                JobStore.inMemory(),
                HistoryStore.inMemory(),
                LocalRecord.Store.inMemory());
    }
}
