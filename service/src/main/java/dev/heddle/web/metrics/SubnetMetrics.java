package dev.heddle.web.metrics;

import com.google.common.collect.Iterables;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.transport.TransportCounters;
import dev.heddle.ib.transport.TransportCounters.Counter;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.snapshot.Assessment;
import dev.heddle.manager.snapshot.PortStanding;
import dev.heddle.manager.state.PolicyProblem;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Problem;
import dev.heddle.plan.routing.engine.EngineCatalogue;
import dev.heddle.plan.routing.repair.Adoption;
import dev.heddle.policy.groups.Group;
import dev.heddle.policy.groups.GroupDefinition.Origin;
import dev.heddle.policy.partition.TenancyProblem;
import dev.heddle.verify.Verdict;
import dev.heddle.web.rpc.Views;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.springframework.stereotype.Component;

/** The meters of each subnet, for as long as it exists. Every label has a closed set of values, and none names a port. */
@Component
final class SubnetMetrics implements Subnets.Listener {
    private final MeterRegistry registry;
    private final Subnets subnets;
    private final Views views;

    SubnetMetrics(MeterRegistry registry, Views views) {
        this.registry = registry;
        this.subnets = views.subnets();
        this.views = views;
        subnets.listen(this);
    }

    @Override
    public void added(Subnet subnet) {
        Meters meters = new Meters(registry, Tags.of("subnet", subnet.name()));
        manager(meters, subnet);
        fabric(meters, subnet);
        routing(meters, subnet);
        multicast(meters, subnet);
        mads(meters, subnet.madCounters());
        SweepMetrics.follow(meters, subnet);
        RerouteMetrics.register(meters, subnet);
        KeyMetrics.register(meters, subnet);
        SaMetrics.register(meters, subnet);
        JobMetrics.register(meters, subnet);
        LinkHealthMetrics.register(meters, subnet);
        UpkeepMetrics.register(meters, subnet);
    }

    @Override
    public void removed(Subnet subnet) {
        registry.getMeters().stream()
                .filter(meter -> subnet.name().equals(meter.getId().getTag("subnet")))
                .forEach(registry::remove);
    }

    private void manager(Meters meters, Subnet subnet) {
        meters.flag(
                "subnet.up",
                "Whether this manager has made the fabric work",
                () -> assessment(subnet).up());
        meters.flag(
                "subnet.simulated",
                "Whether the fabric is the built-in simulator",
                () -> subnets.simulator(subnet.name()).isPresent());
        for (ManagerState state : ManagerState.values()) {
            meters.with("state", state)
                    .flag("manager.state", "1 for the state that this manager is in", () -> subnet.state() == state);
        }
        for (SmState state : SmState.values()) {
            meters.with("state", state)
                    .gauge(
                            "other.managers",
                            "Other managers on the subnet",
                            () -> subnet.managers().stream()
                                    .filter(other -> other.state() == state)
                                    .count());
        }
        for (PolicyProblem.Kind kind : PolicyProblem.Kind.values()) {
            meters.with("kind", kind)
                    .gauge(
                            "policy.problems",
                            "What is wrong with the stored policy, or with this manager's knowledge of it",
                            () -> subnet.policyStatus().problems().stream()
                                    .filter(problem -> problem.kind() == kind)
                                    .count());
        }
        meters.gauge(
                "kept.settings",
                "Another manager's settings that wait for an operator",
                () -> assessment(subnet).kept().size());
        Supplier<List<PortStanding>> standings = Meters.oncePerScrape(subnet.links()::standings);
        for (PortStanding.Kind kind : PortStanding.Kind.values()) {
            meters.with("kind", kind)
                    .gauge(
                            "port.standings",
                            "Ports, by how they stand towards forced rates, congestion control and the babbling policy",
                            () -> standings.get().stream()
                                    .filter(standing -> standing.kind() == kind)
                                    .mapToInt(PortStanding::count)
                                    .sum());
        }
    }

    private void fabric(Meters meters, Subnet subnet) {
        for (PortState state : List.of(PortState.INIT, PortState.ARMED, PortState.ACTIVE)) {
            Meters inState = meters.with("state", state);
            inState.gauge(
                    "links",
                    "Links, by the lower state of their ends",
                    () -> views.of(subnet.name())
                            .map(view -> view.linksByState().get(state))
                            .orElse(0));
            for (NodeType type : NodeType.values()) {
                inState.with("type", type)
                        .gauge(
                                "nodes",
                                "Nodes, by the lowest state of their linked ports",
                                () -> subnet.snapshot().fabric().nodes().values().stream()
                                        .filter(node -> node.info().nodeType() == type && stateOf(node) == state)
                                        .count());
            }
        }
        meters.gauge(
                "held.links",
                "Links that are kept out of routing because they flap, count errors or cannot be configured",
                () -> assessment(subnet).heldLinks().size());
        for (TenancyProblem.Kind kind : TenancyProblem.Kind.values()) {
            meters.with("kind", kind)
                    .gauge(
                            "fabric.problems",
                            "Things that are wrong with the fabric",
                            () -> subnet.tenancyProblems().stream()
                                    .filter(problem -> problem.kind() == kind)
                                    .count());
        }
        for (Problem.Kind kind : Problem.Kind.values()) {
            meters.with("kind", kind)
                    .gauge(
                            "fabric.problems",
                            "Things that are wrong with the fabric",
                            () -> assessment(subnet).problems().stream()
                                    .filter(problem -> problem.kind() == kind)
                                    .count());
        }
    }

    private static void routing(Meters meters, Subnet subnet) {
        for (String engine : Iterables.concat(EngineCatalogue.names(), List.of(Adoption.ENGINE))) {
            Meters ofEngine = meters.with("engine", engine);
            ofEngine.flag(
                    "routing.engine",
                    "1 for the engine that made the routes",
                    () -> subnet.snapshot()
                            .plan()
                            .filter(plan -> plan.routes().engine().equals(engine))
                            .isPresent());
            ofEngine.flag(
                    "routing.refused",
                    "1 for an engine that was tried, and whose tables were not installed",
                    () -> assessment(subnet).refusals().stream()
                            .anyMatch(refusal -> refusal.engine().equals(engine)));
        }
        for (Verdict.Outcome outcome : Verdict.Outcome.values()) {
            meters.with("outcome", outcome)
                    .flag(
                            "routing.verdict",
                            "1 for the verdict on the acknowledged tables",
                            () -> verdict(subnet)
                                    .filter(verdict -> verdict.outcome() == outcome)
                                    .isPresent());
        }
        meters.flag(
                "routing.hosts.affected",
                "Whether the acknowledged tables lose traffic between hosts, or let it deadlock",
                () -> verdict(subnet).filter(Verdict::affectsHosts).isPresent());
        faults(meters, subnet, "unreachable_path", Verdict.Totals::unreachablePairs);
        faults(meters, subnet, "forwarding_loop", Verdict.Totals::forwardingLoops);
        faults(meters, subnet, "credit_loop", Verdict.Totals::creditLoops);
        faults(meters, subnet, "missing_lane", Verdict.Totals::missingVls);
        faults(meters, subnet, "broken_tree", Verdict.Totals::brokenTrees);
        meters.gauge(
                "routing.virtual.lanes",
                "The VLs that the routes need",
                () -> subnet.snapshot().vls().count());
    }

    private static void faults(Meters meters, Subnet subnet, String kind, ToLongFunction<Verdict.Totals> total) {
        meters.with("kind", kind)
                .gauge(
                        "routing.faults",
                        "What the verifier found in the acknowledged tables",
                        () -> verdict(subnet)
                                .map(verdict -> total.applyAsLong(verdict.totals()))
                                .orElse(0L));
    }

    private static void multicast(Meters meters, Subnet subnet) {
        for (Origin origin : Origin.values()) {
            meters.with("origin", origin)
                    .gauge(
                            "multicast.groups",
                            "Multicast groups, by who made them",
                            () -> groups(subnet).stream()
                                    .filter(group -> group.origin() == origin)
                                    .count());
        }
        meters.gauge(
                "multicast.members",
                "The members of all multicast groups",
                () -> groups(subnet).stream()
                        .mapToLong(group -> group.members().size())
                        .sum());
    }

    private static void mads(Meters meters, TransportCounters counters) {
        for (Method method : Method.values()) {
            meters.with("method", method)
                    .counter("mads.sent", "MADs sent, retries included", () -> counters.sent(method));
        }
        for (Counter counter : Counter.values()) {
            meters.counter(
                    "mads." + counter.name().toLowerCase(Locale.ROOT), help(counter), () -> counters.get(counter));
        }
    }

    private static String help(Counter counter) {
        return switch (counter) {
            case RECEIVED -> "Responses and requests that arrived";
            case TIMED_OUT -> "Requests that no attempt got an answer to";
            case RETRIED -> "Attempts after a request's first";
            case SEND_FAILED -> "MADs that never left this host";
            case MALFORMED -> "MADs that could not be decoded";
            case UNEXPECTED -> "Responses that nothing waited for, and requests that nothing handles";
            case HANDLER_FAILED -> "MADs whose handling failed";
        };
    }

    private static PortState stateOf(FabricNode node) {
        PortState lowest = PortState.ACTIVE;
        for (FabricPort port : node.ports()) {
            if (port.peer() != null && port.isUp() && port.state().compareTo(lowest) < 0) {
                lowest = port.state();
            }
        }
        return lowest;
    }

    private static Assessment assessment(Subnet subnet) {
        return subnet.snapshot().assessment();
    }

    private static Optional<Verdict> verdict(Subnet subnet) {
        return Optional.ofNullable(assessment(subnet).verdict());
    }

    private static Collection<Group> groups(Subnet subnet) {
        return subnet.membership().groups().all();
    }
}
