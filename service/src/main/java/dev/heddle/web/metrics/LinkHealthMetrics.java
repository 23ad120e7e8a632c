package dev.heddle.web.metrics;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import dev.heddle.manager.counters.LinkHealth;
import dev.heddle.manager.counters.Symptom;
import dev.heddle.manager.subnet.Subnet;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** Counts a subnet's unhealthy links. The port counters alone cannot tell that a link is slower than it could be. */
final class LinkHealthMetrics {
    /** A survey visits every link, so the gauges of one scrape share it. */
    private static final Duration ONE_SCRAPE = Duration.ofSeconds(1);

    private LinkHealthMetrics() {}

    static void register(Meters meters, Subnet subnet) {
        Supplier<List<LinkHealth>> survey = Suppliers.memoizeWithExpiration(
                () -> subnet.unhealthyLinks(subnet.snapshot()), ONE_SCRAPE);
        for (Symptom.Kind kind : Symptom.Kind.values()) {
            meters.with("symptom", kind)
                    .gauge(
                            "unhealthy.links",
                            "Links that show a symptom",
                            () -> count(Objects.requireNonNull(survey.get()), kind));
        }
    }

    private static long count(List<LinkHealth> links, Symptom.Kind kind) {
        return links.stream()
                .filter(link -> link.symptoms().stream().anyMatch(symptom -> symptom.kind() == kind))
                .count();
    }
}
