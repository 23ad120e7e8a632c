package dev.heddle.rpc;

import com.google.common.primitives.Ints;
import dev.heddle.analysis.PathTrace;
import dev.heddle.api.v1.Balance;
import dev.heddle.api.v1.Finding.Kind;
import dev.heddle.api.v1.Finding.Step;
import dev.heddle.api.v1.Path;
import dev.heddle.api.v1.Routing;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.plan.Refusal;
import dev.heddle.plan.RoutePlan;
import dev.heddle.routing.Rationale;
import dev.heddle.topology.EndPort;
import dev.heddle.topology.PortId;
import dev.heddle.verify.Finding;
import dev.heddle.verify.Verdict;
import java.util.List;

/** Routes, verdicts and paths as messages, for a live subnet and for one that is only supposed. */
record RoutingMessages(Names names) {
    /** What a plan says of itself: everything but the name, the verdict and the balance. */
    Routing.Builder routing(RoutePlan plan) {
        Rationale rationale = plan.routing().rationale();
        return Routing.newBuilder()
                .setEngine(plan.engine())
                .setExplanation(rationale.explanation())
                .setOrigin(Enums.like(plan.origin(), Routing.Origin.class))
                .setShape(rationale.shape())
                .addAllRoots(rationale.roots().stream().map(names::nodeRef).toList())
                .addAllRefusals(plan.refusals().stream().map(this::refusal).toList())
                .setVirtualLanes(plan.routing().lanes().count());
    }

    Routing.Refusal refusal(Refusal refusal) {
        Routing.Refusal.Builder message =
                Routing.Refusal.newBuilder().setEngine(refusal.engine()).setReason(refusal.reason());
        if (refusal.verdict() != null) {
            message.setVerdict(verdict(refusal.verdict()));
        }
        return message.build();
    }

    static Balance balance(dev.heddle.analysis.Balance balance) {
        return Balance.newBuilder()
                .setWorstLinkLoad(Ints.saturatedCast(balance.worstLoad()))
                .setStretch(balance.stretch())
                .setBisection(balance.bisection())
                .build();
    }

    dev.heddle.api.v1.Verdict verdict(Verdict verdict) {
        Verdict.Totals totals = verdict.totals();
        return dev.heddle.api.v1.Verdict.newBuilder()
                .setOutcome(Enums.like(verdict.outcome(), dev.heddle.api.v1.Verdict.Outcome.class))
                .setSummary(verdict.summary())
                .setScope(Enums.like(verdict.scope(), dev.heddle.api.v1.Verdict.Scope.class))
                .setPathCount(totals.pairs())
                .setUnreachableCount(totals.unreachablePairs())
                .setForwardingLoopCount(totals.forwardingLoops())
                .setCreditLoopCount(totals.creditLoops())
                .setMissingLaneCount(totals.missingLanes())
                .setBrokenTreeCount(totals.brokenTrees())
                .addAllFindings(verdict.findings().stream().map(this::finding).toList())
                .build();
    }

    Path path(EndPort source, EndPort destination, Lid lid, PathTrace trace) {
        Path.Builder path = Path.newBuilder()
                .setSource(names.ref(source.id()))
                .setDestination(names.ref(destination.id()).toBuilder().setLid(lid.value()))
                .setDisposition(Enums.like(trace.summary().disposition(), Path.Disposition.class))
                .setEnd(names.ref(trace.end()))
                .setServiceLevel(trace.summary().serviceLevel())
                .setMtu(trace.summary().mtu().bytes())
                .setRateGbps(trace.summary().rate().gbps());
        for (PathTrace.Hop hop : trace.hops()) {
            path.addHops(Path.Hop.newBuilder()
                    .setFrom(names.ref(hop.from()))
                    .setTo(names.ref(hop.to()))
                    .setVirtualLane(hop.lane())
                    .setMtu(hop.mtu().bytes())
                    .setRateGbps(hop.rate().gbps()));
        }
        return path.build();
    }

    private dev.heddle.api.v1.Finding finding(Finding finding) {
        var message = dev.heddle.api.v1.Finding.newBuilder().setDetail(finding.describe());
        if (finding instanceof Finding.DeadEnd end) {
            message.setKind(Kind.DEAD_END).addAllPath(steps(end.path()));
            setEnds(message, end.source(), end.destination(), end.lidOffset());
        } else if (finding instanceof Finding.ForwardingLoop loop) {
            message.setKind(Kind.FORWARDING_LOOP)
                    .addAllPath(steps(loop.approach()))
                    .addAllCycle(steps(loop.loop()));
            setEnds(message, loop.source(), loop.destination(), loop.lidOffset());
        } else if (finding instanceof Finding.CreditLoop loop) {
            message.setKind(Kind.CREDIT_LOOP)
                    .addAllCycle(loop.cycle().stream().map(this::step).toList());
        } else if (finding instanceof Finding.MissingLane lane) {
            message.setKind(Kind.MISSING_LANE).addPath(step(lane.channel()));
        } else if (finding instanceof Finding.BrokenTree tree) {
            message.setKind(Kind.BROKEN_TREE)
                    .addPath(step(tree.port()))
                    .setMlid(tree.mlid() == null ? "" : tree.mlid().toString());
        }
        return message.build();
    }

    private void setEnds(dev.heddle.api.v1.Finding.Builder finding, Guid source, Guid destination, int lidOffset) {
        finding.setSource(names.ref(source)).setDestination(names.ref(destination));
        finding.getDestinationBuilder().setLid(finding.getDestination().getLid() + lidOffset);
    }

    private List<Step> steps(List<PortId> outPorts) {
        return outPorts.stream().map(this::step).toList();
    }

    private Step step(PortId outPort) {
        Step.Builder step = Step.newBuilder().setFrom(names.ref(outPort));
        PortId peer = names.topology().peerOf(outPort);
        if (peer != null) {
            step.setTo(names.ref(peer));
        }
        return step.build();
    }

    private Step step(Finding.Channel channel) {
        return Step.newBuilder()
                .setFrom(names.ref(channel.from()))
                .setTo(names.ref(channel.to()))
                .setVirtualLane(channel.lane())
                .build();
    }
}
