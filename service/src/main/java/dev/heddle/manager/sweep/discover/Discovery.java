package dev.heddle.manager.sweep.discover;

import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Brings a mirror in line with the fabric, wave by wave outwards from the manager. A first discovery, a light sweep and
 * the repair after a trap differ only in their {@link DiscoveryScope}: each looks further wherever it finds a change.
 */
public final class Discovery {
    private static final int DEAD_ENDS_RETRIED_AT_ONCE = 16;
    private static final int READS_BEFORE_GIVING_UP = 3;

    private final SmpSession session;
    private final Mirror mirror;
    private final boolean clearChangeFlags;
    private final Agenda agenda;
    private final Prober prober;
    private final Linker linker;
    private final Map<PortId, Integer> failedReads = new HashMap<>();
    private final Set<Link> interrupted = new LinkedHashSet<>();

    /** @param clearChangeFlags whether to clear PortStateChange on the switches that were known before */
    public Discovery(SmpSession session, Mirror mirror, boolean clearChangeFlags) {
        this.session = session;
        this.mirror = mirror;
        this.clearChangeFlags = clearChangeFlags;
        agenda = new Agenda(mirror);
        prober = new Prober(session, mirror, agenda);
        linker = new Linker(mirror, agenda);
    }

    /**
     * Returns the links that went down since the last look, even if they are back.
     *
     * @throws LocalPortException if the manager's own node cannot be read
     */
    public Set<Link> run(DiscoveryScope scope) {
        findLocalPort();
        Set<PortId> settled = new HashSet<>(mirror.deadEnds());
        schedule(scope);
        explore();
        confirmSilence(settled);
        if (scope.everywhere() == DiscoveryDepth.SWITCH_INFO) {
            retry(mirror.deadEnds());
            confirmSilence(settled);
        }
        if (linker.hasOpenSightings()) {
            linker.askAgain();
            explore();
            linker.preferWorkingTwins();
            explore();
            linker.turnAwayTheRest();
        }
        return interrupted;
    }

    private void findLocalPort() {
        List<Outcome> outcomes = new ArrayList<>();
        session.forEach(
                List.of(Request.get(DirectedPath.LOCAL, NodeInfo.TYPE, 0)), get -> session.ask(get, outcomes::add));
        Outcome outcome = outcomes.get(0);
        NodeInfo info = outcome.attribute(NodeInfo.TYPE).orElseThrow(() -> new LocalPortException(outcome.toString()));
        Sighting.flaw(info).ifPresent(flaw -> {
            throw new LocalPortException(flaw);
        });
        PortId local = new PortId(info.nodeGuid(), info.nodeType() == NodeType.SWITCH ? 0 : info.localPortNum());
        mirror.startAt(local);
        if (mirror.findPort(local).isEmpty()) {
            linker.admit(info, local);
        }
    }

    private void schedule(DiscoveryScope scope) {
        DiscoveryDepth everywhere = scope.everywhere();
        List<FabricNode> switches = mirror.switches();
        if (everywhere != null) {
            switches.forEach(sw -> agenda.read(new PortId(sw.guid(), 0), everywhere));
        }

        if (!mirror.isSwitch(mirror.local().node())) {
            // Back to back there is no switch to report a change.
            boolean inFull = switches.isEmpty() || everywhere == DiscoveryDepth.NEIGHBOURS;
            agenda.read(mirror.local(), inFull ? DiscoveryDepth.NEIGHBOURS : DiscoveryDepth.PORTS);
        }
        scope.suspects().forEach(suspect -> agenda.read(suspect, DiscoveryDepth.PORTS));
    }

    /**
     * A cable that is pulled after its port was read looks like a silent node, there or further along the route. Once it is
     * back at Init, no later reading tells it from one. So each new silence is tested again, after its route has been read anew.
     */
    private void confirmSilence(Set<PortId> settled) {
        while (session.hasWaited()) {
            List<PortId> fresh = Stream.concat(mirror.deadEnds().stream().filter(this::isSilent), unexplained())
                    .filter(port -> !settled.contains(port))
                    .toList();
            if (fresh.isEmpty()) {
                return;
            }
            settled.addAll(fresh);
            for (PortId port : fresh) {
                mirror.exitsTowards(port).forEach(exit -> agenda.readAgain(exit, DiscoveryDepth.PORTS));
                agenda.readAgain(port, DiscoveryDepth.PORTS);
                agenda.forgetProbe(port);
            }
            explore();
            retry(fresh.stream().filter(this::isSilent).toList());
        }
    }

    /** Ports that are up and lead nowhere, as when the switch behind one was dropped for the silence of all its links. */
    private Stream<PortId> unexplained() {
        Stream<PortId> ofSwitches =
                mirror.switches().stream().flatMap(sw -> sw.ports().stream().map(sw::idOf));
        return Stream.concat(Stream.of(mirror.local()), ofSwitches)
                .filter(port -> port.number() != 0
                        && mirror.port(port).isUp()
                        && mirror.peerOf(port) == null
                        && mirror.deadEnd(port).isEmpty());
    }

    private boolean isSilent(PortId port) {
        return mirror.deadEnd(port)
                .filter(problem -> problem.kind() == Problem.Kind.SILENT_NEIGHBOUR)
                .isPresent();
    }

    /** Each dead end that is still silent costs a timeout, so a few are tried at a time, for as long as some answer. */
    private void retry(List<PortId> waiting) {
        for (int first = 0; first < waiting.size(); first += DEAD_ENDS_RETRIED_AT_ONCE) {
            List<PortId> tried = waiting.subList(first, Math.min(first + DEAD_ENDS_RETRIED_AT_ONCE, waiting.size()));
            tried.forEach(agenda::probe);
            explore();
            if (tried.stream().allMatch(port -> mirror.deadEnd(port).isPresent())) {
                return;
            }
        }
    }

    private void explore() {
        while (!agenda.isDone()) {
            readNearest();
            mirror.dropUnreachable();
            linker.note(prober.probe(agenda.takeProbes()));
            mirror.dropUnreachable();
            linker.resolve();
        }
    }

    private void readNearest() {
        Map<PortId, DiscoveryDepth> wave = agenda.takeNearest();
        List<NodeReader> readers = new ArrayList<>();
        session.forEach(wave.entrySet(), agent -> readers.add(startReading(agent.getKey(), agent.getValue())));
        // Failures are judged by the routes as they were, so before any answer changes a link.
        Map<NodeReader, List<PortId>> failedRoutes = new HashMap<>();
        readers.stream()
                .filter(reader -> reader.failure() != null)
                .forEach(reader -> failedRoutes.put(reader, mirror.exitsTowards(reader.target())));
        for (NodeReader reader : readers) {
            DiscoveryDepth depth = wave.getOrDefault(reader.target(), DiscoveryDepth.PORTS);
            List<PortId> route = failedRoutes.get(reader);
            if (route == null) {
                accept(reader, depth);
            } else {
                recover(reader, depth, route);
            }
        }
    }

    private NodeReader startReading(PortId agent, DiscoveryDepth depth) {
        NodeReader reader = new NodeReader(session, mirror, agent);
        // A node that this discovery added may belong to another master, so nothing is written to it yet.
        boolean isNew = linker.isNew(agent.node());
        Runnable read = mirror.isSwitch(agent.node())
                ? () -> reader.readSwitch(depth == DiscoveryDepth.SWITCH_INFO, clearChangeFlags && !isNew)
                : reader::readAdapterPort;
        if (isNew || depth != DiscoveryDepth.PORTS || agent.equals(mirror.local())) {
            read.run();
        } else {
            reader.afterIdentifying(read);
        }
        return reader;
    }

    private void accept(NodeReader reader, DiscoveryDepth asked) {
        PortId agent = reader.target();
        if (reader.ports().isEmpty()) {
            agenda.markRead(agent, DiscoveryDepth.SWITCH_INFO);
            return;
        }
        DiscoveryDepth depth = asked == DiscoveryDepth.SWITCH_INFO ? DiscoveryDepth.PORTS : asked;
        agenda.markRead(agent, depth);
        FabricNode before = mirror.node(agent.node());
        FabricNode after = NodeMerge.merge(before, reader);
        mirror.put(after);
        for (int number : reader.ports().keySet()) {
            if (number != 0) {
                follow(new PortId(agent.node(), number), before.port(number).orElseThrow(), depth);
            }
        }
    }

    /** Draws the consequences of a port's new state for its link. */
    private void follow(PortId id, FabricPort before, DiscoveryDepth depth) {
        FabricPort now = mirror.port(id);
        PortId peer = now.peer();
        boolean wentDown = !now.isUp() || now.state().compareTo(before.state()) < 0;
        if (wentDown) {
            agenda.forgetProbe(id);
        }
        if (peer != null && wentDown) {
            interrupted.add(new Link(id, peer));
            agenda.read(peer, DiscoveryDepth.PORTS);
        }
        if (!now.isUp()) {
            mirror.unlink(id);
            mirror.clearDeadEnd(id);
            return;
        }
        boolean trusted = peer == null ? mirror.deadEnd(id).isPresent() : before.isActive() && now.isActive();
        boolean forwards = mirror.isSwitch(id.node()) || id.equals(mirror.local());
        if (forwards && (depth == DiscoveryDepth.NEIGHBOURS || !trusted)) {
            agenda.probe(id);
        }
    }

    /** Blames an unanswered reading on the route first, then on its last link, and at last on the node. */
    private void recover(NodeReader reader, DiscoveryDepth depth, List<PortId> route) {
        PortId agent = reader.target();
        String cause = String.valueOf(reader.failure());
        if (route.isEmpty()) {
            throw new LocalPortException(cause);
        }
        List<PortId> unchecked = route.stream()
                .filter(exit -> !agenda.hasRead(exit, DiscoveryDepth.PORTS))
                .toList();
        unchecked.forEach(exit -> agenda.read(exit, DiscoveryDepth.PORTS));
        int failures = unchecked.isEmpty() ? failedReads.merge(agent, 1, Integer::sum) : 0;
        if (failures >= READS_BEFORE_GIVING_UP) {
            mirror.neighboursOf(agent).forEach(neighbour -> mirror.markDeadEnd(reader.problemAt(neighbour)));
            return;
        }
        if (failures > 1) {
            mirror.markDeadEnd(reader.problemAt(route.get(route.size() - 1)));
        }
        // A reading that failed half way may have cleared PortStateChange, so SwitchInfo alone would show nothing.
        agenda.read(agent, depth == DiscoveryDepth.SWITCH_INFO ? DiscoveryDepth.PORTS : depth);
    }
}
