package dev.heddle.manager.sweep;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.SmControl;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.transport.Request;
import dev.heddle.manager.election.Decision;
import dev.heddle.manager.election.Election;
import dev.heddle.manager.election.Liveness;
import dev.heddle.manager.election.Manager;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.election.SilentManager;
import dev.heddle.manager.event.EventType;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A sweep's part in the election: it asks the other managers how they stand, and acts on the decision. */
final class Elector {
    /** What the sweep may do next. */
    enum Outcome {
        WRITE,
        READ,
        /** A second master has yet to hand over, or one that is silent to answer. */
        WAIT
    }

    private final SweepContext context;
    private final Election election;
    private Set<PortId> asked = Set.of();
    private Set<Guid> strangers = Set.of();
    private long termOfLastWait = -1;

    /** The ports that claim to run a manager in the fabric that was last examined. */
    private final Set<PortId> claimants = new HashSet<>();

    private Fabric examined = Fabric.EMPTY;
    private volatile List<Manager> managers = List.of();
    private volatile List<Manager> unlisted = List.of();

    Elector(SweepContext context) {
        this.context = context;
        election = context.election();
    }

    List<Manager> managers() {
        return managers;
    }

    List<Manager> unlisted() {
        return unlisted;
    }

    /** Whether the same ports as last time claim to run a manager, and none of them is under suspicion. */
    boolean knowsAllManagers(Mirror mirror, Set<PortId> suspects) {
        return managerPorts(mirror).equals(asked) && asked.stream().noneMatch(suspects::contains);
    }

    /** Costs time only for the nodes that have changed since the last call. */
    void noteClaimants(Fabric fabric) {
        claimants.removeIf(id -> fabric.port(id).filter(Elector::isClaimant).isEmpty());
        for (FabricNode node : fabric.changedSince(examined)) {
            node.endPorts().stream().filter(Elector::isClaimant).forEach(port -> claimants.add(node.idOf(port)));
        }
        examined = fabric;
    }

    private static boolean isClaimant(FabricPort port) {
        return port.info().has(Capability.IS_SM);
    }

    Outcome hold(SweepRun run) {
        List<SilentManager> silent = poll(run);
        if (standsAside(run)) {
            return Outcome.WAIT;
        }
        Optional<Decision> decided = election.decide(run.term(), managers, silent);
        if (decided.isEmpty()) {
            return Outcome.READ;
        }
        Decision decision = decided.get();
        if (decision instanceof Decision.Follow follow) {
            stepBack(run, follow.leader(), "manager " + follow.leader() + " leads the subnet");
            return Outcome.READ;
        }
        if (decision instanceof Decision.HandOver handOver) {
            // The successor reads our state at once, so the Set is made up first and sent when we are standby.
            Request request = control(handOver.successor(), SmControl.HANDOVER, SmState.MASTER);
            if (stepBack(run, handOver.successor(), "it handed over to manager " + handOver.successor())) {
                context.transport().exchange(request);
            }
            return Outcome.READ;
        }
        if (decision instanceof Decision.Wait wait) {
            noteRival(run, wait.rival());
            return Outcome.WAIT;
        }
        if (decision instanceof Decision.AwaitAnswer await) {
            noteWait(await.manager());
            return Outcome.WAIT;
        }
        if (run.term().state() == ManagerState.DISCOVERING) {
            if (SilentPlaces.mayHideMaster(context, run.mirror())) {
                return Outcome.WAIT;
            }
            election.lead(run.term()).ifPresent(run::continueIn);
        }
        return run.term().state() == ManagerState.MASTER ? Outcome.WRITE : Outcome.READ;
    }

    /** A master that cannot read the fabric would stay so, since the peer that can keeps the ports' leases from ending. */
    private boolean standsAside(SweepRun run) {
        ManagerState state = run.term().state();
        boolean aside = (state == ManagerState.MASTER || state == ManagerState.DISCOVERING)
                && SilentPlaces.hidePeer(context, run.mirror());
        election.standAside(aside);
        if (aside && state == ManagerState.MASTER) {
            election.discover(
                            run.term(),
                            "another manager can read more of the fabric, whose M_Keys depend on its cables")
                    .ifPresent(run::continueIn);
        }
        return aside;
    }

    private void noteRival(SweepRun run, Manager rival) {
        if (termOfLastWait != run.term().number()) {
            termOfLastWait = run.term().number();
            context.events()
                    .add(
                            EventType.FOREIGN_MANAGER,
                            "manager " + rival + " is master too; nothing is written until it hands over",
                            rival.port());
        }
    }

    private void noteWait(SilentManager manager) {
        if (election.liveness().beginsWait(manager.guid())) {
            context.events().add(EventType.FOREIGN_MANAGER, manager.explanation(), manager.port());
        }
    }

    /** Tells the manager that handed over that we have taken the fabric. OpenSM does not wait for this; others may. */
    void acknowledgeHandover(Election.Term term) {
        managers.stream()
                .filter(manager -> manager.guid().equals(term.predecessor()))
                .forEach(predecessor -> context.transport()
                        .submit(control(predecessor, SmControl.ACKNOWLEDGE, SmState.STANDBY), outcome -> {}));
    }

    private boolean stepBack(SweepRun run, Manager leader, String reason) {
        Optional<Election.Term> next = election.follow(run.term(), leader, reason);
        next.ifPresent(run::continueIn);
        return next.isPresent();
    }

    private Request control(Manager to, SmControl control, SmState claimed) {
        Mad set = Smp.set(to.path(), election.info().with(SmInfo.SM_STATE, claimed.code()), control.modifier());
        return new Request(Address.DIRECTED, election.mark(set))
                .withMKey(context.keys().keyFor(to.guid()));
    }

    /** Returns the managers that gave no answer and must be waited for. */
    private List<SilentManager> poll(SweepRun run) {
        Mirror mirror = run.mirror();
        Liveness liveness = election.liveness();
        List<Manager> found = new ArrayList<>();
        List<SilentManager> silent = new ArrayList<>();
        Set<Guid> present = new HashSet<>();
        asked = managerPorts(mirror);
        run.session().forEach(asked, id -> {
            FabricPort port = mirror.port(id);
            DirectedPath path = mirror.pathTo(id);
            // Our own SMInfo holds the SM_Key.
            Request question = run.term().state() == ManagerState.OBSERVING
                            || !election.candidacy().allows(port.guid())
                    ? Request.get(path, SmInfo.TYPE, 0)
                    : election.question(path);
            run.session().ask(question, outcome -> {
                if (Liveness.isRefusal(outcome)) {
                    return;
                }
                present.add(port.guid());
                Optional<SmInfo> answer = outcome.attribute(SmInfo.TYPE)
                        .filter(info -> info.get(SmInfo.SM_STATE) <= SmState.MASTER.code());
                if (answer.isPresent()) {
                    Manager manager = describe(id, port, path, answer.get(), election.hear(outcome));
                    liveness.noteAnswer(manager.guid(), manager.isMaster(), manager.heddle());
                    found.add(manager);
                } else {
                    liveness.noteSilence(
                                    port.guid(),
                                    id,
                                    isItsOwnMaster(port),
                                    context.ticker().nanos())
                            .ifPresent(silent::add);
                }
            });
        });
        liveness.retainAll(present);
        found.sort(Comparator.comparing(Manager::guid));
        managers = List.copyOf(found);
        if (run.term().state() != ManagerState.OBSERVING) {
            reportStrangers();
        }
        reportUnlisted(present);
        silent.sort(Comparator.comparing(SilentManager::guid));
        return silent;
    }

    /**
     * A master writes its own port before it routes. A standby's port names another LID, as does that of a master that
     * has been replaced, and a port on a cold fabric names none.
     */
    private static boolean isItsOwnMaster(FabricPort port) {
        return port.isManaged() && port.info().masterSmLid().equals(port.info().lid());
    }

    private Manager describe(PortId id, FabricPort port, DirectedPath path, SmInfo info, boolean heddle) {
        return new Manager(
                port.guid(),
                id,
                port.info().lid(),
                path,
                info.priority(),
                info.state(),
                info.get(SmInfo.ACT_COUNT),
                election.trusts(info),
                heddle);
    }

    private void reportStrangers() {
        Set<Guid> present = new HashSet<>();
        for (Manager manager : managers) {
            if (!manager.trusted()
                    && election.candidacy().allows(manager.guid())
                    && present.add(manager.guid())
                    && !strangers.contains(manager.guid())) {
                context.events()
                        .add(
                                EventType.FOREIGN_MANAGER,
                                "manager " + manager
                                        + " has another SM_Key or M_Key, so the two cannot agree on a master; stop it, or give both the same keys",
                                manager.port());
            }
        }
        strangers = present;
    }

    /** One that has fallen silent stays listed, as OpenSM does so while it routes. */
    private void reportUnlisted(Set<Guid> present) {
        Map<Guid, Manager> now = new TreeMap<>();
        unlisted.forEach(manager -> now.put(manager.guid(), manager));
        now.keySet()
                .removeIf(
                        guid -> !present.contains(guid) || election.candidacy().allows(guid));
        for (Manager manager : managers) {
            if (!election.candidacy().allows(manager.guid()) && now.put(manager.guid(), manager) == null) {
                context.events().add(EventType.UNLISTED_MANAGER, manager.asUnlisted(), manager.port());
            }
        }
        unlisted = List.copyOf(now.values());
    }

    /** An observer may share its port with the master. */
    private Set<PortId> managerPorts(Mirror mirror) {
        noteClaimants(mirror.freeze());
        Set<PortId> ports = new TreeSet<>(claimants);
        if (election.state() != ManagerState.OBSERVING) {
            ports.remove(mirror.local());
        }
        return ports;
    }
}
