package dev.heddle.manager.diagnosis;

import dev.heddle.manager.counters.LinkHealth;
import dev.heddle.manager.counters.Readings;
import dev.heddle.manager.counters.TrafficHistory.Interval;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.history.History;
import dev.heddle.manager.history.LinkHistory;
import dev.heddle.manager.history.Missing;
import dev.heddle.manager.snapshot.JobReport;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.acknowledgement.Acknowledgement;
import dev.heddle.policy.acknowledgement.Acknowledgements;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.partition.PartitionPolicy;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that a diagnosis may know, taken from memory alone.
 *
 * @param whole the fabric with what is missing put back
 * @param drained the places of the drains, in which port 0 stands for a whole switch
 * @param avoided the links that drains keep out of routing
 * @param events newest first
 * @param unknowns what this manager cannot look at, in words
 */
public record Evidence(
        Instant now,
        Snapshot snapshot,
        Topology whole,
        Missing missing,
        Map<Link, LinkHistory> records,
        List<LinkHealth> health,
        Readings readings,
        Function<Link, List<Interval>> traffic,
        List<Job> jobs,
        List<Drain> drains,
        Set<PortId> drained,
        Set<Link> avoided,
        Acknowledgements acknowledgements,
        PartitionPolicy partitions,
        Supplier<Stream<Event>> events,
        List<String> unknowns) {

    public static Evidence of(Subnet subnet, Snapshot snapshot) {
        History history = subnet.history();
        Missing missing = history.missing();
        Map<Link, LinkHistory> records = new HashMap<>();
        Topology known = history.withMissingNodes();
        // The link to an aggregation node goes and comes with its switch.
        history.linkRecords().stream()
                .filter(record -> known.isCable(record.link()))
                .forEach(record -> records.put(record.link(), record));
        List<Drain> drains = subnet.drains().all();
        return new Evidence(
                subnet.clock().instant(),
                snapshot,
                WholeFabric.of(known, missing.links()),
                missing,
                records,
                subnet.links().unhealthy(snapshot),
                subnet.links().counters(),
                subnet.links().traffic()::of,
                subnet.jobs().running(),
                drains,
                drains.stream().map(Drain::place).collect(Collectors.toSet()),
                subnet.drains().avoidedLinks(snapshot.topology()),
                subnet.acknowledgements(),
                subnet.partitions().policy(),
                subnet.events()::newestFirst,
                Unknowns.ofDiagnosis(subnet, snapshot));
    }

    @SuppressWarnings("ReferenceEquality") // It is the very same while nothing is missing.
    SwitchGraph wholeGraph() {
        return whole == snapshot.topology() ? snapshot.graph() : SwitchGraph.of(whole);
    }

    JobReport jobReport() {
        return snapshot.jobReport(jobs);
    }

    boolean knowsRoutes() {
        return Unknowns.knowsRoutes(snapshot);
    }

    boolean isBetweenSwitches(Link link) {
        return whole.joinsSwitches(link);
    }

    boolean isDrained(Link link) {
        return link.isAtAny(drained);
    }

    /** The reason of the one that covers it, or empty. */
    String acknowledgement(Link link) {
        return acknowledgements.covering(link).map(Acknowledgement::reason).orElse("");
    }

    /** A node is also acknowledged with the last of its links. */
    String acknowledgement(Node node, List<Link> links) {
        return acknowledgements
                .covering(node.guid())
                .map(Acknowledgement::reason)
                .orElseGet(() -> !links.isEmpty() && links.stream().allMatch(acknowledgements::covers)
                        ? acknowledgement(links.get(0))
                        : "");
    }
}
