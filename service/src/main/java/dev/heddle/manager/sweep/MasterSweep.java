package dev.heddle.manager.sweep;

import dev.heddle.ib.PKey;
import dev.heddle.manager.snapshot.Assessment;
import dev.heddle.manager.snapshot.Layout;
import dev.heddle.manager.sweep.program.ChangeFlags;
import dev.heddle.manager.sweep.program.PortMemory;
import dev.heddle.manager.sweep.program.Programmer;
import dev.heddle.manager.sweep.schedule.Changes;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepOrder;
import dev.heddle.manager.sweep.schedule.SweepPhase;
import dev.heddle.manager.sweep.takeover.InheritedGroups;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Plan;
import dev.heddle.plan.UnroutableException;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verdict;
import dev.heddle.verify.Verifier;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One unbroken term as master: the second half of each sweep, which plans, writes and publishes. */
final class MasterSweep {
    /** The plan's verdict holds only once the switches have acknowledged all of the plan. */
    private enum VerdictSource {
        PLAN,
        TABLES,
        NONE
    }

    private final long term;

    private final Publisher publisher;
    private final Strategist strategist;
    private final LinkHolds holds;
    private final PortMemory ports = new PortMemory();
    private final Registrations registrations;

    /** The P_Key tables of the last sweep, if that was complete. Most repairs want the very same. */
    private Map<PortId, List<PKey>> writtenKeys = Map.of();

    MasterSweep(SweepRun run, SweepContext context, Publisher publisher) {
        term = run.term().number();
        registrations = new Registrations(context.membership(), ports);
        this.publisher = publisher;
        strategist = new Strategist(context, run.mirror());
        InheritedGroups.takeOver(run.mirror(), context.membership());
        holds = new LinkHolds(context.events(), context.ticker());
    }

    long term() {
        return term;
    }

    Strategist strategist() {
        return strategist;
    }

    LinkHolds holds() {
        return holds;
    }

    /** Returns the changes with what was written. */
    Changes configure(SweepRun run, SweepOrder order, Topology topology, Changes found) {
        Mirror mirror = run.mirror();
        Sweep sweep = order.sweep();
        sweep.enter(SweepPhase.PLAN);
        registrations.forgetLapsed(mirror.freeze(), topology);
        Set<Link> held = holds.choose(topology);
        Strategist.Design design;
        try {
            design = strategist.design(run, sweep, topology, held, order.includes(SweepKind.REROUTE));
        } catch (UnroutableException e) {
            Fabric fabric = mirror.freeze();
            Assessment refused = new Assessment(false, null, e.refusals(), run.problems(), held, List.of());
            publisher.publish(fabric, publisher.layoutOf(fabric), null, refused);
            throw e;
        }

        registrations.withdrawLevels(topology, design.plan().routing().vls());

        sweep.enter(SweepPhase.CONFIGURE_PORTS);
        run.suspect(ChangeFlags.clear(run.session(), mirror));
        Programmer programmer = new Programmer(run.session(), mirror, ports, design.intent());
        Map<PortId, List<PKey>> keys = design.intent().pKeys();
        // A host joins the moment that it has a key, which is long before the next snapshot.
        publisher.expectKeys(keys.equals(writtenKeys) ? Map.of() : keys);
        writtenKeys = Map.of();
        programmer.configurePorts();
        sweep.enter(SweepPhase.WRITE_TABLES);
        programmer.writeTables();
        sweep.enter(SweepPhase.ACTIVATE);
        programmer.arm();
        boolean wasUp = publisher.snapshot().assessment().up();
        if (programmer.hasArmedAdapter()) {
            // A host turns to the SA the moment that its port is Active, so the SA must know of it before.
            publishEarly(run, design, held, wasUp, programmer);
        }
        programmer.activate();
        if (programmer.owesReregistration()) {
            publishEarly(run, design, held, wasUp, programmer);
            programmer.requestReregistration();
        }

        boolean installed = programmer.hasInstalledRoutes();
        boolean complete = installed && run.unfinished().isEmpty();
        holds.noteFailures(
                run.session().failures().all().stream().map(Problem::port).toList());
        if (complete) {
            strategist.noteInstalled(design, mirror.freeze());
            programmer.noteComplete();
            writtenKeys = keys;
        }
        registrations.noteRegistered(mirror.freeze());
        boolean asPlanned = installed && run.session().failures().all().isEmpty();
        publish(run, design, held, complete, asPlanned ? VerdictSource.PLAN : VerdictSource.TABLES);
        if (registrations.forgetFormerMembers(topology)) {
            updateMulticast(run);
        }
        return found.withWrites(design.newLids(), programmer.changedLftEntries(), programmer.writtenMftBlocks());
    }

    /** Brings the trees in line with the groups, and touches nothing else. */
    void updateMulticast(SweepRun run) {
        Plan plan = strategist.regroup();
        Programmer.writeMulticast(run.session(), run.mirror(), plan::mft);
        publisher.publishMulticast(run.mirror().freeze(), plan);
    }

    /** Tables that are about to change again are not verified, since hosts and links would wait for that. */
    private void publishEarly(
            SweepRun run, Strategist.Design design, Set<Link> held, boolean up, Programmer programmer) {
        boolean asPlanned = programmer.hasInstalledRoutes()
                && run.session().failures().all().isEmpty();
        publish(run, design, held, up, asPlanned ? VerdictSource.PLAN : VerdictSource.NONE);
    }

    private void publish(SweepRun run, Strategist.Design design, Set<Link> held, boolean up, VerdictSource source) {
        Fabric fabric = run.mirror().freeze();
        Plan plan = design.plan();
        Layout layout = publisher.layoutOf(fabric, plan);
        Verdict verdict =
                switch (source) {
                    case PLAN -> plan.verdict();
                    case TABLES -> verifyAsInstalled(fabric, layout, plan);
                    case NONE -> null;
                };
        publisher.publish(
                fabric,
                layout,
                plan,
                new Assessment(up, verdict, plan.routes().refusals(), run.problems(), held, design.kept()));
        publisher.expectKeys(Map.of());
    }

    /** After a write that failed or was held back, the switches hold a mixture of plans, which no proof covers. */
    private static Verdict verifyAsInstalled(Fabric fabric, Layout layout, Plan plan) {
        return Verifier.verify(layout.tables(fabric::lft), plan.routing().vls(), Scope.ALL_PORTS);
    }
}
