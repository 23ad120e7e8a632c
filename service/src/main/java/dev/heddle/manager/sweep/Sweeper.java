package dev.heddle.manager.sweep;

import dev.heddle.ib.PKey;
import dev.heddle.manager.election.Manager;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.discover.Discovery;
import dev.heddle.manager.sweep.discover.DiscoveryDepth;
import dev.heddle.manager.sweep.discover.DiscoveryScope;
import dev.heddle.manager.sweep.discover.LocalPortException;
import dev.heddle.manager.sweep.discover.TableReader;
import dev.heddle.manager.sweep.schedule.Batching;
import dev.heddle.manager.sweep.schedule.Changes;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepOrder;
import dev.heddle.manager.sweep.schedule.SweepPhase;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.manager.sweep.smp.SilentAgents;
import dev.heddle.manager.sweep.takeover.OwnedSettings;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.repair.RouteMemory;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a subnet's sweeps, one at a time. It alone writes to the fabric. */
public final class Sweeper {
    private static final Logger LOG = System.getLogger(Sweeper.class.getName());
    private static final int MAX_REIGNS_PUT_OFF = 2;

    /**
     * How a sweep ended.
     *
     * @param term the number of the election's term in which it last acted
     * @param again whether another sweep must follow soon
     * @param suspects where that one should look
     */
    public record Result(SweepReport report, long term, boolean again, Set<PortId> suspects) {}

    private final SweepContext context;
    private final Publisher publisher;
    private final Elector elector;
    private final ReadOnlySweep readOnly;
    private final SweepEvents sweepEvents;
    private final SpotChecks spotChecks = new SpotChecks();
    private final SilentAgents silent = new SilentAgents();

    private volatile @Nullable MasterSweep reign;
    private int reignsPutOff;
    private @Nullable RouteMemory prepared;

    /** False after a sweep that was cut short, of whose writes the snapshot knows nothing. */
    private boolean snapshotIsTrue;

    public Sweeper(SweepContext context) {
        this.context = context;
        publisher = new Publisher(context.clock(), context.settings().nodeNames());
        elector = new Elector(context);
        readOnly = new ReadOnlySweep(context, publisher);
        sweepEvents = new SweepEvents(context.events());
    }

    public Snapshot snapshot() {
        return publisher.snapshot();
    }

    /** By end port, the P_Keys that a sweep is writing and that the snapshot does not show yet. */
    public Map<PortId, List<PKey>> newKeys() {
        return publisher.newKeys();
    }

    /** Reads the groups of a master that will hand over. It must be called before the port shows IsSM. */
    public void surveyBeforeHandover() {
        HandoverSurvey.run(context);
    }

    /** The listener is called on the sweep's thread, and must not block. */
    public void onSnapshot(Consumer<Snapshot> listener) {
        publisher.listen(listener);
    }

    /** The other managers, as they last answered. */
    public List<Manager> managers() {
        return elector.managers();
    }

    public Result sweep(SweepOrder order) {
        Sweep sweep = order.sweep();
        Snapshot before = snapshot();
        SweepRun run = new SweepRun(context, before.fabric(), silent);
        sweep.start(context.clock().instant());
        sweepEvents.begin(sweep.report());
        boolean complete = false;
        String failure = "";
        try {
            complete = visit(run, order) && run.unfinished().isEmpty();
            snapshotIsTrue = true;
            silent.learnFrom(run.session().failures());
        } catch (RuntimeException | VirtualMachineError e) {
            // One failure may be chance. A second means that the adapter is gone, and that others see no master here.
            if (e instanceof LocalPortException && !snapshotIsTrue) {
                reign = null;
                readOnly.standAlone(run, snapshot().fabric(), "its own port cannot be read");
            }
            snapshotIsTrue = false;
            failure = sweepEvents.fail(sweep, e);
        }
        sweep.record(run.session().gets(), run.session().sets(), run.problems());
        SweepReport.State state = !failure.isEmpty()
                ? SweepReport.State.FAILED
                : complete ? SweepReport.State.SUCCEEDED : SweepReport.State.INCOMPLETE;
        SweepReport report = sweep.end(state, failure);
        sweepEvents.end(report, before, snapshot());
        context.stored().lastKeys().note(snapshot().fabric());
        return new Result(report, run.term().number(), !complete, run.unfinished());
    }

    /** Returns false if the fabric must be visited again, although nothing failed. */
    private boolean visit(SweepRun run, SweepOrder order) {
        Sweep sweep = order.sweep();
        Mirror mirror = run.mirror();
        MasterSweep ruling = rulingIn(run);
        boolean thorough = ruling == null || !snapshotIsTrue || order.includes(SweepKind.HEAVY);
        if (thorough && !order.includes(SweepKind.HEAVY)) {
            sweep.addCause(SweepKind.HEAVY, "the fabric is not known for certain");
        }

        sweep.enter(SweepPhase.DISCOVER);
        run.allowWrites(ruling != null);
        PortCommands.carryOut(run, order.commands());
        DiscoveryScope scope = thorough ? DiscoveryScope.EVERYTHING : scopeOf(order);
        Set<Link> interrupted = new Discovery(run.session(), mirror, ruling != null).run(scope);
        Fabric found = mirror.freeze();
        boolean unchanged = found.equals(snapshot().fabric());
        Topology topology = unchanged ? snapshot().topology() : publisher.topologyOf(found);
        Changes changes = unchanged ? Changes.NONE : Changes.between(snapshot().topology(), topology, interrupted);
        sweep.record(changes);
        if (!mirror.port(mirror.local()).isUp()) {
            run.note(new Problem(
                    Problem.Kind.LOCAL_PORT_DOWN,
                    mirror.local(),
                    "the manager's own port is down; check its cable and the switch"));
            reign = null;
            readOnly.standAlone(run, found, "its own port is down");
            return false;
        }

        if (!thorough && !unchanged && SpotChecks.showRival(snapshot().fabric(), found)) {
            context.election()
                    .leadAnew(run.term(), "another manager has written to the fabric, which must be read again");
            return false;
        }

        sweep.enter(SweepPhase.ELECT);
        boolean undisputed = scope.everywhere() == null && elector.knowsAllManagers(mirror, order.suspects());
        Elector.Outcome outcome = undisputed ? Elector.Outcome.WRITE : elector.hold(run);
        run.allowWrites(outcome == Elector.Outcome.WRITE);
        if (outcome != Elector.Outcome.WRITE) {
            reign = null;
            context.stored().poller().refreshTakeoverState();
            readOnly.observe(run, sweep, managers(), outcome == Elector.Outcome.READ);
            return outcome == Elector.Outcome.READ;
        }
        if (!undisputed) {
            context.stored().poller().noteUndisputed(topology.endPorts().size());
        }
        boolean idle = unchanged
                && !thorough
                && snapshot().assessment().up()
                && !order.includes(SweepKind.UPDATE)
                && !order.includes(SweepKind.REROUTE);
        if (idle) {
            return true;
        }
        if (ruling != null && ruling.strategist().plannedForAFragmentOf(found)) {
            ruling.strategist().yieldFragment(topology);
            context.election().leadAnew(run.term(), "it has met a larger fabric that is running, and takes that over");
            return false;
        }
        readTables(run, sweep, ruling == null, thorough);
        if (ruling == null && putsOffReign(mirror)) {
            return false;
        }
        MasterSweep master = ruling == null ? beginReign(run) : ruling;
        master.holds().noteInterruptions(interrupted);
        sweep.record(master.configure(run, order, topology, changes));
        return true;
    }

    private DiscoveryScope scopeOf(SweepOrder order) {
        return order.includes(SweepKind.LIGHT) || order.includes(SweepKind.REROUTE)
                ? new DiscoveryScope(
                        DiscoveryDepth.SWITCH_INFO, spotChecks.addTo(order.suspects(), snapshot(), managers()))
                : new DiscoveryScope(null, order.suspects());
    }

    private void readTables(SweepRun run, Sweep sweep, boolean asNewMaster, boolean thorough) {
        if (asNewMaster) {
            elector.acknowledgeHandover(run.term());
            context.stored().poller().noteElected(run.term().number());
        }
        sweep.enter(SweepPhase.READ_TABLES);
        TableReader tables = new TableReader(run.session(), run.mirror());
        if (asNewMaster || !snapshotIsTrue) {
            tables.forgetQos();
        }
        if (thorough) {
            tables.distrustAll();
        }
        tables.readUncertain();
    }

    /** Routes in use that could not be read would be replaced, so they get another try. A switch may never answer. */
    private boolean putsOffReign(Mirror mirror) {
        boolean unread =
                mirror.switches().stream().anyMatch(sw -> !sw.asSwitch().certain() && sw.carriesTraffic());
        reignsPutOff = unread && reignsPutOff < MAX_REIGNS_PUT_OFF ? reignsPutOff + 1 : 0;
        return reignsPutOff > 0;
    }

    private MasterSweep beginReign(SweepRun run) {
        context.stored().poller().awaitReading();
        MasterSweep begun = new MasterSweep(run, context, publisher);
        reign = begun;
        sweepEvents.beginReign();
        return begun;
    }

    /** Rewrites the trees of the groups that have changed. Returns the ports that a sweep must then look at. */
    public Set<PortId> updateMulticast() {
        SweepRun run = new SweepRun(context, snapshot().fabric(), silent);
        MasterSweep ruling = rulingIn(run);
        if (ruling == null || !snapshotIsTrue) {
            return Set.of();
        }
        run.allowWrites(true);
        try {
            ruling.updateMulticast(run);
            return run.unfinished();
        } catch (RuntimeException | VirtualMachineError e) {
            snapshotIsTrue = false;
            logFailure("Multicast trees were not updated", e);
            return Set.of(run.mirror().local());
        }
    }

    /** Spends idle time on what would delay the next repair, which does it itself if this fails. */
    public void prepareForRepair() {
        elector.noteClaimants(snapshot().fabric());
        RouteMemory memory =
                snapshot().plan().map(plan -> plan.routes().memory()).orElse(null);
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
        MasterSweep ruling = reign;
        return ruling == null
                        || !snapshotIsTrue
                        || ruling.term() != context.election().term().number()
                ? Batching.NEVER
                : Math.min(
                        ruling.holds().nanosUntilRelease(), ruling.strategist().nanosUntilOutdated());
    }

    /** The claims by which a sweep may overwrite the subnet prefix and QoS tables that another manager left. */
    public Optional<OwnedSettings> claimsGivingUpAll() {
        return Optional.ofNullable(reign).map(ruling -> ruling.strategist().claimsGivingUpAll());
    }

    private @Nullable MasterSweep rulingIn(SweepRun run) {
        MasterSweep ruling = reign;
        return ruling != null && ruling.term() == run.term().number() ? ruling : null;
    }
}
