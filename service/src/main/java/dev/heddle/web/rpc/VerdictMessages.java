package dev.heddle.web.rpc;

import dev.heddle.api.v1.Finding.Kind;
import dev.heddle.api.v1.Finding.Step;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.PortId;
import dev.heddle.verify.Finding;
import dev.heddle.verify.Verdict;
import java.util.List;

/** A verdict as a message, each finding with its witness. */
record VerdictMessages(Refs refs) {
    dev.heddle.api.v1.Verdict verdict(Verdict verdict) {
        Verdict.Totals totals = verdict.totals();
        return dev.heddle.api.v1.Verdict.newBuilder()
                .setOutcome(Enums.like(verdict.outcome(), dev.heddle.api.v1.Verdict.Outcome.class))
                .setSummary(verdict.summary(refs.topology()::name))
                .setHostsAffected(verdict.affectsHosts())
                .setScope(Enums.like(verdict.scope(), dev.heddle.api.v1.Verdict.Scope.class))
                .setPathCount(totals.pairs())
                .setUnreachablePathCount(totals.unreachablePairs())
                .setForwardingLoopCount(totals.forwardingLoops())
                .setCreditLoopCount(totals.creditLoops())
                .setMissingLaneCount(totals.missingVls())
                .setBrokenTreeCount(totals.brokenTrees())
                .addAllFindings(verdict.findings().stream().map(this::finding).toList())
                .build();
    }

    private dev.heddle.api.v1.Finding finding(Finding finding) {
        var message = dev.heddle.api.v1.Finding.newBuilder().setDetail(finding.describe(refs.topology()::name));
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
        } else if (finding instanceof Finding.MissingVl vl) {
            message.setKind(Kind.MISSING_LANE).addPath(step(vl.channel()));
        } else if (finding instanceof Finding.BrokenTree tree) {
            message.setKind(Kind.BROKEN_TREE)
                    .addPath(step(tree.port()))
                    .setMlid(tree.mlid() == null ? "" : tree.mlid().toString());
        }
        return message.build();
    }

    private void setEnds(dev.heddle.api.v1.Finding.Builder finding, Guid source, Guid destination, int lidOffset) {
        finding.setSource(refs.port(source)).setDestination(refs.port(destination));
        finding.getDestinationBuilder().setLid(finding.getDestination().getLid() + lidOffset);
    }

    private List<Step> steps(List<PortId> outPorts) {
        return outPorts.stream().map(this::step).toList();
    }

    private Step step(PortId outPort) {
        Step.Builder step = Step.newBuilder().setFrom(refs.port(outPort));
        PortId peer = refs.topology().peerOf(outPort);
        if (peer != null) {
            step.setTo(refs.port(peer));
        }
        return step.build();
    }

    private Step step(Finding.Channel channel) {
        return Step.newBuilder()
                .setFrom(refs.port(channel.from()))
                .setTo(refs.port(channel.to()))
                .setVirtualLane(channel.vl())
                .build();
    }
}
