package dev.heddle.manager.sa;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.aliases.AliasRegistry;
import dev.heddle.policy.groups.Membership;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.services.ServiceRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The subnet that an SA serves.
 *
 * @param master while this is false, the SA stays silent
 * @param early what a new master knows of the fabric until it has published a plan
 * @param sweeping whether a sweep is under way
 * @param configurations changes whenever the QoS tables in ports may have
 * @param newKeys the P_Keys that a sweep is giving to ports, until a snapshot tells how that went
 * @param partitions for the SL and the limits of each partition's paths
 * @param hasSeenPartitions false while the GUIDs that partitions list have yet to be read
 * @param managers this manager and the others that it knows of
 * @param isHardware whether a node or port has a GUID as its own, or had it when it was last seen
 */
public record SaContext(
        BooleanSupplier master,
        Supplier<Snapshot> snapshots,
        Supplier<Optional<Snapshot>> early,
        BooleanSupplier sweeping,
        LongSupplier configurations,
        Supplier<Map<PortId, List<PKey>>> newKeys,
        Supplier<PartitionPolicy> partitions,
        BooleanSupplier hasSeenPartitions,
        Supplier<List<SmInfo>> managers,
        Membership membership,
        ServiceRegistry directory,
        AliasRegistry aliases,
        Predicate<Guid> isHardware,
        Supplier<SaSettings> settings,
        EventLog events,
        SaKey saKey) {}
