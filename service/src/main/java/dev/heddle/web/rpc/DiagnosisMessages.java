package dev.heddle.web.rpc;

import dev.heddle.api.v1.Connectivity;
import dev.heddle.api.v1.Diagnosis;
import dev.heddle.api.v1.Diagnosis.Finding;
import dev.heddle.manager.diagnosis.Connectivity.Pair;
import dev.heddle.manager.diagnosis.Diagnosis.Impact;
import dev.heddle.manager.diagnosis.Fault;
import dev.heddle.manager.diagnosis.Question;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.topology.EndPort;
import dev.heddle.policy.qos.PathDemand;
import java.util.Locale;
import java.util.Optional;

/** Diagnoses as messages. */
record DiagnosisMessages(View view) {
    private static final int LINKS_SHOWN = 16;
    private static final int NODES_SHOWN = 64;

    Diagnosis diagnosis(dev.heddle.manager.diagnosis.Diagnosis diagnosis, Question question) {
        return Diagnosis.newBuilder()
                .setSummary(diagnosis.summary())
                .setOutcome(Enums.like(diagnosis.outcome(), Diagnosis.Outcome.class))
                .addAllFindings(diagnosis.findings().stream().map(this::finding).toList())
                .setFindingCount(diagnosis.findingCount())
                .addAllChanges(diagnosis.changes().stream()
                        .map(DiagnosisMessages::change)
                        .toList())
                .setChangeCount(diagnosis.changeCount())
                .addAllUnknowns(diagnosis.unknowns())
                .setHosts(diagnosis.hosts())
                .setStartTime(Replies.timestamp(question.start()))
                .setEndTime(Replies.timestamp(question.end()))
                .build();
    }

    Connectivity connectivity(dev.heddle.manager.diagnosis.Connectivity connectivity) {
        return Connectivity.newBuilder()
                .setSummary(connectivity.summary())
                .setOutcome(Enums.like(connectivity.outcome(), Connectivity.Outcome.class))
                .addAllPairs(connectivity.pairs().stream().map(this::pair).toList())
                .addAllUnknowns(connectivity.unknowns())
                .build();
    }

    private Finding finding(Impact impact) {
        Fault fault = impact.fault();
        Refs refs = view.refs();
        Finding.Builder finding = Finding.newBuilder()
                .setKind(Enums.like(fault.kind(), Finding.Kind.class))
                .setSeverity(Enums.like(impact.severity(), Finding.Severity.class))
                .setSubject(fault.subject())
                .setDetail(impact.detail())
                .setAdvice(impact.advice())
                .setExposure(Enums.like(impact.exposure(), Finding.Exposure.class))
                .addAllLinks(fault.links().stream()
                        .limit(LINKS_SHOWN)
                        .map(refs::link)
                        .toList())
                .setLinkCount(fault.links().size())
                .addAllNodes(fault.nodes().stream()
                        .limit(NODES_SHOWN)
                        .map(node -> refs.node(node.guid()))
                        .toList())
                .addAllJobs(impact.jobs())
                .setHosts(impact.hosts())
                .setOtherHosts(impact.otherHosts())
                .addAllOtherPartitions(impact.otherPartitions())
                .setAcknowledgement(fault.handling().acknowledgement());
        Optional.ofNullable(fault.start()).map(Replies::timestamp).ifPresent(finding::setStartTime);
        Optional.ofNullable(fault.end()).map(Replies::timestamp).ifPresent(finding::setEndTime);
        return finding.build();
    }

    private static Diagnosis.Change change(Event event) {
        Diagnosis.Change.Builder change = Diagnosis.Change.newBuilder().setTime(Replies.timestamp(event.time()));
        SweepReport sweep = event.sweep();
        if (sweep == null) {
            return change.setType(event.type().name())
                    .setMessage(event.message())
                    .setActor(event.actor())
                    .setEventId(event.sequence())
                    .build();
        }
        return change.setType("ROUTES_MOVED")
                .setMessage(String.format(
                        Locale.ROOT,
                        "%s sweep %d changed %,d forwarding entries: %s",
                        sweep.kind().name().toLowerCase(Locale.ROOT),
                        sweep.id(),
                        sweep.changes().lftEntries(),
                        String.join("; ", sweep.causes())))
                .setSweepId(sweep.id())
                .build();
    }

    private Connectivity.Pair pair(Pair pair) {
        Connectivity.Pair.Builder message = Connectivity.Pair.newBuilder()
                .setFrom(view.refs().port(pair.from().id()))
                .setTo(view.refs().port(pair.to().id()))
                .setOutcome(Enums.like(pair.outcome(), Connectivity.Outcome.class))
                .setDetail(pair.detail())
                .setAdvice(pair.advice());
        Optional<EndPort> source = addressed(pair.wayBack() ? pair.to() : pair.from());
        Optional<EndPort> destination = addressed(pair.wayBack() ? pair.from() : pair.to());
        if (source.isPresent() && destination.isPresent()) {
            message.setPath(new PathMessages(view)
                    .path(
                            source.get(),
                            destination.get(),
                            view.lids().lidOf(destination.get().guid()),
                            PathDemand.in(pair.pKey())));
        }
        return message.build();
    }

    private Optional<EndPort> addressed(EndPort port) {
        return view.topology()
                .endPort(port.guid())
                .filter(present -> view.lids().lidOf(present.guid()).isUnicast());
    }
}
