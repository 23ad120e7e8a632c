package dev.heddle.manager.state;

import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.election.StoreTag;
import dev.heddle.plan.keys.LastKeys;
import dev.heddle.policy.drain.Drains;
import dev.heddle.policy.partition.PartitionFileWriter;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.Partitions;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.policy.qos.StoredQosRules;
import dev.heddle.util.change.Head;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.ReplicaGuard;
import dev.heddle.util.change.Resource;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.Transaction;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether this manager knows the current policy. Any thread may ask. The record changes only in the replica's
 * turn or under this object's monitor, which the port's thread never takes.
 */
public final class PolicyStanding implements ReplicaGuard {
    private static final String WAY_OUT = "import the partitions, or declare this database right with heddle confirm";

    private final PolicyReplica replica;
    private final Partitions partitions;
    private final LastKeys lastKeys;
    private final Drains drains;
    private final StoredQosRules qos;
    private final LocalRecord.Store records;
    private final Lease lease;
    private final Peers peers;
    private final Guid self;
    private final boolean mayBlock;
    private volatile LocalRecord record;
    private volatile String recordFailure = "";
    private volatile boolean master;
    private volatile @Nullable Guid lastMaster;
    private volatile long digest;
    private boolean openOnDisk;

    /** The revision of the partitions that an older copy lacks, or 0. Later changes to that copy do not bring it back. */
    private long missing;

    /** @param mayBlock false on simulated time, where a change that would have to wait is refused */
    PolicyStanding(
            Guid self,
            PolicyReplica replica,
            Partitions partitions,
            LastKeys lastKeys,
            Drains drains,
            StoredQosRules qos,
            LocalRecord.Store records,
            LocalRecord record,
            Ticker ticker,
            boolean mayBlock) {
        this.self = self;
        this.replica = replica;
        this.partitions = partitions;
        this.lastKeys = lastKeys;
        this.drains = drains;
        this.qos = qos;
        this.records = records;
        this.record = record;
        this.mayBlock = mayBlock;
        openOnDisk = record.open();
        lease = new Lease(ticker);
        peers = new Peers(self, ticker, record);
    }

    /** The policy by which keys may be granted now; nothing while it is in doubt. */
    public Optional<PartitionPolicy> keyPolicy() {
        if (doubt().isEmpty()) {
            return Optional.of(partitions.policy());
        }
        LocalRecord last = record;
        return last.open() && peers.allSayOpen(last) ? Optional.of(PartitionPolicy.INITIAL) : Optional.empty();
    }

    /** False from a start until the partitions have been read, unless there are known to be none. */
    public boolean hasSeenPartitions() {
        return !partitions.policy().equals(PartitionPolicy.INITIAL)
                || keyPolicy().isPresent();
    }

    /** The rules with the P_Keys of the partitions that they name, which until those are read are the record's. */
    public QosRules withPartitionKeys(QosRules rules) {
        return rules.withKeysOf(hasSeenPartitions() ? rules.namedIn(partitions.policy()) : record.qosPartitions());
    }

    /** Why the partitions in memory may not be the current ones; empty if they are. */
    String doubt() {
        if (replica.isUnsettled(Resource.PARTITIONS)) {
            return "the outcome of the last change is not known";
        }
        if (!lease.isValid()) {
            return replica.rivalClaim().isPresent()
                            && replica.failure().isEmpty()
                            && replica.objection().isEmpty()
                    ? "another manager has taken charge of the database"
                    : "the database has not confirmed the partitions";
        }
        return replica.damageOf(Resource.PARTITIONS).isPresent() ? "the stored partitions are damaged" : rivalPolicy();
    }

    /** Why another Heddle's database may be the one that counts; empty if none is. */
    private String rivalPolicy() {
        LocalRecord own = record;
        for (Map.Entry<Guid, StoreTag> peer : peers.otherStores(own).entrySet()) {
            StoreTag tag = peer.getValue();
            if (tag.partitionsRevision() > own.partitionsRevision() && (digest == 0 || tag.digest() != digest)) {
                return "manager " + peer.getKey() + " has newer partitions in a database of its own; " + WAY_OUT;
            }
        }
        return peers.awaited(own).stream()
                .filter(peer -> master && !own.open())
                .map(peer -> "manager " + peer + " has a database of its own, which it may have changed; start it, "
                        + WAY_OUT)
                .findFirst()
                .orElse("");
    }

    /** Whether the drains in memory are all that there are. */
    public boolean knowsDrains() {
        Guid predecessor = lastMaster;
        StoreTag theirs = predecessor == null ? null : peers.otherStores(record).get(predecessor);
        return lease.isValid()
                && !replica.isUnsettled(Resource.DRAINS)
                && replica.damageOf(Resource.DRAINS).isEmpty()
                && (theirs == null || !theirs.drained());
    }

    /** Whether the jobs in memory are all that there are. */
    public boolean knowsJobs() {
        return lease.isValid() && replica.damageOf(Resource.JOBS).isEmpty();
    }

    public StoreTag tag() {
        LocalRecord own = record;
        return new StoreTag(
                own.storeId(),
                own.partitionsRevision(),
                digest,
                own.open(),
                !own.drains().isEmpty());
    }

    public void heard(Guid manager, SmState state, StoreTag tag) {
        peers.heard(manager, state, tag);
    }

    void noteRole(boolean isMaster) {
        master = isMaster;
    }

    /** Returns whether that manager has this database. */
    boolean noteLastMaster(Guid port) {
        lastMaster = port;
        if (port.equals(self)) {
            peers.noteUndisturbed();
        }
        return sharesStoreWith(port);
    }

    /** True of this manager's own port too. */
    public boolean sharesStoreWith(Guid port) {
        return port.equals(self) || peers.sharing(record).contains(port);
    }

    /** Keeps the lease while the database is away, for as long as nobody else can have been master. */
    void tick() {
        peers.allStandingBy(record).ifPresent(lease::extend);
    }

    Set<Guid> otherStores() {
        return peers.otherStores(record).keySet();
    }

    String recordFailure() {
        return recordFailure;
    }

    /** Also while the database is away: peers and the fabric have things to tell then too. */
    synchronized void saveRecord() {
        LocalRecord own = record;
        if (own.storeId() == 0) {
            return;
        }
        own = own.withPolicy(own.open() && !inheritsLimit(), own.drains())
                .withOtherStores(peers.otherStores(own), master ? peers.awaited(own) : own.awaited());
        record = own;
        try {
            records.save(own);
            openOnDisk = own.open();
            recordFailure = "";
        } catch (StoreException e) {
            recordFailure = e.getMessage();
        }
    }

    private boolean inheritsLimit() {
        return lastKeys.limitsDefault(partitions.policy());
    }

    @Override
    public String objectionTo(Head head, long askedAt) {
        LocalRecord own = record;
        long seenByPeer = peers.revisionSeenIn(head.storeId(), askedAt);
        boolean nothingToLose = own.storeId() == 0
                ? head.revision(Resource.PARTITIONS) >= seenByPeer && missing == 0
                : own.open() && own.drains().isEmpty() && own.qosPolicy().isEmpty() && peers.allSayOpen(own);
        if (nothingToLose || head.confirmed() > Math.max(own.revision(), Math.max(seenByPeer, missing))) {
            missing = 0;
            return "";
        }
        if (own.storeId() != 0 && head.storeId() != own.storeId()) {
            return "the database is not the one in which this manager's policy was stored; restore that, " + WAY_OUT;
        }
        long needed = Math.max(own.partitionsRevision(), seenByPeer);
        long held = head.revision(Resource.PARTITIONS);
        if (held < needed) {
            missing = Math.max(missing, needed);
        } else if (held == missing) {
            missing = 0;
        }
        return missing != 0 || head.revision() < own.revision()
                ? "the database is an older copy, without the last changes; restore a newer one, " + WAY_OUT
                : "";
    }

    @Override
    public long highestRevision() {
        return Math.max(record.revision(), peers.highestRevision());
    }

    @Override
    public void storeWhatIsHeld() {
        drains.storeAll();
        qos.storeIfAbsent();
    }

    @Override
    public boolean isCurrent() {
        return lease.isValid();
    }

    @Override
    public void requireAuthority(Resource resource) {
        String rival = resource == Resource.PARTITIONS ? rivalPolicy() : "";
        if (!rival.isEmpty()) {
            throw new StoreException(rival);
        }
    }

    @Override
    public void awaitChange(Resource resource) {
        if (mayBlock && resource == Resource.PARTITIONS) {
            Uninterruptibles.sleepUninterruptibly(lease.untilExclusive().toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    /** A record that still said "open" after the change would open the fabric at the next power cut. */
    @Override
    public synchronized void beforeCommit(Resource resource) {
        if (resource != Resource.PARTITIONS) {
            return;
        }
        if (!lease.untilExclusive().isZero()) {
            throw new StoreException("the last master may still be granting keys: try again in a few seconds");
        }
        record = record.withPolicy(false, record.drains());
        if (openOnDisk) {
            records.save(record);
            openOnDisk = false;
        }
    }

    @Override
    public synchronized void afterCommit(Head head, Transaction.Basis basis) {
        if (basis != Transaction.Basis.EDIT) {
            peers.forgetOtherStores(record);
        }
        if (head.storeId() == record.storeId() && head.revision() > record.revision()) {
            digest = head.revision(Resource.PARTITIONS) == record.partitionsRevision() ? digest : 0;
            record = record.at(head);
        }
    }

    @Override
    public void afterClaim(Head head) {
        lease.revoke();
        if (!peers.sharing(record.at(head)).isEmpty()) {
            lease.outwaitOthers();
        }
    }

    @Override
    public synchronized void afterSync(Head head, boolean holdsEpoch, long askedAt) {
        PartitionPolicy policy = partitions.policy();
        boolean readable = replica.damageOf(Resource.PARTITIONS).isEmpty();
        LocalRecord own = record.at(head);
        if (own.partitionsRevision() != record.partitionsRevision()) {
            digest = 0;
        }
        if (digest == 0 && readable && !peers.otherStores(own).isEmpty()) {
            digest = Hashing.farmHashFingerprint64()
                    .hashUnencodedChars(PartitionFileWriter.write(policy))
                    .asLong();
        }
        StoredQosRules.Version rules = qos.lastRead();
        record = own.withPolicy(readable && policy.isOpen() && !inheritsLimit(), drains.all())
                .withQosPolicy(rules.text(), readable ? rules.rules().namedIn(policy) : own.qosPartitions());
        if (holdsEpoch) {
            lease.renew(askedAt);
        } else {
            lease.revoke();
        }
    }
}
