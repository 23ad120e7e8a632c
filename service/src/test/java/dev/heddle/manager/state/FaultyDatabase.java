package dev.heddle.manager.state;

import com.google.common.reflect.Reflection;
import dev.heddle.ib.Guid;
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
import dev.heddle.util.change.Head;
import dev.heddle.util.change.HeadStore;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.UnknownOutcomeException;
import java.lang.reflect.InvocationTargetException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Stores that managers share, behind connections that can fail. Each manager has a local record of its own. */
public final class FaultyDatabase {
    private final Map<Object, LocalRecord.Store> records = new HashMap<>();
    private final Set<Object> cutOff = new HashSet<>();
    private SubnetStores stores;
    private boolean stalling;
    private Runnable stalled;

    /** The writes of a commit that is about to stall. They are the server's by then, whatever becomes of the client. */
    private List<Callable<Object>> deferred;

    public boolean away;

    /** Runs before each commit is sent, as the last moment at which its manager can be paused. */
    public Runnable beforeCommit = () -> {};

    public FaultyDatabase() {
        this(SubnetStores.none());
    }

    public FaultyDatabase(SubnetStores stores) {
        this.stores = stores;
    }

    /** What lies behind the connections, for a look from outside. */
    public SubnetStores contents() {
        return stores;
    }

    /** Puts another database behind all connections, as a restore or a lost disk does. */
    public void replaceBy(SubnetStores other) {
        stores = other;
    }

    /** Whether this manager has ever read a database. */
    public boolean isKnownTo(Object manager) {
        return records.containsKey(manager) && records.get(manager).load().isPresent();
    }

    /** Only this manager loses its way to the database. */
    public void cutOff(Object manager, boolean cut) {
        if (cut) {
            cutOff.add(manager);
        } else {
            cutOff.remove(manager);
        }
    }

    /** The next commit gets no answer and keeps the head locked, as PostgreSQL does while it waits for a replica. */
    public void stall() {
        stalling = true;
    }

    /** Returns whether a commit had stalled. */
    public boolean endStall(boolean commits) {
        Runnable waiting = stalled;
        stalling = false;
        stalled = null;
        if (waiting != null && commits) {
            waiting.run();
        }
        return waiting != null;
    }

    public SubnetStores storesOf(Object manager) {
        return storesOf(manager, () -> true);
    }

    /** @param alive false once the process has crashed, which then reaches neither the database nor its disk */
    public SubnetStores storesOf(Object manager, BooleanSupplier alive) {
        BooleanSupplier connected = () -> !away && !cutOff.contains(manager) && alive.getAsBoolean();
        LocalRecord.Store record = records.computeIfAbsent(manager, key -> LocalRecord.Store.inMemory());
        return new SubnetStores(
                guard(HeadStore.class, all -> new StallingHead(all.head()), connected),
                guard(LidStore.class, SubnetStores::lids, connected),
                guard(OwnedSettingsStore.class, SubnetStores::ownedSettings, connected),
                guard(RouteNotes.Store.class, SubnetStores::routeNotes, connected),
                guard(InheritedState.Store.class, SubnetStores::inherited, connected),
                guard(GroupStore.class, SubnetStores::groups, connected),
                guard(ServiceStore.class, SubnetStores::services, connected),
                guard(DrainStore.class, SubnetStores::drains, connected),
                guard(QosRuleStore.class, SubnetStores::qos, connected),
                guard(AcknowledgementStore.class, SubnetStores::acknowledgements, connected),
                guard(PartitionStore.class, SubnetStores::partitions, connected),
                guard(CablingStore.class, SubnetStores::cabling, connected),
                guard(JobStore.class, SubnetStores::jobs, connected),
                guard(HistoryStore.class, SubnetStores::history, connected),
                guard(LocalRecord.Store.class, all -> record, alive));
    }

    private <S> S guard(Class<S> type, Function<SubnetStores, S> part, BooleanSupplier reachable) {
        return Reflection.newProxy(type, (proxy, method, arguments) -> {
            S store = part.apply(stores);
            Callable<Object> call = () -> method.invoke(store, arguments);
            if (!reachable.getAsBoolean()) {
                throw new StoreException("the database is away");
            }
            if (deferred != null) {
                deferred.add(call);
                return null;
            }
            try {
                return call.call();
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }

    private final class StallingHead implements HeadStore {
        private final HeadStore head;

        StallingHead(HeadStore head) {
            this.head = head;
        }

        @Override
        public Head read() {
            return head.read();
        }

        @Override
        public void register(Guid manager, Instant now, Instant oldest) {
            head.register(manager, now, oldest);
        }

        @Override
        public void commit(Head from, Head to, Runnable writes) {
            beforeCommit.run();
            if (stalled != null) {
                throw new StoreException("the head is locked");
            }
            if (!stalling) {
                head.commit(from, to, writes);
                return;
            }
            head.commit(from, from, () -> {});
            List<Callable<Object>> calls = new ArrayList<>();
            deferred = calls;
            try {
                writes.run();
            } finally {
                deferred = null;
            }
            stalled = () -> head.commit(from, to, () -> calls.forEach(FaultyDatabase::replay));
            throw new UnknownOutcomeException("the database did not answer", new TimeoutException());
        }
    }

    private static void replay(Callable<Object> write) {
        try {
            write.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
