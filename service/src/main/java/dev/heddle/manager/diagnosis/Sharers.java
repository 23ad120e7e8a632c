package dev.heddle.manager.diagnosis;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.heddle.analysis.PathTrace;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.snapshot.JobReport;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.partition.Partition;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Whom the faults that are shown hit: the jobs, the hosts that were asked about, and the others. */
final class Sharers {
    private static final int MAX_JOBS = 100;
    private static final int MAX_ADAPTERS = 1_024;
    private static final int MAX_PARTITIONS = 32;

    /** A host that receives this share of its line rate has a part in the congestion on its way. */
    private static final double BUSY = 0.1;

    private final Evidence evidence;
    private final Question question;
    private final Paths paths;
    private final Map<String, Job> running = new HashMap<>();
    private final SetMultimap<Guid, String> jobsByPort = HashMultimap.create();
    private final SetMultimap<Link, Guid> crossing = HashMultimap.create();

    Sharers(Evidence evidence, Question question, Paths paths, List<Fault> shown) {
        this.evidence = evidence;
        this.question = question;
        this.paths = paths;
        Set<Guid> ports =
                shown.stream().flatMap(this::attachedPorts).map(EndPort::guid).collect(Collectors.toSet());
        for (Job job : shown.isEmpty() ? List.<Job>of() : evidence.jobs()) {
            running.put(job.id(), job);
            job.traffic().ports().stream().filter(ports::contains).forEach(port -> jobsByPort.put(port, job.id()));
        }
        Set<Link> links = shown.stream()
                .filter(fault -> fault.nodes().isEmpty())
                .flatMap(fault -> fault.links().stream())
                .filter(evidence::isBetweenSwitches)
                .collect(Collectors.toSet());
        if (!links.isEmpty()) {
            paths.forEachRoute(notingWhoCrosses(links));
        }
        Set<Link> rest = Set.copyOf(Sets.difference(links, crossing.keySet()));
        if (!rest.isEmpty()) {
            paths.forEachOtherRoute(notingWhoCrosses(rest));
        }
    }

    private RouteSample.Visitor notingWhoCrosses(Set<Link> links) {
        return (sources, destination, trace) -> {
            for (PathTrace.Hop hop : trace.hops()) {
                Link link = new Link(hop.from(), hop.to());
                if (links.contains(link) && crossing.get(link).size() < MAX_ADAPTERS) {
                    sources.forEach(source -> crossing.put(link, source.node().guid()));
                    crossing.put(link, destination.node().guid());
                }
            }
        };
    }

    /** Those that are asked about come first. A job that began after a fault had ended is not hit by it. */
    List<String> jobs(Fault fault) {
        Stream<String> attached = attachedPorts(fault).flatMap(port -> jobsByPort.get(port.guid()).stream());
        Stream<String> routed = fault.nodes().isEmpty() && !fault.isOver()
                ? fault.links().stream().flatMap(this::jobsAcross)
                : Stream.empty();
        Stream<String> now = Stream.concat(attached, routed).filter(id -> {
            Job job = running.get(id);
            return job != null
                    && question.overlaps(job.createTime(), null)
                    && (fault.end() == null || job.createTime().isBefore(fault.end()));
        });
        return Stream.concat(fault.jobsAtStart().stream(), now)
                .distinct()
                .sorted(Comparator.comparing((String id) -> !paths.hasJob(id)).thenComparing(id -> id))
                .limit(MAX_JOBS)
                .toList();
    }

    List<Node> ownHosts(Fault fault) {
        Stream<Node> routed = fault.links().stream()
                .flatMap(link -> crossing.get(link).stream())
                .flatMap(guid -> evidence.whole().node(guid).stream());
        return Stream.concat(attachedPorts(fault).map(EndPort::node), routed)
                .filter(node -> paths.hasNode(node.guid()))
                .toList();
    }

    List<EndPort> others(Fault fault, List<String> jobs) {
        Stream<EndPort> ofJobs = jobs.stream()
                .filter(id -> !paths.hasJob(id))
                .flatMap(id -> Stream.ofNullable(running.get(id)))
                .flatMap(job -> job.traffic().ports().stream())
                .flatMap(port -> evidence.whole().endPort(port).stream());
        Stream<EndPort> busy = fault.kind() == Fault.Kind.CONGESTED && !fault.isOver()
                ? fault.links().stream()
                        .flatMap(link -> Stream.of(link.a(), link.b()))
                        .flatMap(this::busyBehind)
                : Stream.empty();
        return Stream.concat(attachedPorts(fault), Stream.concat(ofJobs, busy))
                .filter(port -> !paths.hasNode(port.node().guid()))
                .limit(MAX_ADAPTERS)
                .toList();
    }

    /** By the keys that the ports hold. */
    List<String> partitions(Collection<EndPort> ports) {
        return ports.stream()
                .flatMap(port -> evidence.snapshot().fabric().port(port.id()).map(FabricPort::pKeys).stream())
                .flatMap(List::stream)
                .map(PKey::limited)
                .filter(key -> key.isValid() && !key.equals(Partition.DEFAULT_KEY))
                .distinct()
                .sorted()
                .limit(MAX_PARTITIONS)
                .map(key -> evidence.partitions()
                        .find(key)
                        .map(Partition::name)
                        .filter(name -> !name.isEmpty())
                        .orElseGet(key::toString))
                .toList();
    }

    /** Those that it cuts off, or whose own link it is. */
    private Stream<EndPort> attachedPorts(Fault fault) {
        Stream<PortId> ports = fault.nodes().isEmpty()
                ? fault.links().stream().flatMap(link -> Stream.of(link.a(), link.b()))
                : fault.cutOff().stream()
                        .flatMap(node -> node.ports().stream().map(port -> new PortId(node.guid(), port.number())));
        return ports.flatMap(id -> evidence.whole().node(id.node()).filter(Node::isHost).stream()
                .flatMap(node -> node.port(id.number()).stream().map(port -> new EndPort(node, port))));
    }

    private Stream<String> jobsAcross(Link link) {
        if (running.isEmpty()
                || !evidence.knowsRoutes()
                || !link.b().equals(evidence.snapshot().topology().peerOf(link.a()))) {
            return Stream.empty();
        }
        JobReport report = evidence.jobReport();
        SwitchGraph graph = report.graph();
        return Stream.of(link.a(), link.b())
                .filter(end -> graph.indexOf(end.node()) != SwitchGraph.NONE)
                .map(end -> graph.channel(graph.indexOf(end.node()), end.number()))
                .filter(channel -> channel != SwitchGraph.NONE)
                .flatMap(channel ->
                        Arrays.stream(report.speeds().jobsOn(channel)).boxed())
                .map(job -> report.jobs().get(job).id());
    }

    /** The hosts that a switch reaches through this port and that are receiving, whether a job was declared or not. */
    private Stream<EndPort> busyBehind(PortId port) {
        Snapshot snapshot = evidence.snapshot();
        LinearTable table = snapshot.fabric().lft(port.node());
        return IntStream.rangeClosed(1, table.top().value())
                .filter(lid -> table.port(lid) == port.number())
                .mapToObj(lid -> snapshot.lids().portOf(new Lid(lid)).flatMap(snapshot.topology()::endPort))
                .flatMap(owner -> owner.stream())
                .filter(owner -> owner.node().isHost()
                        && receivedGbps(owner) >= BUSY * owner.port().dataGbps());
    }

    private double receivedGbps(EndPort port) {
        return evidence.readings()
                .of(port.id())
                .map(reading -> reading.rate(PortCounter.RECEIVE_DATA).orElse(0) * Byte.SIZE / 1e9)
                .orElse(0.0);
    }
}
