package dev.heddle.manager.sweep;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.snapshot.Assessment;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.snapshot.Layout;
import dev.heddle.manager.state.TakeoverState;
import dev.heddle.manager.sweep.discover.TableReader;
import dev.heddle.manager.sweep.program.ChangeFlags;
import dev.heddle.manager.sweep.program.PortMemory;
import dev.heddle.manager.sweep.program.Programmer;
import dev.heddle.manager.sweep.program.WriteOrder;
import dev.heddle.manager.sweep.schedule.Changes;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepOrder;
import dev.heddle.manager.sweep.schedule.SweepPhase;
import dev.heddle.manager.sweep.takeover.InheritedGroups;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.PhaseTimer;
import dev.heddle.plan.Plan;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.plan.SubnetPlanner;
import dev.heddle.plan.SubnetPolicy;
import dev.heddle.plan.UnroutableException;
import dev.heddle.plan.keys.KeyFence;
import dev.heddle.plan.lid.LidAssigner;
import dev.heddle.plan.routing.Progress;
import dev.heddle.policy.port.PortPolicy;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verdict;
import dev.heddle.verify.Verifier;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One unbroken term as master, with the second half of each of its sweeps. The sweep's thread owns it. */
final class MasterSweep {
    /** The plan's verdict holds only once the switches have acknowledged all of the plan. */
    private enum VerdictSource {
        PLAN,
        TABLES,
        NONE
    }

    private final long term;
    private final SweepContext context;
    private final Publisher publisher;
    private final TermPolicy policies;
    private final LinkHolds holds;
    private final PortMemory ports = new PortMemory();
    private final UnreadTables unreadTables = new UnreadTables();
    private final ManagerSl managerSl = new ManagerSl();
    private final Registrations registrations;
    private final AliasTables aliases;
    private final UnconfirmedTables unconfirmed;
    private @Nullable SubnetPlan last;

    /** Stands in for the last plan until there is one, for as long as the survey holds. */
    private @Nullable SubnetPlan prepared;

    /** The P_Key tables of the last sweep, if that was complete. Most repairs want the very same. */
    private Map<PortId, List<PKey>> writtenKeys = Map.of();

    /**
     * @param surveyed the switches whose LFTs in the mirror are from a standby's survey
     * @param prepared the standby's plan of those
     */
    MasterSweep(
            SweepRun run,
            SweepContext context,
            Publisher publisher,
            Set<Guid> surveyed,
            @Nullable SubnetPlan prepared) {
        this.prepared = prepared;
        unconfirmed = new UnconfirmedTables(run.mirror(), surveyed);
        term = run.term().number();
        this.context = context;
        this.publisher = publisher;
        registrations = new Registrations(context.membership(), ports);
        aliases = new AliasTables(context, publisher);
        policies = new TermPolicy(context, run.mirror());
        InheritedGroups.takeOver(run.mirror(), context.membership());
        holds = new LinkHolds(context, run.mirror().freeze());
    }

    long term() {
        return term;
    }

    TermPolicy policies() {
        return policies;
    }

    AliasTables aliases() {
        return aliases;
    }

    UnconfirmedTables unconfirmed() {
        return unconfirmed;
    }

    LinkHolds holds() {
        return holds;
    }

    /** Captures, plans and verifies, writes, persists and publishes. Returns the changes with what was written. */
    Changes configure(SweepRun run, SweepOrder order, Topology topology, Changes found) {
        Sweep sweep = order.sweep();
        sweep.enter(SweepPhase.PLAN);
        registrations.forgetLapsed(run.mirror().freeze(), topology);
        aliases.follow(run.mirror().freeze(), topology);
        SubnetPlan previous = last;
        SubnetPlan plan = planOnConfirmedTables(run, order, topology);
        if (policies.meetsForeignQos(run, plan)) {
            plan = planOnConfirmedTables(run, order, topology);
        }
        last = plan;
        prepared = null;
        int newLids = remember(run, topology, plan, previous);
        List<KeptSetting> kept = policies.kept(plan.pKeys());

        Programmer programmer = write(run, sweep, topology, plan, kept);

        boolean complete = programmer.hasInstalledRoutes() && run.unfinished().isEmpty();
        holds.noteFailures(
                run.session().failures().all().stream().map(Problem::port).toList());
        policies.noteWritten(plan, run.mirror(), complete);
        if (complete) {
            last = plan.withServed(
                    policies.capturedStore() && kept.isEmpty() ? run.mirror().freeze() : null);
            programmer.noteComplete();
            writtenKeys = plan.pKeys().tables();
        }
        registrations.noteRegistered(run.mirror().freeze());

        publish(run, plan, kept, complete, isAsPlanned(run, programmer) ? VerdictSource.PLAN : VerdictSource.TABLES);
        if (registrations.forgetFormerMembers(topology)) {
            updateMulticast(run);
        }
        return found.withWrites(newLids, programmer.changedLftEntries(), programmer.writtenMftBlocks());
    }

    /** Where the survey turns out wrong, the tables are read and taken over as after a restart, before any is written. */
    private SubnetPlan planOnConfirmedTables(SweepRun run, SweepOrder order, Topology topology) {
        Sweep sweep = order.sweep();
        if (!unconfirmed.areOutdated()) {
            SubnetPlan plan = captureAndPlan(run, order, topology, last);
            if (!unconfirmed.any()) {
                return plan;
            }
            sweep.enter(SweepPhase.READ_TABLES);
            unconfirmed.confirmFor(run, plan);
            if (!unconfirmed.areOutdated()) {
                return plan;
            }
        }
        sweep.enter(SweepPhase.READ_TABLES);
        prepared = null;
        unconfirmed.distrust(run.mirror());
        new TableReader(run.session(), run.mirror()).readUncertain();
        if (unreadTables.putOff(run.mirror())) {
            throw new CancellationException("tables in use could not be read");
        }
        sweep.enter(SweepPhase.PLAN);
        policies.noteTablesRead(run.mirror().freeze());
        SubnetPlan plan = captureAndPlan(run, order, topology, null);
        last = plan;
        unconfirmed.noteReplanned();
        return plan;
    }

    private SubnetPlan captureAndPlan(SweepRun run, SweepOrder order, Topology topology, @Nullable SubnetPlan before) {
        Fabric fabric = run.mirror().freeze();
        holds.restore(topology);
        SubnetPolicy policy = policies.capture(fabric, topology, holds.unreliable(topology), holds.bad(), order);
        holds.review(topology, policy.links());
        PhaseTimer timer = new PhaseTimer(context.ticker()::nanos);
        SubnetPlan previous = prepared != null && StandbyPlan.fits(prepared, policy) ? prepared : before;
        try {
            SubnetPlan plan = context.planning()
                    .run(() -> new SubnetPlanner(timer, Progress.IGNORED).plan(fabric, topology, policy, previous));
            order.sweep().book(SweepPhase.VERIFY, timer.elapsed(PhaseTimer.Phase.VERIFYING));
            return plan;
        } catch (UnroutableException e) {
            last = last == null ? null : last.withServed(null);
            Assessment refused = new Assessment(false, null, e.refusals(), problems(run), holds.held(), List.of());
            publisher.publish(fabric, publisher.layoutOf(fabric), null, refused);
            throw e;
        }
    }

    /**
     * Hands the LIDs and the notes on routes to the store before any is written, since the next master may find half of
     * them installed. Returns how many ports get a new LID.
     */
    @SuppressWarnings("ReferenceEquality") // The planner passes on the very same LIDs when no end port has changed.
    private int remember(SweepRun run, Topology topology, SubnetPlan plan, @Nullable SubnetPlan previous) {
        TakeoverState takeover = context.stored().takeover();
        Plan forwarding = plan.forwarding();
        // The last master's notes on jobs' routes are needed once the jobs are known.
        // So are all its notes if the survey proves outdated, unless routes have been written since.
        if (!unconfirmed.any() || changesRoutes(run.mirror(), forwarding)) {
            takeover.note(
                    forwarding.jobs().routes().knowsJobs()
                            ? forwarding::notes
                            : () -> forwarding
                                    .notes()
                                    .withJobs(takeover.routeNotes().jobs()));
        }
        LidMap lids = plan.forwarding().lids();
        if (previous != null && previous.forwarding().lids() == lids) {
            return 0;
        }
        takeover.remember(lids);
        int changed = 0;
        for (EndPort port : topology.endPorts()) {
            Lid lid = lids.lidOf(port.guid());
            changed += lid.equals(port.port().lid()) ? 0 : 1;
            if (!lid.isUnicast()) {
                run.note(new Problem(
                        Problem.Kind.NO_LID,
                        port.id(),
                        "all " + LidAssigner.lastLid(topology) + " LIDs that the switches can forward are taken"));
            }
        }
        return changed;
    }

    private static boolean changesRoutes(Mirror mirror, Plan plan) {
        return mirror.switches().stream().anyMatch(sw -> !sw.asSwitch().lft().equals(plan.lft(sw.guid())));
    }

    private Programmer write(SweepRun run, Sweep sweep, Topology topology, SubnetPlan plan, List<KeptSetting> kept) {
        registrations.withdrawSls(topology, plan.forwarding().routing().vls());
        sweep.enter(SweepPhase.CONFIGURE_PORTS);
        Fabric beforeWrites = run.mirror().freeze();
        run.suspect(ChangeFlags.clear(run.session(), run.mirror()));
        KeyFence fence = new KeyFence(
                topology,
                run.mirror().local(),
                plan.policy().endPorts().partitions(),
                context.stored().standing()::keyPolicy);
        PortPolicy portPolicy = context.settings().ports();
        Programmer programmer = new Programmer(
                run.session(),
                run.mirror(),
                ports,
                new WriteOrder(
                        plan,
                        fence,
                        policies.subnetPrefix(),
                        context.settings().managementKey(),
                        SilentPlaces.switchesToOpen(context, run.mirror()),
                        portPolicy,
                        managerSl.inForce(portPolicy.smSl())));
        // A host joins the moment that it has a key, which is long before the next snapshot.
        publisher.expectKeys(
                plan.pKeys().tables().equals(writtenKeys)
                        ? Map.of()
                        : plan.pKeys().tables());
        writtenKeys = Map.of();
        programmer.configurePorts();
        sweep.enter(SweepPhase.WRITE_TABLES);
        programmer.writeTables();
        AdaptiveSwitches.rewrite(run, programmer);
        sweep.enter(SweepPhase.ACTIVATE);
        programmer.arm();
        boolean wasUp = publisher.snapshot().assessment().up();
        // A host turns to the SA the moment that its port is Active, so the SA must know of it before. Tables that are
        // about to change again are not verified, since hosts and links would wait for that.
        Runnable publishEarly = () ->
                publish(run, plan, kept, wasUp, isAsPlanned(run, programmer) ? VerdictSource.PLAN : VerdictSource.NONE);
        if (programmer.hasArmedAdapter()) {
            publishEarly.run();
        }
        programmer.activate();
        if (programmer.owesReregistration()) {
            publishEarly.run();
            programmer.requestReregistration();
        }
        programmer.writeRatesAndLifeTime();
        managerSl.check(run, plan, portPolicy.smSl());
        run.suspect(ChangeFlags.raisedUnheard(run.session(), run.mirror(), beforeWrites));
        return programmer;
    }

    private static boolean isAsPlanned(SweepRun run, Programmer programmer) {
        return programmer.hasInstalledRoutes() && run.session().failures().all().isEmpty();
    }

    /** Brings the trees in line with the groups, and touches nothing else. */
    void updateMulticast(SweepRun run) {
        SubnetPlan plan = SubnetPlanner.unobserved().regroup(Objects.requireNonNull(last), policies.groups());
        last = plan;
        Programmer.writeMulticast(run.session(), run.mirror(), plan.forwarding()::mft);
        publisher.publishMulticast(run.mirror().freeze(), plan);
    }

    /**
     * Steps back if the plan is for a fragment of this running fabric, whose routes the next plan would replace and not
     * adopt. Returns whether it did.
     */
    boolean yieldsTo(Fabric fabric, Topology topology) {
        long running = fabric.nodes().values().stream()
                .filter(FabricNode::carriesTraffic)
                .count();
        if (last == null || !last.forwarding().routes().memory().isOutgrownBy(running)) {
            return false;
        }
        Topology fragment = last.forwarding().routing().tables().graph().topology();
        policies.yieldFragment(
                topology, fragment.nodes().stream().map(Node::guid).collect(Collectors.toSet()));
        return true;
    }

    private void publish(SweepRun run, SubnetPlan whole, List<KeptSetting> kept, boolean up, VerdictSource source) {
        Fabric fabric = run.mirror().freeze();
        Plan plan = whole.forwarding();
        Layout layout = publisher.layoutOf(fabric, plan);
        boolean confirmed = !unconfirmed.any();
        Verdict verdict =
                switch (confirmed ? source : VerdictSource.NONE) {
                    case PLAN -> plan.verdict();
                    case TABLES -> verifyAsInstalled(fabric, layout, plan, AdaptiveSwitches.suspected(run));
                    case NONE -> null;
                };
        publisher.publish(
                fabric,
                layout,
                whole,
                new Assessment(up && confirmed, verdict, plan.refusals(), problems(run), holds.held(), kept));
        publisher.expectKeys(Map.of());
    }

    private List<Problem> problems(SweepRun run) {
        return unconfirmed.any() ? UnconfirmedTables.addTo(run.problems(), run.mirror()) : run.problems();
    }

    /** After a write that failed or was held back, the switches hold a mixture of plans, which no proof covers. */
    private static Verdict verifyAsInstalled(Fabric fabric, Layout layout, Plan plan, List<Guid> adaptive) {
        UnicastTables tables = layout.tables(fabric::lft);
        VlAssignment vls = plan.routing().vls();
        Verdict all = Verifier.verify(tables, vls, Scope.ALL_PORTS);
        PortId local = Objects.requireNonNull(fabric.local());
        if (!adaptive.isEmpty()) {
            return all.withHosts(() -> Verifier.verifyBeforeAdaptive(tables, List.of(local.node()), adaptive));
        }
        // Hosts need their paths to a master on a switch too.
        boolean onSwitch = local.number() == 0;
        return all.withHosts(() -> onSwitch ? all : Verifier.verify(tables, vls, Scope.ADAPTERS));
    }
}
