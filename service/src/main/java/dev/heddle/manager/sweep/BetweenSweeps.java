package dev.heddle.manager.sweep;

import dev.heddle.manager.sweep.schedule.Batching;
import dev.heddle.manager.sweep.smp.SilentAgents;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.routing.repair.RouteMemory;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The work that the sweep's thread does while no sweep is due. */
public final class BetweenSweeps {
    private static final Logger LOG = System.getLogger(BetweenSweeps.class.getName());

    private final SweepContext context;
    private final Publisher publisher;
    private final Elector elector;
    private final SilentAgents silent;
    private final CurrentTerm current;
    private @Nullable RouteMemory prepared;

    BetweenSweeps(
            SweepContext context, Publisher publisher, Elector elector, SilentAgents silent, CurrentTerm current) {
        this.context = context;
        this.publisher = publisher;
        this.elector = elector;
        this.silent = silent;
        this.current = current;
    }

    /** Whether {@link #confirmTables} has work. */
    public boolean hasTablesToConfirm() {
        return trustedMaster().filter(master -> master.unconfirmed().hasSlice()).isPresent();
    }

    /**
     * Reads a slice of the tables that a new master has from its survey. If a sweep must follow, as after the last slice, it
     * returns the ports that the sweep must look at.
     */
    public Optional<Set<PortId>> confirmTables() {
        SweepRun run = newRun();
        MasterSweep master = current.masterIn(run);
        if (master == null) {
            return Optional.empty();
        }
        try {
            Set<PortId> unanswered = master.unconfirmed().confirmSlice(run);
            return Optional.of(unanswered)
                    .filter(ports -> !ports.isEmpty() || !master.unconfirmed().hasSlice());
        } catch (RuntimeException | VirtualMachineError e) {
            current.distrustSnapshot();
            logFailure("The switches' tables were not confirmed", e);
            return Optional.of(Set.of());
        }
    }

    /** Rewrites the trees of the groups that have changed. Returns the ports that a sweep must then look at. */
    public Set<PortId> updateMulticast() {
        SweepRun run = newRun();
        MasterSweep master = current.masterIn(run);
        if (master == null || !current.snapshotIsTrue()) {
            return Set.of();
        }
        run.allowWrites(true);
        try {
            master.updateMulticast(run);
            return run.unfinished();
        } catch (RuntimeException | VirtualMachineError e) {
            current.distrustSnapshot();
            logFailure("Multicast trees were not updated", e);
            return Set.of(run.mirror().local());
        }
    }

    /** Reads and writes some of the GUIDInfo tables that are due. Returns false if a sweep must come first. */
    public boolean serveAliases() {
        SweepRun run = newRun();
        MasterSweep master = current.masterIn(run);
        run.allowWrites(true);
        try {
            if (master != null) {
                master.aliases().serve(run);
            }
            return true;
        } catch (RuntimeException | VirtualMachineError e) {
            current.distrustSnapshot();
            logFailure("Alias GUIDs were not written", e);
            return false;
        }
    }

    public long nanosUntilAliasesAreDue() {
        return trustedMaster().isPresent() ? context.aliases().nanosUntilDue() : Batching.NEVER;
    }

    /** Spends idle time on what would delay the next repair, which does it itself if this fails. */
    public void prepareForRepair() {
        elector.noteClaimants(publisher.snapshot().fabric());
        RouteMemory memory =
                publisher.snapshot().plan().map(plan -> plan.routes().memory()).orElse(null);
        if (memory == null || memory.equals(prepared)) {
            return;
        }
        prepared = memory;
        try {
            context.planning().execute(memory::prepareForRepair);
        } catch (RuntimeException | VirtualMachineError e) {
            logFailure("The next repair was not prepared", e);
        }
    }

    private static void logFailure(String message, Throwable cause) {
        LOG.log(cause instanceof CancellationException ? Level.DEBUG : Level.ERROR, message, cause);
    }

    /** The time until the plan needs an update although the fabric has not changed. */
    public long nanosUntilUpdate() {
        return trustedMaster()
                .map(master -> Math.min(
                        master.holds().nanosUntilUpdate(), master.policies().nanosUntilOutdated()))
                .orElse(Batching.NEVER);
    }

    private Optional<MasterSweep> trustedMaster() {
        return current.master().filter(master -> current.snapshotIsTrue());
    }

    private SweepRun newRun() {
        return new SweepRun(context, publisher.snapshot().fabric(), silent);
    }
}
