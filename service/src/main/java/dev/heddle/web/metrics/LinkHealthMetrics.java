package dev.heddle.web.metrics;

import dev.heddle.manager.counters.LinkHealth;
import dev.heddle.manager.counters.LinkHold;
import dev.heddle.manager.counters.Symptom;
import dev.heddle.manager.history.ExpectedFaults;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.Link;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Counts a subnet's unhealthy and held links. The port counters alone cannot tell that a link is slower than it could be. */
final class LinkHealthMetrics {
    private LinkHealthMetrics() {}

    static void register(Meters meters, Subnet subnet) {
        Supplier<List<LinkHealth>> survey =
                Meters.oncePerScrape(() -> subnet.links().unhealthy(subnet.snapshot()));
        Supplier<ExpectedFaults> expected = Meters.oncePerScrape(subnet.history()::expectedFaults);
        for (Symptom.Kind kind : Symptom.Kind.values()) {
            Supplier<Stream<Link>> links =
                    () -> survey.get().stream().filter(link -> link.shows(kind)).map(LinkHealth::link);
            Meters ofKind = meters.with("symptom", kind);
            ofKind.gauge(
                    "unhealthy.links",
                    "Links that show a symptom",
                    () -> links.get().count());
            ofKind.gauge(
                    "unhealthy.links.silenced",
                    "Links that show a symptom, and are drained or acknowledged",
                    () -> links.get().filter(expected.get()::covers).count());
        }
        Supplier<List<LinkHold>> holds = Meters.oncePerScrape(subnet.links()::holds);
        for (LinkHold.Cause cause : LinkHold.Cause.values()) {
            for (LinkHold.State state : LinkHold.State.values()) {
                meters.with("cause", cause)
                        .with("state", state)
                        .gauge(
                                "link.holds",
                                "Bad links between switches that are neither drained nor acknowledged",
                                () -> holds.get().stream()
                                        .filter(hold -> hold.cause() == cause && hold.state() == state)
                                        .filter(hold -> !expected.get().covers(hold.link()))
                                        .count());
            }
        }
    }
}
