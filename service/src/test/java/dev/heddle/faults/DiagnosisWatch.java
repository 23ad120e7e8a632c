package dev.heddle.faults;

import dev.heddle.ib.PKey;
import dev.heddle.manager.diagnosis.Connectivity;
import dev.heddle.manager.diagnosis.Diagnoser;
import dev.heddle.manager.diagnosis.Diagnosis;
import dev.heddle.manager.diagnosis.Evidence;
import dev.heddle.manager.diagnosis.Fault.Kind;
import dev.heddle.manager.diagnosis.Question;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.EndPort;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A diagnosis must answer in any state that a storm leaves a manager in, and call nothing missing once all is back. */
final class DiagnosisWatch {
    private static final int SWEEPS_BETWEEN_QUESTIONS = 5;
    private static final Set<Kind> MISSING = EnumSet.of(Kind.MISSING_SWITCH, Kind.MISSING_HOST, Kind.MISSING_LINK);

    private final Scenario scenario;
    private int sweeps;

    DiagnosisWatch(Scenario scenario) {
        this.scenario = scenario;
    }

    void afterSweep() {
        if (++sweeps % SWEEPS_BETWEEN_QUESTIONS == 0) {
            try {
                scenario.managers.forEach(manager -> manager.subnet().ifPresent(this::askAll));
            } catch (RuntimeException e) {
                scenario.violate("diagnosis: " + e + " at " + List.of(e.getStackTrace()));
            }
        }
    }

    List<String> falseFindings(Subnet master) {
        return askAll(master).stream()
                .flatMap(diagnosis -> diagnosis.findings().stream())
                .map(Diagnosis.Impact::fault)
                .filter(fault -> MISSING.contains(fault.kind()) && !fault.isOver())
                .map(fault -> "diagnosis: " + fault.subject() + " is there, and said to be " + fault.detail())
                .toList();
    }

    private List<Diagnosis> askAll(Subnet subnet) {
        Evidence evidence = Evidence.of(subnet, subnet.snapshot());
        List<EndPort> hosts = evidence.whole().endPorts().stream()
                .filter(port -> port.node().isHost())
                .toList();
        List<Question> questions = new ArrayList<>(List.of(Question.about(List.of(), null, null, evidence.now())));
        if (hosts.size() > 1) {
            EndPort one = hosts.get(sweeps % hosts.size());
            EndPort other = hosts.get((sweeps + 1) % hosts.size());
            Connectivity.between(List.of(one), List.of(other), PKey.NONE, subnet, evidence.snapshot());
            questions.add(Question.about(
                    Stream.of(one, other).map(EndPort::node).distinct().toList(), null, null, evidence.now()));
        }
        evidence.jobs().stream()
                .limit(1)
                .forEach(job -> questions.add(Question.aboutJob(job.id(), List.of(), null, null, evidence)
                        .orElseThrow()));
        return questions.stream()
                .map(question -> Diagnoser.diagnose(evidence, question, 200, () -> {}))
                .toList();
    }
}
