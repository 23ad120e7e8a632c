package dev.heddle.sweep;

import dev.heddle.fabric.Fabric;
import dev.heddle.fabric.FabricNode;
import dev.heddle.fabric.FabricPort;
import dev.heddle.fabric.Mirror;
import dev.heddle.fabric.Problem;
import dev.heddle.forwarding.Lanes;
import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.PortState;
import dev.heddle.plan.Plan;
import dev.heddle.plan.UnroutableException;
import dev.heddle.snapshot.Assessment;
import dev.heddle.snapshot.Layout;
import dev.heddle.sweep.program.ChangeFlags;
import dev.heddle.sweep.program.PortMemory;
import dev.heddle.sweep.program.Programmer;
import dev.heddle.sweep.schedule.Changes;
import dev.heddle.sweep.schedule.Sweep;
import dev.heddle.sweep.schedule.SweepKind;
import dev.heddle.sweep.schedule.SweepOrder;
import dev.heddle.sweep.schedule.SweepPhase;
import dev.heddle.topology.Link;
import dev.heddle.topology.PortId;
import dev.heddle.topology.Topology;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verdict;
import dev.heddle.verify.Verifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One unbroken term as master: the second half of each sweep, which plans, writes and publishes. */
final class Reign {
    private final long term;
    private final SweepContext context;
    private final Publisher publisher;
    private final Strategist strategist;
    private final LinkHolds holds;
    private final PortMemory ports = new PortMemory();
    /** The end ports that have been Active at every look since their hosts last told us of their groups, or were asked to. */
    private Map<Guid, Seat> registered = Map.of();

    private boolean singleLane = true;

    Reign(Run run, SweepContext context, Publisher publisher) {
        term = run.term().number();
        this.context = context;
        this.publisher = publisher;
        strategist = new Strategist(context, run.mirror());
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
    Changes configure(Run run, SweepOrder order, Topology topology, Changes found) {
        Mirror mirror = run.mirror();
        Sweep sweep = order.sweep();
        sweep.enter(SweepPhase.PLAN);
        forgetLapsedRegistrations(mirror);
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

        withdrawLevels(mirror, design.plan().routing().lanes());

        sweep.enter(SweepPhase.CONFIGURE_PORTS);
        run.suspect(ChangeFlags.clear(run.session(), mirror));
        Programmer programmer = new Programmer(run.session(), mirror, ports, design.intent());
        programmer.configurePorts();
        sweep.enter(SweepPhase.WRITE_TABLES);
        programmer.writeTables();
        sweep.enter(SweepPhase.ACTIVATE);
        programmer.arm();
        boolean wasUp = publisher.snapshot().assessment().up();
        if (hasArmedAdapter(mirror)) {
            // A host turns to the SA the moment that its port is Active, so the SA must know of it before.
            publish(run, design, held, wasUp);
        }
        programmer.activate();
        if (programmer.owesReregistration()) {
            publish(run, design, held, wasUp);
            programmer.requestReregistration();
        }

        boolean complete = run.unfinished().isEmpty();
        holds.noteFailures(run.session().failures().stream().map(Problem::port).toList());
        if (complete) {
            strategist.noteInstalled(design);
            programmer.noteComplete();
        }
        registered = activeEndPorts(mirror);
        publish(run, design, held, complete);
        return found.withWrites(design.newLids(), programmer.changedLftEntries(), programmer.writtenMftBlocks());
    }

    /** Brings the trees in line with the groups, and touches nothing else. */
    void updateMulticast(Run run) {
        Plan plan = strategist.regroup();
        Programmer.writeMulticast(run.session(), run.mirror(), plan::mft);
        publisher.publishMulticast(run.mirror().freeze(), plan);
    }

    /** Linux forgets its groups when its port goes down, and a port that we had lost sight of is in none of ours. */
    private void forgetLapsedRegistrations(Mirror mirror) {
        Map<Guid, Seat> working = activeEndPorts(mirror);
        Set<Guid> displaced = context.membership().hosts().takeDisplaced();
        working.forEach((guid, seat) -> {
            if (!seat.equals(registered.get(guid)) || displaced.contains(guid)) {
                ports.oweReregistration(seat.port());
            }
        });
        registered = working;
        context.membership().hosts().forget((group, member) -> !working.containsKey(member));
    }

    /** Hosts keep the SLs of their groups and paths until they register again, and other lanes need other SLs. */
    private void withdrawLevels(Mirror mirror, Lanes lanes) {
        if (lanes.isSingle() != singleLane) {
            singleLane = lanes.isSingle();
            activeEndPorts(mirror).values().forEach(seat -> ports.oweReregistration(seat.port()));
        }
    }

    /** Where a port is cabled tells it from a twin with its GUID. */
    private record Seat(PortId port, @Nullable PortId peer) {}

    private static Map<Guid, Seat> activeEndPorts(Mirror mirror) {
        Map<Guid, Seat> active = new HashMap<>();
        for (FabricNode node : mirror.nodes()) {
            for (FabricPort port : node.endPorts()) {
                if (port.isActive()) {
                    active.put(port.guid(), new Seat(node.idOf(port), port.peer()));
                }
            }
        }
        return active;
    }

    private static boolean hasArmedAdapter(Mirror mirror) {
        return mirror.nodes().stream()
                .filter(node -> !node.isSwitch())
                .flatMap(node -> node.ports().stream())
                .anyMatch(port -> port.state() == PortState.ARMED);
    }

    private void publish(Run run, Strategist.Design design, Set<Link> held, boolean up) {
        Fabric fabric = run.mirror().freeze();
        Plan plan = design.plan();
        Layout layout = publisher.layoutOf(fabric, plan);
        Verdict verdict = run.session().failures().isEmpty() ? plan.verdict() : verifyAsInstalled(fabric, layout, plan);
        publisher.publish(
                fabric,
                layout,
                plan,
                new Assessment(up, verdict, plan.routes().refusals(), run.problems(), held, design.kept()));
    }

    /** After a failed write the switches hold a mixture of plans, which no proof covers. */
    private static Verdict verifyAsInstalled(Fabric fabric, Layout layout, Plan plan) {
        return Verifier.verify(layout.tables(fabric::lft), plan.routing().lanes(), Scope.ALL_PORTS);
    }
}
