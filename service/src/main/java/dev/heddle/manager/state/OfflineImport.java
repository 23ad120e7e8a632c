package dev.heddle.manager.state;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.history.AuditTrail;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.groups.GroupStore;
import dev.heddle.policy.groups.Membership;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.Partitions;
import dev.heddle.policy.qos.QosPolicyWriter;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.policy.qos.StoredQosRules;
import dev.heddle.util.change.Head;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.RefusedException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;

/** Stores another manager's partitions, LIDs and QoS policy while no Heddle manages the subnet. */
public final class OfflineImport {
    private final PolicyReplica replica;
    private final Partitions partitions;

    private OfflineImport(SubnetStores stores) {
        replica = new PolicyReplica(stores.head(), null, Ticker.SYSTEM, InstantSource.system());
        partitions = new Partitions(
                stores.partitions(), replica, new Membership(GroupStore.inMemory(), replica, false).permanent());
    }

    /** @throws RefusedException if the partitions are past a limit */
    public static void check(List<Partition> partitions) {
        new OfflineImport(SubnetStores.none()).partitions.replaceAll(partitions, ChangeOptions.VALIDATE);
    }

    /**
     * @param partitions empty to leave the stored ones
     * @return false, having changed nothing, if that would replace partitions without {@code force}
     */
    public static boolean store(SubnetStores stores, List<Partition> partitions, Map<Guid, Lid> lids, boolean force) {
        OfflineImport target = new OfflineImport(stores);
        target.replica.refresh();
        if (!partitions.isEmpty()) {
            if (!force && !target.partitions.knownPolicy().claimed().isEmpty()) {
                return false;
            }
            LocalRecord last = stores.local().load().orElse(LocalRecord.NONE);
            Head found = stores.head().read();
            if (last.storeId() != found.storeId() || last.revision() > found.revision()) {
                target.replica.writeHints(false, () -> {
                    last.drains().forEach(stores.drains()::save);
                    if (!last.qosPolicy().isEmpty()) {
                        stores.qos().saveIfAbsent(last.qosPolicy());
                    }
                });
            }
            // A record that still said "open" would open the fabric at a first start without the database.
            LocalRecord closed = last.withPolicy(false, last.drains());
            if (last.open()) {
                stores.local().save(closed);
            }
            target.partitions.replaceAll(
                    partitions, new ChangeOptions(false, "", AuditTrail.offline(stores.history(), "heddle import")));
            // Without a record, the loss of this database would pass for a fresh installation.
            stores.local().save(closed.at(stores.head().read()));
        }
        return target.replica.writeHints(false, () -> stores.lids().save(lids));
    }

    /** Whether {@link #storeQosPolicy} would replace a different policy. Ask before anything is stored. */
    public static boolean replacesQosPolicy(SubnetStores stores, QosRules rules) {
        String stored = stores.qos().load();
        return !rules.isEmpty() && !stored.isEmpty() && !stored.equals(QosPolicyWriter.write(rules));
    }

    /**
     * Call it after {@link #store}, which makes the local record that a start without the database takes the policy from.
     *
     * @param rules {@link QosRules#NONE} to leave the stored ones
     */
    public static void storeQosPolicy(SubnetStores stores, QosRules rules) {
        if (rules.isEmpty()) {
            return;
        }
        PolicyReplica replica = new PolicyReplica(stores.head(), null, Ticker.SYSTEM, InstantSource.system());
        String file = new StoredQosRules(stores.qos(), replica, "")
                .replace(rules, new ChangeOptions(false, "", AuditTrail.offline(stores.history(), "heddle import")))
                .text();
        stores.local().load().ifPresent(last -> stores.local().save(last.withQosPolicy(file, last.qosPartitions())));
    }
}
