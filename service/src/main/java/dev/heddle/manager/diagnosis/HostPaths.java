package dev.heddle.manager.diagnosis;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.heddle.analysis.PathTrace;
import dev.heddle.ib.Guid;
import dev.heddle.manager.diagnosis.Diagnosis.Exposure;
import dev.heddle.manager.snapshot.JobReport;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.model.traffic.Collective;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.job.Rails;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The links that some hosts depend on. A job says who talks to whom. Other hosts are taken to talk to each other along
 * their rails, and a single one to all others. That may be wrong, so any other route between their ports counts too,
 * though for less.
 */
final class HostPaths implements Paths {
    private final Evidence evidence;
    private final Question question;
    private final Runnable checkpoint;
    private final List<Node> nodes;
    private final Set<Guid> own;
    private final Set<Guid> ownSwitches;
    private final int[] jobs;
    private final Set<String> jobIds = new HashSet<>();
    private final boolean isAlone;
    private final RouteSample routes;
    private final RouteSample otherRoutes;
    private final List<String> assumptions = new ArrayList<>();
    private final Set<Link> routedOtherwise = new HashSet<>();
    private final Set<Link> routed = new HashSet<>();
    private final Set<Link> routedByJobs = new HashSet<>();
    private final LeastHopLinks alongRails;
    private final LeastHopLinks acrossRails;
    private final Undelivered undelivered = new Undelivered();

    HostPaths(Evidence evidence, Question question, Runnable checkpoint) {
        this.evidence = evidence;
        this.question = question;
        this.checkpoint = checkpoint;
        Topology whole = evidence.whole();
        Job job = question.running();
        List<EndPort> named = portsOf(question.nodes(), whole);
        List<EndPort> ports = Stream.concat(
                        named.stream(),
                        resolve(job == null ? Set.of() : job.traffic().ports(), whole))
                .toList();
        own = Stream.concat(question.nodes().stream(), ports.stream().map(EndPort::node))
                .map(Node::guid)
                .collect(toSet());
        nodes = own.stream().flatMap(guid -> whole.node(guid).stream()).toList();
        ownSwitches = ports.stream().map(HostPaths::attachment).collect(toSet());
        jobs = jobsOn(ports);
        Arrays.stream(jobs)
                .forEach(place -> jobIds.add(evidence.jobs().get(place).id()));
        if (!question.jobId().isEmpty()) {
            jobIds.add(question.jobId());
        }

        List<List<EndPort>> hosts = List.copyOf(named.stream()
                .collect(groupingBy(port -> Wording.hostKey(port.node()), LinkedHashMap::new, toList()))
                .values());
        isAlone = hosts.size() == 1 && question.jobId().isEmpty();
        Rails rails = Rails.of(hosts);
        if (rails.rails().size() > 1) {
            assumptions.addAll(rails.notes());
        }
        if (job != null) {
            job.notes().forEach(note -> assumptions.add("job " + job.id() + ": " + note));
        }
        List<RouteSample.Group> talking = isAlone ? withAllOthers(named) : byRail(rails.rails());
        boolean hasOthers = job != null || (!isAlone && rails.rails().size() > 1);
        List<EndPort> all = hasOthers ? present(ports.stream().distinct().toList()) : List.of();
        otherRoutes = new RouteSample(evidence.snapshot(), List.of(new RouteSample.Group(all, all)));
        routes = new RouteSample(
                evidence.snapshot(), talking.stream().map(this::present).toList());
        SwitchGraph graph = evidence.wholeGraph();
        List<RouteSample.Group> ofJob = job == null ? List.of() : byRail(railsOf(job));
        alongRails =
                leastHops(graph, Stream.concat(talking.stream().limit(isAlone ? 1 : talking.size()), ofJob.stream()));
        acrossRails = leastHops(graph, isAlone ? Stream.empty() : Stream.of(new RouteSample.Group(named, named)));
        followRoutes();
    }

    /** The switch that a port hangs on, or is part of. */
    static Guid attachment(EndPort port) {
        PortId peer = port.port().peer();
        return peer == null ? port.node().guid() : peer.node();
    }

    @Override
    public List<Node> nodes() {
        return nodes;
    }

    @Override
    public int[] jobs() {
        return jobs;
    }

    @Override
    public boolean hasJob(String id) {
        return jobIds.contains(id);
    }

    @Override
    public boolean hasNode(Guid node) {
        return own.contains(node);
    }

    @Override
    public boolean hasSwitch(Guid node) {
        return ownSwitches.contains(node);
    }

    @Override
    public Optional<Contact> contact(Link link, Set<String> jobsAtStart) {
        Optional<Contact> expected = expectedContact(link, jobsAtStart);
        return routedOtherwise.contains(link)
                        && expected.stream().allMatch(near -> near.exposure() == Exposure.POSSIBLE)
                ? Optional.of(new Contact(Exposure.ROUTED, false))
                : expected;
    }

    @Override
    public boolean isOnTheirWay(Link link) {
        return expectedContact(link, Set.of()).filter(Contact::isLikely).isPresent();
    }

    private Optional<Contact> expectedContact(Link link, Set<String> jobsAtStart) {
        if (own.contains(link.a().node()) || own.contains(link.b().node())) {
            return Optional.of(new Contact(Exposure.ATTACHED, true));
        }
        boolean isNear =
                !isAlone || hasSwitch(link.a().node()) || hasSwitch(link.b().node());
        // The routes of a job went with it, so those of its hosts today tell nothing of it.
        boolean isRouted = routed.contains(link) && !question.isAboutEndedJob();
        if (routedByJobs.contains(link) || (isRouted && isNear)) {
            return Optional.of(new Contact(Exposure.ROUTED, true));
        }
        if (!Collections.disjoint(jobIds, jobsAtStart)) {
            return Optional.of(new Contact(Exposure.FORMERLY_ROUTED, true));
        }
        if (isRouted) {
            return Optional.of(new Contact(Exposure.ROUTED, false));
        }
        if (alongRails.contains(link)) {
            return Optional.of(new Contact(Exposure.POSSIBLE, isNear && !isJobAtFullSpeed()));
        }
        return acrossRails.contains(link) ? Optional.of(new Contact(Exposure.POSSIBLE, false)) : Optional.empty();
    }

    @Override
    public Optional<Fault> unrouted() {
        return question.isPast() ? Optional.empty() : undelivered.fault(evidence);
    }

    @Override
    public List<String> unknowns() {
        List<String> unknowns = new ArrayList<>(assumptions);
        if (!routes.isComplete() || !otherRoutes.isComplete()) {
            unknowns.add("these hosts have over " + RouteSample.MAX_ROUTES + " routes, so a sample was followed");
        }
        if (question.isAboutEndedJob() && nodes.isEmpty()) {
            unknowns.add("the hosts of job " + question.jobId() + " are no longer known, so only the links whose"
                    + " records name it were looked at; name its hosts too");
        }
        return unknowns;
    }

    @Override
    public void forEachRoute(RouteSample.Visitor visitor) {
        if (evidence.knowsRoutes() && !question.isAboutEndedJob()) {
            routes.forEach(checkpoint, visitor);
            Job job = question.running();
            if (job != null) {
                forEachFlow(job, visitor);
            }
        }
    }

    @Override
    public void forEachOtherRoute(RouteSample.Visitor visitor) {
        if (evidence.knowsRoutes() && !question.isAboutEndedJob()) {
            otherRoutes.forEach(checkpoint, visitor);
        }
    }

    /** An all-to-all may have millions of flows, which are the routes within its rails. */
    private void forEachFlow(Job job, RouteSample.Visitor visitor) {
        Topology present = evidence.snapshot().topology();
        List<RouteSample.Group> groups = new ArrayList<>();
        if (job.traffic() instanceof Collective all && all.pattern() == Collective.Pattern.ALL_TO_ALL) {
            byRail(all.rails()).forEach(rail -> groups.add(present(rail)));
        } else {
            job.traffic()
                    .forEachFlow((from, to, share) -> groups.add(new RouteSample.Group(
                            present.endPort(from).stream().toList(),
                            present.endPort(to).stream().toList())));
        }
        new RouteSample(evidence.snapshot(), groups).forEach(checkpoint, visitor);
    }

    private void followRoutes() {
        forEachRoute((sources, destination, trace) -> {
            undelivered.note(sources, destination, trace, evidence.snapshot());
            addLinks(trace, routed);
        });
        forEachOtherRoute((sources, destination, trace) -> addLinks(trace, routedOtherwise));
        if (jobs.length > 0 && evidence.knowsRoutes()) {
            JobReport report = evidence.jobReport();
            Arrays.stream(jobs)
                    .flatMap(job -> report.speeds().channels(job))
                    .forEach(channel -> routedByJobs.add(report.graph().link(channel)));
        }
    }

    /** The first link is left out: it is that of one source, which stands for all on its switch. */
    private void addLinks(PathTrace trace, Set<Link> links) {
        for (PathTrace.Hop hop : trace.hops()) {
            Link link = new Link(hop.from(), hop.to());
            if (evidence.isBetweenSwitches(link)) {
                links.add(link);
            }
        }
    }

    /** A link that such a job does not cross takes nothing from it. */
    private boolean isJobAtFullSpeed() {
        return question.running() != null
                && question.nodes().isEmpty()
                && !question.isPast()
                && evidence.knowsRoutes()
                && evidence.jobReport().speeds().speed(jobs[0]) == 1;
    }

    /** A job that was asked about, or else all that run on these ports. */
    private int[] jobsOn(List<EndPort> ports) {
        Set<Guid> guids = ports.stream().map(EndPort::guid).collect(toSet());
        return IntStream.range(0, evidence.jobs().size())
                .filter(place -> {
                    Job job = evidence.jobs().get(place);
                    return question.jobId().isEmpty()
                            ? question.overlaps(job.createTime(), null)
                                    && job.traffic().ports().stream().anyMatch(guids::contains)
                            : job.id().equals(question.jobId());
                })
                .toArray();
    }

    private List<RouteSample.Group> withAllOthers(List<EndPort> ports) {
        List<EndPort> all = evidence.whole().endPorts().stream()
                .filter(port -> port.node().isHost())
                .toList();
        return List.of(new RouteSample.Group(ports, all), new RouteSample.Group(all, ports));
    }

    private List<RouteSample.Group> byRail(List<List<Guid>> rails) {
        return rails.stream()
                .map(rail -> resolve(rail, evidence.whole()).toList())
                .map(rail -> new RouteSample.Group(rail, rail))
                .toList();
    }

    private static List<List<Guid>> railsOf(Job job) {
        return job.traffic() instanceof Collective collective
                ? collective.rails()
                : List.of(List.copyOf(job.traffic().ports()));
    }

    private RouteSample.Group present(RouteSample.Group group) {
        return new RouteSample.Group(present(group.sources()), present(group.destinations()));
    }

    private List<EndPort> present(List<EndPort> ports) {
        return resolve(
                        ports.stream().map(EndPort::guid).toList(),
                        evidence.snapshot().topology())
                .toList();
    }

    private LeastHopLinks leastHops(SwitchGraph graph, Stream<RouteSample.Group> groups) {
        return new LeastHopLinks(
                graph,
                groups.map(group -> new LeastHopLinks.Group(
                                switchesOf(group.sources(), graph), switchesOf(group.destinations(), graph)))
                        .distinct()
                        .toList(),
                checkpoint);
    }

    private static BitSet switchesOf(List<EndPort> ports, SwitchGraph graph) {
        BitSet switches = new BitSet();
        ports.stream()
                .mapToInt(port -> graph.indexOf(attachment(port)))
                .filter(sw -> sw != SwitchGraph.NONE)
                .forEach(switches::set);
        return switches;
    }

    /** An adapter whose place another has taken has no cable, and talks to nobody. */
    private static List<EndPort> portsOf(List<Node> nodes, Topology whole) {
        return nodes.stream()
                .filter(Node::isHost)
                .flatMap(node ->
                        resolve(node.ports().stream().map(port -> port.guid()).toList(), whole))
                .filter(port -> port.port().peer() != null)
                .toList();
    }

    private static Stream<EndPort> resolve(Collection<Guid> ports, Topology topology) {
        return ports.stream().flatMap(guid -> topology.endPort(guid).stream());
    }
}
