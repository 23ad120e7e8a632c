package dev.heddle.web.rpc;

import dev.heddle.api.v1.Problem;
import dev.heddle.manager.counters.LinkHealth;
import dev.heddle.manager.counters.Symptom;
import dev.heddle.manager.health.HealthWatch;
import dev.heddle.manager.history.ExpectedFaults;
import dev.heddle.manager.history.Missing;
import dev.heddle.manager.history.Missing.MissingLink;
import dev.heddle.manager.history.Missing.State;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.acknowledgement.Acknowledgement;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What needs attention now, and would no longer under an acknowledgement. A lost node stands for its links. */
final class CoveredProblems {
    private static final int SHOWN = 100;

    private final Refs refs;
    private final Missing lost;
    private final List<LinkHealth> bad;

    /** Make it before the acknowledgement is stored. */
    CoveredProblems(View view, HealthWatch health, Acknowledgement wanted) {
        refs = view.refs();
        Set<PortId> places = Set.copyOf(wanted.places());
        ExpectedFaults now = view.subnet().history().expectedFaults();
        ExpectedFaults then = new ExpectedFaults(
                now.drained(),
                now.acknowledgedLinks().or(link -> link.isAtAny(places)),
                now.acknowledgedNodes().or(node -> places.contains(new PortId(node, 0))));
        Missing missing = view.subnet().history().missing();
        lost = new Missing(
                missing.nodes().stream()
                        .filter(gone -> gone.state() == State.LOST && then.of(gone.node()) != State.LOST)
                        .toList(),
                missing.links().stream()
                        .filter(MissingLink::alone)
                        .filter(gone -> gone.state() == State.LOST && then.covers(gone.link()))
                        .toList());
        bad = health.faultyLinks(view.subnet(), view.snapshot()).stream()
                .filter(link -> !now.covers(link.link()) && then.covers(link.link()))
                .toList();
    }

    int count() {
        return lost.nodes().size() + lost.links().size() + bad.size();
    }

    List<Problem> first() {
        return Stream.concat(
                        new MissingMessages(refs).problems(lost), bad.stream().map(this::problem))
                .limit(SHOWN)
                .toList();
    }

    private Problem problem(LinkHealth link) {
        Symptom worst = link.symptoms().get(0);
        return Problem.newBuilder()
                .setKind(worst.kind().name())
                .setPort(refs.port(worst.port()))
                .setDetail("the link " + refs.topology().labels().of(link.link()) + ": " + worst.detail())
                .build();
    }
}
