package dev.heddle.manager.diagnosis;

import dev.heddle.analysis.PathTrace;
import dev.heddle.ib.PKey;
import dev.heddle.manager.diagnosis.Connectivity.Outcome;
import dev.heddle.manager.diagnosis.Connectivity.Pair;
import dev.heddle.manager.election.Manager;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.snapshot.Reach;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Takes a pair of ports as far as {@link Reach} does, and then finds the cause of where it stopped. */
final class PairCheck {
    private static final String READ_PROBLEMS = "Read the subnet's problems, and ask the master for a heavy sweep.";
    private static final String READ_QOS = "Read the QoS policy and its warnings, and change the level or sl2vl.";
    private static final String START_MANAGER = "Start a subnet manager, or find out why none becomes master.";

    /** What stands between two ports. */
    record Obstacle(Outcome outcome, String detail, String advice) {}

    private final Subnet subnet;
    private final Snapshot snapshot;
    private final PKey partition;
    private final KeyCheck keys;
    private final boolean hasMaster;

    PairCheck(Subnet subnet, Snapshot snapshot, PKey partition) {
        this.subnet = subnet;
        this.snapshot = snapshot;
        this.partition = partition;
        this.keys = new KeyCheck(subnet, snapshot, partition);
        this.hasMaster = subnet.state() == ManagerState.MASTER
                || subnet.managers().stream().anyMatch(Manager::isMaster);
    }

    Pair of(EndPort from, EndPort to) {
        Reach reach = Reach.between(snapshot, from.guid(), to.guid(), partition);
        List<EndPort> both = List.of(from, to);
        Optional<Obstacle> obstacle = both.stream()
                .flatMap(port -> missing(port).stream())
                .findFirst()
                .or(() -> both.stream().flatMap(port -> notUp(port).stream()).findFirst())
                .or(() -> switch (reach.outcome()) {
                    case PORT_DOWN -> Optional.of(new Obstacle(Outcome.LINK_NOT_ACTIVE, reach.cause(), READ_PROBLEMS));
                    case NO_SHARED_PARTITION -> Optional.of(keys.whyNoneShared(from, to));
                    case NO_ROUTE -> Optional.of(reach.wayBack() ? noRoute(to, from) : noRoute(from, to));
                    case DENIED_BY_QOS ->
                        onTheWay(from, to, reach.pKey())
                                .or(() -> Optional.of(new Obstacle(Outcome.DENIED_BY_QOS, reach.cause(), READ_QOS)));
                    case REACHABLE -> onTheWay(from, to, reach.pKey());
                });
        Obstacle found = obstacle.orElseGet(() -> new Obstacle(
                Outcome.CONNECTED,
                "the fabric carries traffic both ways between " + label(from.id()) + " and " + label(to.id()) + ", in "
                        + keys.name(reach.pKey()),
                ""));
        return new Pair(from, to, found.outcome(), found.detail(), found.advice(), reach.pKey(), reach.wayBack());
    }

    boolean knowsKeys(EndPort port) {
        return snapshot.fabric()
                .port(port.id())
                .map(held -> held.pKeys() != null)
                .orElse(true);
    }

    private Optional<Obstacle> missing(EndPort port) {
        if (snapshot.topology().endPort(port.guid()).isPresent()) {
            return Optional.empty();
        }
        Optional<PortId> place = subnet.history()
                .lastSeen(port.guid())
                .flatMap(node -> node.port(port.port().number()))
                .map(last -> last.peer());
        boolean withSwitch = place.filter(
                        peer -> snapshot.topology().node(peer.node()).isEmpty())
                .isPresent();
        return Optional.of(new Obstacle(
                Outcome.MISSING,
                label(port.id()) + " is missing"
                        + Wording.when(
                                subnet.history()
                                        .missingSince(port.node().guid())
                                        .orElse(null),
                                null)
                        + place.map(peer -> ", and was on " + label(peer)).orElse("")
                        + (withSwitch ? ", whose switch is missing too" : ""),
                withSwitch || port.node().isSwitch()
                        ? "Check the switch's power and its uplinks."
                        : "Check the host's power, driver and cable, and that the switch's port is not disabled."));
    }

    private Optional<Obstacle> notUp(EndPort port) {
        Optional<Obstacle> obstacle = snapshot.lids().lidOf(port.guid()).isUnicast()
                ? RouteEnds.whyInactive(port.id(), snapshot)
                        .map(state -> new Obstacle(Outcome.LINK_NOT_ACTIVE, state, READ_PROBLEMS))
                : Optional.of(new Obstacle(Outcome.NO_LID, label(port.id()) + " has no LID", READ_PROBLEMS));
        return obstacle.map(this::unlessNoMaster);
    }

    private Obstacle noRoute(EndPort from, EndPort to) {
        String where = RouteEnds.whyUndelivered(trace(from, to), snapshot).orElse("the tables do not deliver");
        Set<Link> avoided = subnet.drains().avoidedLinks(snapshot.topology());
        boolean isDrained = Stream.of(from, to).anyMatch(port -> isCutOff(port, avoided));
        return unlessNoMaster(new Obstacle(
                Outcome.NO_ROUTE,
                "there is no route from " + label(from.id()) + " to " + label(to.id()) + ", as " + where,
                isDrained
                        ? "End the forced drain that cuts one of them off."
                        : "Read the routing verdict. " + READ_PROBLEMS));
    }

    /** Whether drains have taken its own link, or all that join its switch to others. */
    private boolean isCutOff(EndPort port, Set<Link> avoided) {
        List<Link> uplinks = snapshot.topology().node(HostPaths.attachment(port)).stream()
                .flatMap(sw -> sw.links().stream())
                .filter(snapshot.topology()::joinsSwitches)
                .toList();
        return (port.port().peer() != null
                        && avoided.contains(new Link(port.id(), port.port().peer())))
                || (!uplinks.isEmpty() && avoided.containsAll(uplinks));
    }

    private Optional<Obstacle> onTheWay(EndPort from, EndPort to, PKey key) {
        List<PathTrace> ways = List.of(trace(from, to), trace(to, from));
        return ways.stream()
                .flatMap(way -> RouteEnds.whyInactive(way, snapshot).stream())
                .findFirst()
                .map(state -> unlessNoMaster(
                        new Obstacle(Outcome.LINK_NOT_ACTIVE, "on their route, " + state, READ_PROBLEMS)))
                .or(() -> ways.stream()
                        .flatMap(way -> keys.whyFiltered(way, key).stream())
                        .findFirst())
                .or(() -> hasMaster
                        ? Optional.empty()
                        : Optional.of(new Obstacle(
                                Outcome.NO_MASTER,
                                "open connections go on, but no manager is master to answer the path queries of new ones",
                                START_MANAGER)));
    }

    /** What a master would mend is put down to the lack of one. */
    private Obstacle unlessNoMaster(Obstacle obstacle) {
        return hasMaster
                ? obstacle
                : new Obstacle(Outcome.NO_MASTER, obstacle.detail() + ", and no manager is master", START_MANAGER);
    }

    private PathTrace trace(EndPort from, EndPort to) {
        return snapshot.tracer()
                .trace(
                        snapshot.topology().endPort(from.guid()).orElseThrow(),
                        snapshot.lids().lidOf(to.guid()));
    }

    private String label(PortId port) {
        return (snapshot.topology().node(port.node()).isPresent()
                        ? snapshot.topology()
                        : subnet.history().withMissingNodes())
                .labels()
                .of(port);
    }
}
