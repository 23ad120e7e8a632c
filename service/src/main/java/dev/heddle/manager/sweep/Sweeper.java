package dev.heddle.manager.sweep;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.election.Manager;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.discover.Discovery;
import dev.heddle.manager.sweep.discover.DiscoveryDepth;
import dev.heddle.manager.sweep.discover.DiscoveryScope;
import dev.heddle.manager.sweep.discover.LocalPortException;
import dev.heddle.manager.sweep.discover.TableReader;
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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a subnet's sweeps, one at a time. Only it and its {@link BetweenSweeps} write to the fabric, on one thread. */
public final class Sweeper {
    /**
     * How a sweep ended.
     *
     * @param term the number of the election's term in which it last acted
     * @param again whether another sweep must follow soon
     * @param suspects where that one should look
     */
    public record Result(SweepReport report, long term, boolean again, Set<PortId> suspects) {}

    /** What a sweep does after one of its phases. */
    private enum Step {
        CONFIGURE,
        DONE,
        VISIT_AGAIN
    }

    /**
     * What discovery found.
     *
     * @param master absent unless this manager was master before the sweep
     * @param thorough whether nothing that was known of the fabric is trusted
     * @param unchanged whether the fabric is the snapshot's
     * @param interrupted the links that have been down since the last sweep
     */
    private record Survey(
            @Nullable MasterSweep master,
            boolean thorough,
            DiscoveryScope scope,
            Fabric fabric,
            boolean unchanged,
            Topology topology,
            Changes changes,
            Set<Link> interrupted) {}

    private final SweepContext context;
    private final Publisher publisher;
    private final Elector elector;
    private final NewMaster newMaster;
    private final ReadOnlySweep readOnly;
    private final SweepEvents sweepEvents;
    private final BabblingPorts babbling;
    private final CurrentTerm current;
    private final BetweenSweeps between;
    private final SpotChecks spotChecks = new SpotChecks();
    private final SilentAgents silent = new SilentAgents();
    private final AtomicLong configurations = new AtomicLong();

    private volatile boolean sweeping;

    public Sweeper(SweepContext context) {
        this.context = context;
        publisher = new Publisher(context.clock(), context.settings().nodeNames());
        elector = new Elector(context);
        newMaster = new NewMaster(context, publisher, elector);
        readOnly = new ReadOnlySweep(context, publisher);
        sweepEvents = new SweepEvents(context.events());
        babbling = new BabblingPorts(context);
        current = new CurrentTerm(context.election());
        between = new BetweenSweeps(context, publisher, elector, silent, current);
    }

    public BetweenSweeps between() {
        return between;
    }

    public BabblingPorts babbling() {
        return babbling;
    }

    public Snapshot snapshot() {
        return publisher.snapshot();
    }

    /** What the SA may give paths from while a new master has published no plan. */
    public Optional<Snapshot> earlySnapshot() {
        return newMaster.early().snapshot();
    }

    /** Takes the port that has asked for SMInfo, or the zero GUID for one that is not known. Any thread may call it. */
    public void noteCaller(Guid port) {
        newMaster.noteCaller(port);
    }

    /** By end port, the P_Keys that a sweep is writing and that the snapshot does not show yet. */
    public Map<PortId, List<PKey>> newKeys() {
        return publisher.newKeys();
    }

    public boolean isSweeping() {
        return sweeping;
    }

    /** Rises before and after each sweep's writes. A node that has restarted is of no use without such a sweep. */
    public long configurations() {
        return configurations.get();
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

    /** Those that may not be master, with any that is silent now. */
    public List<Manager> unlistedManagers() {
        return elector.unlisted();
    }

    /** Takes the settings for the sweeps to come. Call it on the sweep's thread. */
    public void follow(SweepSettings settings) {
        SweepSettings before = Objects.requireNonNull(context.inForce().getAndSet(settings));
        if (!before.nodeNames().equals(settings.nodeNames())) {
            publisher.rename(settings.nodeNames());
        }
        if (!before.managementKey().equals(settings.managementKey())) {
            context.keys().expectOldKeys();
            silent.forget();
        }
    }

    public Result sweep(SweepOrder order) {
        Sweep sweep = order.sweep();
        Snapshot before = snapshot();
        SweepRun run = new SweepRun(context, before.fabric(), silent);
        sweep.start(context.clock().instant());
        sweep.follow(run.session()::gets, run.session()::sets);
        sweepEvents.begin(sweep.report());
        boolean complete = false;
        boolean failed = false;
        String failure = "";
        sweeping = true;
        try {
            complete = visit(run, order) && run.unfinished().isEmpty();
            current.trustSnapshot();
            silent.learnFrom(run.session().failures());
        } catch (RuntimeException | VirtualMachineError e) {
            // One failure may be chance. A second means that the adapter is gone, and that others see no master here.
            if (e instanceof LocalPortException
                    && (!current.snapshotIsTrue() || run.term().state() == ManagerState.DISCOVERING)) {
                current.end();
                Optional.ofNullable(before.fabric().local())
                        .ifPresent(own -> run.note(
                                new Problem(Problem.Kind.LOCAL_PORT_DOWN, own, String.valueOf(e.getMessage()))));
                readOnly.standAlone(run, snapshot().fabric(), "its own port cannot be read");
            }
            current.distrustSnapshot();
            failure = sweepEvents.fail(sweep, e);
            // One that is called off, as by a handover or a newer policy, has met no fault.
            failed = !(e instanceof CancellationException);
        }
        sweeping = false;
        if (snapshot().plan().isPresent() || earlySnapshot().isEmpty()) {
            newMaster.early().end();
        }
        sweep.record(run.session().gets(), run.session().sets(), run.problems());
        SweepReport.State state = failed
                ? SweepReport.State.FAILED
                : complete ? SweepReport.State.SUCCEEDED : SweepReport.State.INCOMPLETE;
        SweepReport report = sweep.end(state, failure);
        context.history()
                .observe(before, snapshot(), snapshot().revision() == before.revision() ? Set.of() : run.interrupted());
        sweepEvents.end(report, before, snapshot());
        context.stored().lastKeys().note(snapshot().fabric(), current.hasBegun());
        return new Result(report, run.term().number(), !complete, run.unfinished());
    }

    /** Returns false if the fabric must be visited again, although nothing failed. */
    private boolean visit(SweepRun run, SweepOrder order) {
        long begun = context.ticker().nanos();
        if (current.masterIn(run) == null) {
            newMaster.takeOverOnSurvey(run, order.sweep());
        }
        Survey survey = discover(run, order);
        Step step = elect(run, order, survey);
        if (step == Step.CONFIGURE) {
            step = configure(run, order, survey);
        } else if (step == Step.DONE && run.term().state() == ManagerState.STANDBY) {
            newMaster.noteSurvey(begun);
        }
        if (step != Step.VISIT_AGAIN && run.mayWrite() && survey.scope().everywhere() != null) {
            babbling.disableDue(run, managers());
        }
        return step != Step.VISIT_AGAIN;
    }

    private Survey discover(SweepRun run, SweepOrder order) {
        Sweep sweep = order.sweep();
        MasterSweep master = current.masterIn(run);
        boolean thorough = master == null || !current.snapshotIsTrue() || order.includes(SweepKind.HEAVY);
        if (thorough && !order.includes(SweepKind.HEAVY)) {
            sweep.addCause(SweepKind.HEAVY, "the fabric is not known for certain");
        }
        sweep.enter(SweepPhase.DISCOVER);
        run.allowWrites(master != null);
        PortCommands.carryOut(run, order.commands());
        DiscoveryScope scope = thorough ? DiscoveryScope.EVERYTHING : scopeOf(order);
        run.noteInterrupted(new Discovery(run.session(), run.mirror(), master != null).run(scope));
        if (SilentPlaces.review(context, run.mirror())) {
            DiscoveryScope again = new DiscoveryScope(DiscoveryDepth.SWITCH_INFO, Set.of());
            run.noteInterrupted(new Discovery(run.session(), run.mirror(), false).run(again));
            context.neighbors()
                    .learn(
                            run.mirror().freeze(),
                            context.settings().managementKey().mayNeedNeighbors());
        }
        Set<Link> interrupted = run.interrupted();
        AdaptiveSwitches.ask(run, scope);
        Fabric found = run.mirror().freeze();
        boolean unchanged = found.equals(snapshot().fabric());
        Topology topology = unchanged ? snapshot().topology() : publisher.topologyOf(found);
        Changes changes = unchanged ? Changes.NONE : Changes.between(snapshot().topology(), topology, interrupted);
        sweep.record(changes);
        return new Survey(master, thorough, scope, found, unchanged, topology, changes, interrupted);
    }

    /** Decides whether this manager may write to the fabric that it found, and has anything to write. */
    private Step elect(SweepRun run, SweepOrder order, Survey survey) {
        Mirror mirror = run.mirror();
        if (!mirror.port(mirror.local()).isUp()) {
            run.note(new Problem(
                    Problem.Kind.LOCAL_PORT_DOWN,
                    mirror.local(),
                    "the manager's own port is down; check its cable and the switch"));
            current.end();
            readOnly.standAlone(run, survey.fabric(), "its own port is down");
            return Step.VISIT_AGAIN;
        }
        if (!survey.thorough()
                && !survey.unchanged()
                && SpotChecks.showRival(snapshot().fabric(), survey.fabric())) {
            context.election()
                    .leadAnew(run.term(), "another manager has written to the fabric, which must be read again");
            return Step.VISIT_AGAIN;
        }

        order.sweep().enter(SweepPhase.ELECT);
        boolean undisputed = survey.scope().everywhere() == null && elector.knowsAllManagers(mirror, order.suspects());
        Elector.Outcome outcome = undisputed ? Elector.Outcome.WRITE : elector.hold(run);
        run.allowWrites(outcome == Elector.Outcome.WRITE);
        if (outcome != Elector.Outcome.WRITE) {
            current.end();
            context.stored().poller().refreshTakeoverState();
            readOnly.observe(run, order.sweep(), managers(), outcome == Elector.Outcome.READ);
            return outcome == Elector.Outcome.READ ? Step.DONE : Step.VISIT_AGAIN;
        }
        if (!undisputed) {
            context.stored()
                    .poller()
                    .noteUndisputed(survey.topology().endPorts().size());
        }
        if (isIdle(order, survey)) {
            return Step.DONE;
        }
        if (survey.master() != null && survey.master().yieldsTo(survey.fabric(), survey.topology())) {
            context.election().leadAnew(run.term(), "it has met a larger fabric that is running, and takes that over");
            return Step.VISIT_AGAIN;
        }
        return Step.CONFIGURE;
    }

    private boolean isIdle(SweepOrder order, Survey survey) {
        return survey.unchanged()
                && !survey.thorough()
                && snapshot().assessment().up()
                && !order.includes(SweepKind.UPDATE)
                && !order.includes(SweepKind.OPTIMIZE)
                && !order.includes(SweepKind.REROUTE);
    }

    private DiscoveryScope scopeOf(SweepOrder order) {
        return order.includes(SweepKind.LIGHT) || order.includes(SweepKind.REROUTE)
                ? new DiscoveryScope(
                        DiscoveryDepth.SWITCH_INFO, spotChecks.addTo(order.suspects(), snapshot(), managers()))
                : new DiscoveryScope(null, order.suspects());
    }

    private Step configure(SweepRun run, SweepOrder order, Survey survey) {
        MasterSweep master = survey.master();
        if (master == null) {
            master = newMaster.begin(run, order.sweep()).orElse(null);
            if (master == null) {
                return Step.VISIT_AGAIN;
            }
            current.begin(master);
            sweepEvents.beginTerm();
        } else {
            readTables(run, order.sweep(), master, survey.thorough());
        }
        master.holds().noteCabling(survey.topology(), survey.interrupted());
        configurations.incrementAndGet();
        try {
            order.sweep().record(master.configure(run, order, survey.topology(), survey.changes()));
        } finally {
            configurations.incrementAndGet();
        }
        return Step.DONE;
    }

    private void readTables(SweepRun run, Sweep sweep, MasterSweep master, boolean all) {
        sweep.enter(SweepPhase.READ_TABLES);
        TableReader tables = new TableReader(run.session(), run.mirror());
        if (!current.snapshotIsTrue()) {
            tables.forgetQos();
        }
        if (all) {
            tables.distrustAll();
        }
        master.unconfirmed().follow(run.mirror(), all);
        tables.readUncertain();
    }

    /** Absent unless this manager is master. Any thread may ask. */
    public Optional<LinkHolds> holds() {
        return current.master().map(MasterSweep::holds);
    }

    /** The owned settings under which a sweep may overwrite the subnet prefix and QoS tables that another manager left. */
    public Optional<OwnedSettings> settingsOwningAll() {
        return current.master().map(master -> master.policies().givingUpAll());
    }
}
