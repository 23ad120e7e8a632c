package dev.heddle.manager.state;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.ImmutableMap;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.manager.sweep.takeover.OwnedSettings;
import dev.heddle.model.lid.LidMap;
import dev.heddle.plan.keys.LastKeys;
import dev.heddle.plan.routing.repair.RouteNotes;
import dev.heddle.policy.groups.PermanentGroups;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.Partitions;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.Resource;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one master leaves to the next: LIDs, notes on its routes, the settings that it owns, and what it keeps of another
 * manager. Sweeps change it in memory, under its monitor, and it is written behind them.
 */
public final class TakeoverState {

    /** What a master was left by the one before, and replaces with its own. */
    public record Checkpoint(OwnedSettings ownedSettings, RouteNotes notes, int confirmations) {}

    private final SubnetStores stores;
    private final Partitions partitions;
    private final LastKeys lastKeys;
    private final PermanentGroups groups;
    private final Runnable onChange;
    private final BiMap<Guid, Lid> lids = HashBiMap.create();
    private final BiMap<Guid, Lid> unwrittenLids = HashBiMap.create();
    private @Nullable Map<Guid, Lid> frozenLids;
    private boolean loaded;
    private OwnedSettings owned = OwnedSettings.NONE;
    private OwnedSettings storedOwned = OwnedSettings.NONE;
    private int confirmations;
    private RouteNotes notes = RouteNotes.NONE;
    private @Nullable Supplier<RouteNotes> unwrittenNotes;
    private InheritedState storedInheritance = InheritedState.NONE;

    TakeoverState(
            SubnetStores stores, Partitions partitions, LastKeys lastKeys, PermanentGroups groups, Runnable onChange) {
        this.stores = stores;
        this.partitions = partitions;
        this.lastKeys = lastKeys;
        this.groups = groups;
        this.onChange = onChange;
    }

    /** Whether the store has been read since this manager was last elected. */
    public synchronized boolean isLoaded() {
        return loaded;
    }

    synchronized void noteElected() {
        loaded = false;
    }

    /** What waits to be written would overwrite the work of the next master. */
    synchronized void noteDeposed() {
        unwrittenLids.clear();
        unwrittenNotes = null;
    }

    void load() {
        Map<Guid, Lid> storedLids = stores.lids().load();
        OwnedSettings latestOwned = stores.ownedSettings().load();
        RouteNotes latestNotes = stores.routeNotes().load();
        InheritedState inherited = stores.inherited().load();
        lastKeys.restore(inherited.tables());
        if (inherited.limitsDefault()) {
            lastKeys.limitDefault();
        }
        groups.inherit(inherited.groups());
        synchronized (this) {
            frozenLids = null;
            lids.clear();
            storedLids.forEach(lids::forcePut);
            unwrittenLids.forEach(lids::forcePut);
            owned = latestOwned;
            storedOwned = latestOwned;
            notes = latestNotes;
            storedInheritance = inherited;
            loaded = true;
        }
    }

    public synchronized Map<Guid, Lid> lids() {
        if (frozenLids == null) {
            frozenLids = ImmutableMap.copyOf(lids);
        }
        return frozenLids;
    }

    public synchronized Optional<Guid> ownerOf(Lid lid) {
        return Optional.ofNullable(lids.inverse().get(lid));
    }

    /** A crash before they are written loses little: ports hold on to their LIDs, and the next master keeps those. */
    public void remember(LidMap assigned) {
        synchronized (this) {
            assigned.ranges().forEach((port, range) -> {
                if (!range.base().equals(lids.forcePut(port, range.base()))) {
                    unwrittenLids.forcePut(port, range.base());
                    frozenLids = null;
                }
            });
        }
        onChange.run();
    }

    public synchronized OwnedSettings ownedSettings() {
        return owned;
    }

    /** Does nothing if the owned settings have changed since {@code seen}, as by an operator's confirmation during a sweep. */
    public void own(OwnedSettings seen, OwnedSettings latest) {
        synchronized (this) {
            if (!loaded || !owned.equals(seen) || owned.equals(latest)) {
                return;
            }
            owned = latest;
        }
        onChange.run();
    }

    /** Takes the owned settings that an operator's change has just stored. */
    synchronized void noteConfirmed(OwnedSettings confirmed) {
        owned = confirmed;
        storedOwned = confirmed;
        confirmations++;
    }

    public synchronized RouteNotes routeNotes() {
        return notes;
    }

    /** Only the latest routes wait to be noted. Notes that are lost make the next master search for what they held. */
    public void note(Supplier<RouteNotes> latest) {
        synchronized (this) {
            unwrittenNotes = latest;
        }
        onChange.run();
    }

    public synchronized Checkpoint checkpoint() {
        return new Checkpoint(owned, notes, confirmations);
    }

    /** An operator's confirmation since then stands. */
    public void restore(Checkpoint earlier) {
        synchronized (this) {
            owned = earlier.confirmations() == confirmations ? earlier.ownedSettings() : owned;
            unwrittenNotes = earlier::notes;
        }
        onChange.run();
    }

    /** Writes what waits. Call it in the store's thread alone. */
    void flush(PolicyReplica replica, boolean asMaster) {
        if (asMaster) {
            flushOwn(replica);
        }
        flushInheritance(replica, asMaster);
    }

    private void flushOwn(PolicyReplica replica) {
        Map<Guid, Lid> newLids;
        Supplier<RouteNotes> due;
        synchronized (this) {
            newLids = Map.copyOf(unwrittenLids);
            due = unwrittenNotes;
        }
        RouteNotes latest = due == null ? routeNotes() : due.get();
        boolean notesDiffer = !latest.equals(routeNotes());
        boolean waits = !newLids.isEmpty() || notesDiffer || unwrittenOwned().isPresent();
        AtomicReference<@Nullable OwnedSettings> written = new AtomicReference<>();
        boolean done = !waits
                || replica.writeHints(true, () -> {
                    stores.lids().save(newLids);
                    if (notesDiffer) {
                        stores.routeNotes().save(latest);
                    }
                    // The owned settings are taken in the replica's turn, so that no confirmation is overwritten by
                    // older ones.
                    unwrittenOwned().ifPresent(now -> {
                        stores.ownedSettings().save(now);
                        written.set(now);
                    });
                });
        if (done) {
            synchronized (this) {
                newLids.forEach(unwrittenLids::remove);
                notes = latest;
                unwrittenNotes = Objects.equals(unwrittenNotes, due) ? null : unwrittenNotes;
                storedOwned = Objects.requireNonNullElse(written.get(), storedOwned);
            }
        }
    }

    private synchronized Optional<OwnedSettings> unwrittenOwned() {
        return Optional.of(owned).filter(now -> !now.equals(storedOwned));
    }

    /**
     * A standby stores what only restricts, as a power cut may make it the next master. Tables that it saw may be out of
     * date by then, so only a master stores those.
     */
    private void flushInheritance(PolicyReplica replica, boolean asMaster) {
        if (replica.damageOf(Resource.PARTITIONS).isPresent()) {
            return;
        }
        PartitionPolicy policy = partitions.policy();

        InheritedState before = storedInheritance();
        InheritedState now = new InheritedState(
                before.limitsDefault() || lastKeys.limitsDefault(policy),
                asMaster ? lastKeys.inheritedTables(policy) : before.tables(),
                groups.inherited());
        if (now.equals(before)
                || replica.writeHints(asMaster, () -> stores.inherited().save(before, now))) {
            synchronized (this) {
                storedInheritance = now;
            }
        }
    }

    private synchronized InheritedState storedInheritance() {
        return storedInheritance;
    }
}
