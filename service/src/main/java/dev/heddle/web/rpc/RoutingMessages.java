package dev.heddle.web.rpc;

import com.google.common.primitives.Ints;
import dev.heddle.analysis.Balance;
import dev.heddle.api.v1.LinkRef;
import dev.heddle.api.v1.PortRef;
import dev.heddle.api.v1.Problem;
import dev.heddle.api.v1.RerouteAdvice;
import dev.heddle.api.v1.Routing;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.Plan;
import dev.heddle.plan.Refusal;
import dev.heddle.plan.RerouteGain;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.RoutingWarning;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.verify.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Routes as messages, for a live subnet and for one that is only supposed. */
record RoutingMessages(View view) {
    /** The routes that the switches acknowledged. */
    Routing installed() {
        Snapshot snapshot = view.snapshot();
        Routing.Builder routing = routing(
                        view.subnet().settings().sweeps().routing(),
                        snapshot.assessment().refusals())
                .setName(view.name() + "/routing");
        snapshot.plan().ifPresent(plan -> describe(plan.routes(), routing));
        warnings()
                .forEach(warning -> routing.addWarningsBuilder()
                        .setKind(warning.kind().name())
                        .setSetting(warning.setting())
                        .setDetail(warning.detail())
                        .addAllNotFound(warning.absent()));
        view.subnet().rerouteGain(snapshot).map(RoutingMessages::advice).ifPresent(routing::setRerouteAdvice);
        Verdict verdict = snapshot.assessment().verdict();
        if (verdict != null) {
            judge(verdict, snapshot.graph(), snapshot.load(), routing);
            if (snapshot.plan().isEmpty()) {
                routing.setOrigin(Routing.Origin.OBSERVED)
                        .setExplanation("These routes were read back from the switches. The verdict covers static"
                                + " tables only, and is unknown while one of NVIDIA's switches routes adaptively.");
            }
        }
        return routing.build();
    }

    /** The first link with the highest figure, unless no path crosses any. */
    private Optional<LinkRef> busiest(SwitchGraph graph, IntToLongFunction figure) {
        long most =
                IntStream.range(0, graph.channelCount()).mapToLong(figure).max().orElse(0);
        return IntStream.range(0, graph.channelCount())
                .filter(channel -> most > 0 && figure.applyAsLong(channel) == most)
                .mapToObj(channel -> new Link(graph.sourcePort(channel), graph.sourcePort(graph.reverse(channel))))
                .min(Comparator.naturalOrder())
                .map(view.refs()::link);
    }

    /** These problems show at the manager's own port, since clients expect every problem to have one. */
    Stream<Problem> problems() {
        PortId local = view.snapshot().fabric().local();
        return warnings().stream()
                .filter(warning -> warning.kind() != RoutingWarning.Kind.ROUTING_OPTION_PENDING)
                .map(warning -> Problem.newBuilder()
                        .setKind(warning.kind().name())
                        .setPort(
                                local == null
                                        ? PortRef.getDefaultInstance()
                                        : view.refs().port(local))
                        .setDetail(warning.detail())
                        .build());
    }

    private List<RoutingWarning> warnings() {
        return view.snapshot()
                .routingWarnings(view.subnet().settings().sweeps().routing().options());
    }

    Routing supposed(Plan plan, Verdict verdict, Snapshot.Load load) {
        Routing.Builder routing = routing(plan.routes().policy(), plan.refusals());
        describe(plan.routes(), routing);
        judge(verdict, plan.routing().tables().graph(), load, routing);
        return routing.build();
    }

    private Routing.Builder routing(RoutingPolicy policy, List<Refusal> refusals) {
        return Routing.newBuilder()
                .addAllRequestedEngines(policy.engines())
                .setLmc(policy.lmc())
                .setAllowCreditLoops(policy.allowCreditLoops())
                .addAllRefusals(refusals.stream().map(this::refusal).toList());
    }

    private void describe(RoutePlan plan, Routing.Builder routing) {
        Rationale rationale = plan.routing().rationale();
        routing.setEngine(plan.engine())
                .setLmc(plan.policy().lmc())
                .setExplanation(rationale.explanation())
                .setOrigin(Enums.like(plan.origin(), Routing.Origin.class))
                .setShape(rationale.shape())
                .addAllRoots(rationale.roots().stream().map(view.refs()::node).toList())
                .setVirtualLanes(plan.routing().vls().count());
    }

    private void judge(Verdict verdict, SwitchGraph graph, Snapshot.Load load, Routing.Builder routing) {
        routing.setVerdict(new VerdictMessages(view.refs()).verdict(verdict)).setBalance(balance(load.balance()));
        busiest(graph, load.channels()::paths).ifPresent(routing.getBalanceBuilder()::setWorstLink);
        busiest(graph, load.channels()::load).ifPresent(routing.getBalanceBuilder()::setWorstRateLink);
    }

    private static dev.heddle.api.v1.Balance balance(Balance balance) {
        return dev.heddle.api.v1.Balance.newBuilder()
                .setWorstLinkLoad(Ints.saturatedCast(balance.worstLoad()))
                .setWorstRateLoad(Ints.saturatedCast(balance.worstRateLoad()))
                .setStretch(balance.stretch())
                .setEffectiveBisectionBandwidth(balance.bisection())
                .setRateBisectionBandwidth(balance.rateBisection())
                .build();
    }

    private static RerouteAdvice advice(RerouteGain gain) {
        RerouteAdvice.Builder advice = RerouteAdvice.newBuilder()
                .setPays(gain.pays())
                .setBalanceNow(balance(gain.now().balance()))
                .setBalanceAfter(balance(gain.after().balance()))
                .setChangedEntryCount(gain.changedEntries());
        gain.now().jobSpeed().ifPresent(advice::setJobSpeedNow);
        gain.after().jobSpeed().ifPresent(advice::setJobSpeedAfter);
        return advice.build();
    }

    private Routing.Refusal refusal(Refusal refusal) {
        Routing.Refusal.Builder message =
                Routing.Refusal.newBuilder().setEngine(refusal.engine()).setReason(refusal.reason());
        if (refusal.verdict() != null) {
            message.setVerdict(new VerdictMessages(view.refs()).verdict(refusal.verdict()));
        }
        return message.build();
    }
}
