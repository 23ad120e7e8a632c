package dev.heddle.manager.sweep.discover;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Asks who is behind ports, and marks those that lead nowhere. */
final class Prober {
    /** A node that has ignored this many probes, and answered none, is not waited for at its other links. */
    private static final int PATIENCE = 4;

    private final SmpSession session;
    private final Mirror mirror;
    private final Agenda agenda;
    private final Map<Guid, Integer> ignored = new HashMap<>();
    private final Set<Guid> answered = new HashSet<>();
    private final List<Sighting> sightings = new ArrayList<>();
    private final List<Problem> deadEnds = new ArrayList<>();

    Prober(SmpSession session, Mirror mirror, Agenda agenda) {
        this.session = session;
        this.mirror = mirror;
        this.agenda = agenda;
    }

    List<Sighting> probe(List<PortId> ports) {
        sightings.clear();
        deadEnds.clear();
        session.forEach(ports, port -> {
            if (mirror.findPort(port).filter(FabricPort::isUp).isPresent()) {
                // Giving up a link in use is costly, so it gets a second round of retries.
                send(port, mirror.peerOf(port) == null ? 1 : 2);
            }
        });
        for (Problem deadEnd : deadEnds) {
            PortId formerPeer = mirror.peerOf(deadEnd.port());
            mirror.markDeadEnd(deadEnd);
            if (formerPeer != null) {
                agenda.read(formerPeer, DiscoveryDepth.PORTS);
            }
        }
        return List.copyOf(sightings);
    }

    private void send(PortId port, int rounds) {
        PortId expected = mirror.peerOf(port);
        if (!mirror.pathTo(port).canExtend()) {
            deadEnds.add(new Problem(Problem.Kind.TOO_FAR, port, "what is behind it is more than 63 hops away"));
        } else if (rounds == 0 || (expected != null && isGivenUp(expected.node()))) {
            deadEnds.add(silence(port, "no answer"));
        } else {
            Request request = Request.get(mirror.pathBeyond(port), NodeInfo.TYPE, 0);
            boolean wasSilent = mirror.deadEnd(port)
                    .filter(problem -> problem.kind() == Problem.Kind.SILENT_NEIGHBOUR)
                    .isPresent();
            session.ask(wasSilent ? request.withRetries(0) : request, outcome -> {
                if (outcome instanceof Outcome.Answered) {
                    accept(port, outcome, rounds);
                    return;
                }
                if (expected != null) {
                    ignored.merge(expected.node(), 1, Integer::sum);
                }
                send(port, rounds - 1);
            });
        }
    }

    private boolean isGivenUp(Guid node) {
        return ignored.getOrDefault(node, 0) >= PATIENCE && !answered.contains(node);
    }

    private void accept(PortId port, Outcome answer, int rounds) {
        Optional<Sighting> sighting = answer.attribute(NodeInfo.TYPE).map(seen -> new Sighting(port, seen));
        sighting.ifPresent(each -> answered.add(each.seen().nodeGuid()));
        Optional<String> flaw = sighting.map(Sighting::flaw).orElseGet(() -> Optional.of("NodeInfo: " + answer));
        if (flaw.isEmpty()) {
            sighting.ifPresent(sightings::add);
        } else if (rounds > 1) {
            send(port, rounds - 1);
        } else {
            deadEnds.add(invalid(port, flaw.get()));
        }
    }

    static Problem invalid(PortId port, String flaw) {
        return new Problem(Problem.Kind.INVALID_NODE, port, "the node behind it is left out: " + flaw);
    }

    static Problem silence(PortId port, String cause) {
        return new Problem(
                Problem.Kind.SILENT_NEIGHBOUR,
                port,
                "the link is up, but the node behind it cannot be read (" + cause
                        + "); it may be hung, or hold another M_Key");
    }
}
