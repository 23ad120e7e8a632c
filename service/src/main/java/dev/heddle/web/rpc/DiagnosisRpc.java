package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import dev.heddle.api.v1.CheckConnectivityRequest;
import dev.heddle.api.v1.Connectivity;
import dev.heddle.api.v1.DiagnoseRequest;
import dev.heddle.api.v1.Diagnosis;
import dev.heddle.api.v1.DiagnosisServiceGrpc.DiagnosisServiceImplBase;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.diagnosis.Diagnoser;
import dev.heddle.manager.diagnosis.Evidence;
import dev.heddle.manager.diagnosis.Question;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import io.grpc.stub.StreamObserver;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Why hosts are slow, and why they cannot talk. */
@Component
final class DiagnosisRpc extends DiagnosisServiceImplBase {
    private static final int DEFAULT_FINDINGS = 20;
    private static final int MAX_FINDINGS = 200;
    private static final int MAX_PORTS_OF_A_HOST = 64;

    private final Views views;

    DiagnosisRpc(Views views) {
        this.views = views;
    }

    @Override
    public void diagnose(DiagnoseRequest request, StreamObserver<Diagnosis> caller) {
        ResourceName name = ResourceName.matching("name", request.getName(), "subnets/*");
        int asked = Errors.inRange("max_findings", request.getMaxFindings(), 0, MAX_FINDINGS);
        Instant start = Fields.time("start_time", request.hasStartTime(), request.getStartTime())
                .orElse(null);
        Instant end = Fields.time("end_time", request.hasEndTime(), request.getEndTime())
                .orElse(null);
        // Just after a start, an answer without the stored records would say that all is well.
        views.subnet(name).history().awaitComplete();
        views.subnet(name).history().awaitLinkRecords();
        // Even a short answer looks at every link.
        Ticket ticket = Ticket.current();
        ticket.startLargeWork(0);
        View view = views.of(name);
        view.requireDiscovered();
        List<String> unknown = new ArrayList<>();
        List<Node> nodes = view.namesWithMissing().knownNodes("hosts", request.getHostsList(), host -> {
            ticket.checkpoint();
            unknown.add(host);
        });
        Evidence evidence = Evidence.of(view.subnet(), view.snapshot());
        Question question = request.getJob().isEmpty()
                ? Question.about(nodes, start, end, evidence.now())
                : Question.aboutJob(request.getJob(), nodes, start, end, evidence)
                        .orElseThrow(() -> Errors.notFound(
                                "job",
                                "no job '" + request.getJob() + "' is running, and the history that this manager"
                                        + " has read tells of none; name its hosts instead"));
        if (question.end().isBefore(question.start())) {
            throw Errors.invalid(
                    start != null ? "start_time" : "end_time",
                    "the time would begin at " + question.start() + ", and end before that, at " + question.end());
        }
        var diagnosis = Diagnoser.diagnose(
                evidence,
                question.withUnknownNames(unknown),
                asked == 0 ? DEFAULT_FINDINGS : asked,
                ticket::checkpoint);
        reply(caller, new DiagnosisMessages(view).diagnosis(diagnosis, question));
    }

    @Override
    public void checkConnectivity(CheckConnectivityRequest request, StreamObserver<Connectivity> caller) {
        View view = views.of(ResourceName.matching("name", request.getName(), "subnets/*"));
        view.requireDiscovered();
        List<EndPort> from = portsOfOne(view, "from", request.getFrom());
        List<EndPort> to = portsOfOne(view, "to", request.getTo());
        Set<Guid> own = from.stream().map(EndPort::guid).collect(Collectors.toSet());
        if (to.stream().anyMatch(port -> own.contains(port.guid()))) {
            throw Errors.invalid("to", "both ends name the same port; give two different hosts or ports");
        }
        PKey partition =
                request.getPkey().isEmpty() ? PKey.NONE : PartitionNames.key(view.subnet(), "pkey", request.getPkey());
        reply(
                caller,
                new DiagnosisMessages(view)
                        .connectivity(dev.heddle.manager.diagnosis.Connectivity.between(
                                from, to, partition, view.subnet(), view.snapshot())));
    }

    /** An adapter that is missing counts, unless one with its description has come in its place. */
    private static List<EndPort> portsOfOne(View view, String field, String text) {
        List<EndPort> named = view.namesWithMissing().portsOfOne(field, text);
        if (named.size() > MAX_PORTS_OF_A_HOST) {
            throw Errors.invalid(field, "'" + text + "' fits " + named.size() + " ports; name one host, or one port");
        }
        Set<String> present = named.stream()
                .filter(port -> view.names().knows(port.guid()))
                .map(port -> port.node().description())
                .collect(Collectors.toSet());
        return named.stream()
                .filter(port -> view.names().knows(port.guid())
                        || !present.contains(port.node().description()))
                .toList();
    }
}
