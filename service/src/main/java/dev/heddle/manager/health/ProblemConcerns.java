package dev.heddle.manager.health;

import dev.heddle.manager.health.FabricHealth.Concern;
import dev.heddle.manager.health.FabricHealth.Level;
import dev.heddle.manager.mkey.KeyProblem;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.fabric.Problem;
import dev.heddle.plan.RoutingWarning;
import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A subnet's problems, other than what is missing, as one concern for each kind. */
final class ProblemConcerns {
    private final Map<Enum<?>, List<String>> details = new LinkedHashMap<>();

    private ProblemConcerns() {}

    static List<Concern> of(Subnet subnet, Snapshot snapshot, boolean simulated) {
        ProblemConcerns all = new ProblemConcerns();
        subnet.policyStatus().problems().forEach(problem -> all.add(problem.kind(), problem.detail()));
        subnet.keys().problems().forEach(problem -> all.add(problem.kind(), problem.detail()));
        snapshot.assessment().problems().stream()
                .filter(problem -> problem.kind() != Problem.Kind.TABLES_UNCONFIRMED)
                .forEach(problem -> all.add(problem.kind(), problem.detail()));
        snapshot.routingWarnings(subnet.settings().sweeps().routing().options()).stream()
                .filter(warning -> warning.kind() != RoutingWarning.Kind.ROUTING_OPTION_PENDING)
                .forEach(warning -> all.add(warning.kind(), warning.detail()));
        subnet.tenancyProblems().forEach(problem -> all.add(problem.kind(), problem.detail()));
        if (!subnet.hasPort()) {
            all.add(Problem.Kind.LOCAL_PORT_DOWN, "its adapter was reset or removed");
        }
        return all.details.entrySet().stream()
                .map(kind -> concern(kind.getKey(), kind.getValue(), simulated))
                .toList();
    }

    private void add(Enum<?> kind, String detail) {
        details.computeIfAbsent(kind, any -> new ArrayList<>()).add(detail);
    }

    private static Concern concern(Enum<?> kind, List<String> details, boolean simulated) {
        if (kind.equals(Problem.Kind.LOCAL_PORT_DOWN)) {
            return new Concern(kind.name(), Level.CRITICAL, 1, "the manager cannot reach the fabric", details.get(0));
        }
        return new Concern(
                kind.name(),
                simulated && kind.equals(KeyProblem.Kind.DEFAULT_KEYS) ? Level.HEALTHY : Level.ATTENTION,
                details.size(),
                Counted.of(details.size(), "problem") + " of the kind " + kind.name(),
                details.get(0));
    }
}
