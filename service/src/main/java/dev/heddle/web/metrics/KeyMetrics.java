package dev.heddle.web.metrics;

import dev.heddle.manager.mkey.KeyCensus;
import dev.heddle.manager.mkey.KeyProblem;
import dev.heddle.manager.subnet.Subnet;
import java.util.List;
import java.util.function.Supplier;

/** How well a subnet's keys protect it. */
final class KeyMetrics {
    private KeyMetrics() {}

    static void register(Meters meters, Subnet subnet) {
        Supplier<List<KeyProblem>> problems = Meters.oncePerScrape(subnet.keys()::problems);
        for (KeyProblem.Kind kind : KeyProblem.Kind.values()) {
            meters.with("kind", kind)
                    .gauge(
                            "key.problems",
                            "Ways in which a host could configure the fabric, or become its master",
                            () -> problems.get().stream()
                                    .filter(problem -> problem.kind() == kind)
                                    .count());
        }
        Supplier<KeyCensus> census = Meters.oncePerScrape(subnet.keys()::census);
        for (KeyCensus.State state : KeyCensus.State.values()) {
            meters.with("state", state)
                    .gauge(
                            "key.pending.ports",
                            "End ports that do not hold their rightful M_Key",
                            () -> census.get().count(state));
        }
    }
}
