package dev.heddle.manager.state;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.state.PolicyProblem.Kind;
import dev.heddle.manager.sweep.takeover.OwnedSettings;
import dev.heddle.plan.keys.LastKeys;
import dev.heddle.policy.acknowledgement.Acknowledgements;
import dev.heddle.policy.audit.AuditEntry;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.cabling.CablingPlan;
import dev.heddle.policy.drain.Drains;
import dev.heddle.policy.groups.Membership;
import dev.heddle.policy.job.Jobs;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.Partitions;
import dev.heddle.policy.qos.StoredQosRules;
import dev.heddle.policy.services.ServiceRegistry;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.Resource;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.Transaction;
import dev.heddle.util.text.Counted;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;

/** All that a subnet stores, with the owners that hold it in memory. Any thread may use it. */
public final class PersistentState {
    private final SubnetStores stores;
    private final PolicyReplica replica;
    private final Membership membership;
    private final Partitions partitions;
    private final LastKeys lastKeys = new LastKeys();
    private final Drains drains;
    private final StoredQosRules qos;
    private final Acknowledgements acknowledgements;
    private final ServiceRegistry directory;
    private final CablingPlan cabling;
    private final Jobs jobs;
    private final PolicyStanding standing;
    private final TakeoverState takeover;
    private final StorePoller poller;
    private final boolean hasRunBefore;

    /**
     * The manager whose state it is.
     *
     * @param background runs one task at a time, in order
     * @param threaded false on simulated time, where nothing may block
     * @param wake tells the control loop that there may be work
     */
    public record Owner(
            Guid port,
            boolean observer,
            Ticker ticker,
            InstantSource clock,
            Executor background,
            boolean threaded,
            EventLog events,
            Runnable wake) {}

    public PersistentState(SubnetStores stores, Owner owner, boolean shareSolicitedNodeMlid) {
        this.stores = stores;
        Optional<LocalRecord> lastRun = stores.local().load();
        hasRunBefore = lastRun.isPresent();
        LocalRecord record = lastRun.orElse(LocalRecord.NONE);
        replica =
                new PolicyReplica(stores.head(), owner.observer() ? null : owner.port(), owner.ticker(), owner.clock());
        membership = new Membership(stores.groups(), replica, shareSolicitedNodeMlid);
        partitions = new Partitions(stores.partitions(), replica, membership.permanent());
        drains = new Drains(stores.drains(), replica, record.drains());
        qos = new StoredQosRules(stores.qos(), replica, record.qosPolicy());
        acknowledgements = new Acknowledgements(stores.acknowledgements(), replica, owner.clock());
        directory = new ServiceRegistry(stores.services(), replica, owner.clock());
        cabling = new CablingPlan(stores.cabling(), replica);
        jobs = new Jobs(stores.jobs(), replica, owner.clock());
        standing = new PolicyStanding(
                owner.port(),
                replica,
                partitions,
                lastKeys,
                drains,
                qos,
                stores.local(),
                record,
                owner.ticker(),
                owner.threaded());
        takeover = new TakeoverState(stores, partitions, lastKeys, membership.permanent(), this::pollSoon);
        poller = new StorePoller(owner, replica, standing, takeover, partitions, jobs, this::problems);
        replica.guardBy(standing);
    }

    private void pollSoon() {
        poller.pollSoon();
    }

    public Membership membership() {
        return membership;
    }

    public Partitions partitions() {
        return partitions;
    }

    public LastKeys lastKeys() {
        return lastKeys;
    }

    public Drains drains() {
        return drains;
    }

    public StoredQosRules qos() {
        return qos;
    }

    public Acknowledgements acknowledgements() {
        return acknowledgements;
    }

    public ServiceRegistry directory() {
        return directory;
    }

    public CablingPlan cabling() {
        return cabling;
    }

    public Jobs jobs() {
        return jobs;
    }

    public PolicyStanding standing() {
        return standing;
    }

    public TakeoverState takeover() {
        return takeover;
    }

    public StorePoller poller() {
        return poller;
    }

    /**
     * Takes the port whose LID the fabric had as its master's when this one took over, or the zero GUID for one that is
     * not known. Another manager may have changed the keys that were stored of ports that are now off, and QoS tables.
     */
    public void noteLastMaster(Guid port) {
        if (!standing.noteLastMaster(port)) {
            lastKeys.restore(Map.of());
            OwnedSettings owned = takeover.ownedSettings();
            takeover.own(owned, owned.afterAnotherManager());
        }
    }

    /** As {@link PolicyReplica#isInStep}. A master that was paused must also have learnt whether another has taken over. */
    public boolean isInStep() {
        return replica.isInStep() && (!poller.isActingMaster() || standing.isCurrent() || isFencedOff());
    }

    /** Whether another master has claimed the database from this one. */
    public boolean isFencedOff() {
        return replica.rivalClaim().isPresent();
    }

    /** Whether this manager has run before with the same data directory. */
    public boolean hasRunBefore() {
        return hasRunBefore;
    }

    /** Whether {@link #confirm} would settle anything but kept settings. */
    public boolean awaitsConfirmation() {
        return !replica.objection().isEmpty() || !standing.otherStores().isEmpty();
    }

    /**
     * Declares this database right, and gives up these partitions and settings of another manager. A database that is
     * not the one last seen is only accepted: what it would overwrite is not known until it has been read.
     */
    public void confirm(Set<PKey> disputed, Optional<OwnedSettings> givingUp, ChangeOptions options, AuditEntry entry) {
        var unused = replica.change(Resource.PARTITIONS, Transaction.Basis.REPLACE, attempt -> {
            Transaction transaction = options.auditing(attempt, entry);
            if (!transaction.isBlind()) {
                partitions.confirm(disputed, transaction, () -> givingUp.ifPresent(stores.ownedSettings()::save));
                givingUp.ifPresent(takeover::noteConfirmed);
                return true;
            }
            if (replica.objection().isEmpty()) {
                throw new StoreException(replica.damageOf(Resource.PARTITIONS).orElseThrow());
            }
            InheritedState limit = new InheritedState(
                    standing.keyPolicy().filter(PartitionPolicy::isOpen).isEmpty(), Map.of(), Map.of());
            transaction.commit(() -> stores.inherited().save(InheritedState.NONE, limit));
            return false;
        });
    }

    public List<PolicyProblem> problems() {
        List<PolicyProblem> problems = new ArrayList<>();
        BiConsumer<Kind, String> note = (kind, detail) -> {
            if (!detail.isEmpty()) {
                problems.add(new PolicyProblem(kind, detail));
            }
        };
        note.accept(Kind.STORE_UNAVAILABLE, replica.failure());
        note.accept(Kind.STORE_UNAVAILABLE, standing.recordFailure());
        note.accept(Kind.STORE_REPLACED, replica.objection());
        for (Resource resource : Resource.values()) {
            replica.damageOf(resource)
                    .ifPresent(damage -> note.accept(
                            Kind.POLICY_DAMAGED, "the " + resource.plural() + " cannot be read: " + damage));
        }
        if (poller.isActingMaster() && standing.keyPolicy().isEmpty()) {
            note.accept(Kind.POLICY_IN_DOUBT, "keys in place stay and none is granted, since " + standing.doubt());
        }
        standing.otherStores()
                .forEach(
                        peer -> note.accept(
                                Kind.STORE_NOT_SHARED,
                                "manager " + peer
                                        + " has another database, so neither knows the other's changes; give both one database-url"));
        List<Gid> unplaced = membership.permanent().unplaced();
        if (!unplaced.isEmpty()) {
            note.accept(
                    Kind.NO_MLID,
                    "the switches have no multicast LID left for " + Counted.of(unplaced.size(), "group")
                            + " of partitions, such as " + unplaced.get(0));
        }
        return problems;
    }
}
