package dev.heddle.manager.diagnosis;

import com.google.common.base.Ascii;
import dev.heddle.format.export.HostList;
import dev.heddle.manager.counters.Readings;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.history.History;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.state.PolicyProblem;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.PortId;
import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What a manager cannot look at, so that nobody takes its silence for health. */
final class Unknowns {
    private static final Set<PolicyProblem.Kind> DOUBTS = EnumSet.of(
            PolicyProblem.Kind.STORE_UNAVAILABLE,
            PolicyProblem.Kind.STORE_REPLACED,
            PolicyProblem.Kind.POLICY_DAMAGED,
            PolicyProblem.Kind.POLICY_IN_DOUBT);

    private static final int MAX_LIST_LENGTH = 1_000;

    private Unknowns() {}

    static List<String> ofNames(Question question) {
        return question.unknownNames().isEmpty()
                ? List.of()
                : List.of("left out, as neither in the fabric nor remembered as missing: "
                        + Ascii.truncate(HostList.of(question.unknownNames()), MAX_LIST_LENGTH, "..."));
    }

    /** A master knows what the switches acknowledged, and any other manager what it has read. */
    static boolean knowsRoutes(Snapshot snapshot) {
        return snapshot.plan().isPresent() || snapshot.assessment().verdict() != null;
    }

    static List<String> ofConnectivity(Subnet subnet, Snapshot snapshot) {
        List<String> unknowns = new ArrayList<>();
        if (!knowsRoutes(snapshot)) {
            unknowns.add("the switches' tables have not been read yet, so routes are not known");
        } else if (subnet.state() != ManagerState.MASTER) {
            unknowns.add("this manager is not master, and goes by the fabric as it read it at "
                    + Wording.time(snapshot.time()));
        }
        if (subnet.policyStatus().problems().stream().anyMatch(problem -> DOUBTS.contains(problem.kind()))) {
            unknowns.add("the database cannot be relied on, so partitions, jobs and drains are as they were last read");
        }
        int adaptive = snapshot.assessment().adaptiveSwitches();
        if (adaptive > 0) {
            unknowns.add(
                    Counted.of(adaptive, "switch") + " may route adaptively, over other links than the tables say");
        }
        return unknowns;
    }

    static List<String> ofDiagnosis(Subnet subnet, Snapshot snapshot) {
        List<String> unknowns = ofConnectivity(subnet, snapshot);
        History history = subnet.history();
        if (!history.isComplete() || !history.knowsLinkRecords()) {
            unknowns.add(
                    "the stored history has not been read, so what happened before this manager started is not known");
        }
        Readings readings = subnet.links().counters();
        int silent =
                readings.failures(true).timeouts() + readings.failures(false).timeouts();
        PortId local = snapshot.fabric().local();
        if (subnet.settings().counterInterval().isZero()) {
            unknowns.add("port counters are not polled, so errors and congestion are not seen");
        } else if (local != null && local.number() > 0 && readings.of(local).isEmpty()) {
            unknowns.add("port counters have not been polled yet, so new errors and congestion are not seen");
        } else if (silent > 0) {
            unknowns.add(Counted.of(silent, "node") + " did not answer the last poll of port counters");
        }
        return unknowns;
    }
}
