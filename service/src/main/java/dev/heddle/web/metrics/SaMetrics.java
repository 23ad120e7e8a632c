package dev.heddle.web.metrics;

import dev.heddle.manager.sa.PortLimit;
import dev.heddle.manager.sa.RecordKind;
import dev.heddle.manager.sa.SaCounters.ReportOutcome;
import dev.heddle.manager.sa.SaCounters.RequestOutcome;
import dev.heddle.manager.sa.SaServer;
import dev.heddle.manager.subnet.Subnet;

/** The meters of a subnet's SA and service directory. */
final class SaMetrics {
    private SaMetrics() {}

    static void register(Meters meters, Subnet subnet) {
        SaServer sa = subnet.saServer();
        for (RecordKind kind : RecordKind.values()) {
            meters.with("record", kind)
                    .counter(
                            "sa.requests",
                            "SA requests that were taken up, by the record that they ask for",
                            () -> sa.counters().requests(kind));
        }
        for (RequestOutcome outcome : RequestOutcome.values()) {
            meters.with("outcome", outcome)
                    .counter(
                            "sa.requests.ended",
                            "SA requests, by how they ended",
                            () -> sa.counters().requests(outcome));
        }
        for (ReportOutcome outcome : ReportOutcome.values()) {
            meters.with("outcome", outcome)
                    .counter(
                            "sa.reports",
                            "Reports to subscribers, by how they ended",
                            () -> sa.counters().reports(outcome));
        }
        for (PortLimit limit : PortLimit.values()) {
            meters.with("limit", limit)
                    .counter(
                            "sa.limit.refusals",
                            "Requests that were refused since their port holds as much as it may",
                            () -> sa.counters().refusals(limit));
        }
        meters.gauge(
                "aliases",
                "Alias GUIDs of all ports",
                () -> subnet.aliases().view().all().size());
        meters.gauge(
                "aliases.pending.ports",
                "Ports that have yet to acknowledge a change of their alias GUIDs",
                () -> subnet.aliases().pendingPorts());
        meters.gauge("sa.waiting.requests", "SA requests that wait to be taken up", sa::waitingRequests);
        meters.gauge("sa.subscriptions", "Hosts' subscriptions to notices", sa::subscriptionCount);
        meters.gauge(
                "services",
                "Entries of the service directory",
                () -> subnet.directory().services().all().size());
    }
}
