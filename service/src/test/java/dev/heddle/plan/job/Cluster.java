package dev.heddle.plan.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.analysis.JobSpeeds;
import dev.heddle.ib.Guid;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.model.traffic.Collective;
import dev.heddle.model.traffic.Traffic;
import dev.heddle.plan.Plan;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.plan.SubnetPlanner;
import dev.heddle.plan.SubnetPolicy;
import dev.heddle.plan.multicast.RootMeasure;
import dev.heddle.policy.job.Job;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** A fabric and its jobs, planned again after each change. Every plan must be sound, with the jobs' routes in. */
final class Cluster {
    record Pair(Guid from, Guid to) {}

    record Entry(Guid sw, Guid destination) {}

    final Topology whole;
    final List<Job> jobs = new ArrayList<>();
    private final SubnetPolicy policy;
    private Topology topology;
    private SubnetPlan plan;
    private long created;

    Cluster(Topology whole, RoutingPolicy routing) {
        this.whole = whole;
        topology = whole;
        policy = SubnetPolicy.of(routing, RootMeasure.MAX_HOPS, List.of());
        replan(policy, false);
    }

    private void replan(SubnetPolicy basis, boolean together) {
        SubnetPolicy now = basis.withJobs(new SubnetPolicy.Jobs(List.copyOf(jobs), together));
        plan = SubnetPlanner.unobserved().plan(Fabric.EMPTY, topology, now, plan);
        assertThat(plan().jobs().refusal()).isNull();
        assertThat(plan().verdict().summary()).startsWith("sound");
    }

    Plan plan() {
        return plan.forwarding();
    }

    UnicastTables tables() {
        return plan().routing().tables();
    }

    UnicastTables engineTables() {
        return plan().routes().routing().tables();
    }

    List<Guid> hosts() {
        return whole.endPorts().stream()
                .filter(port -> port.node().isHost())
                .map(EndPort::guid)
                .toList();
    }

    List<Link> trunks() {
        SwitchGraph graph = SwitchGraph.of(whole);
        return IntStream.range(0, graph.channelCount())
                .mapToObj(graph::link)
                .distinct()
                .toList();
    }

    Job start(Collective.Pattern pattern, List<Guid> ranks) {
        Job job = queue(pattern, ranks);
        replan(policy, false);
        return job;
    }

    Job start(Traffic traffic) {
        jobs.add(Job.unstored("job" + created, traffic, ++created));
        replan(policy, false);
        return jobs.get(jobs.size() - 1);
    }

    private Job queue(Collective.Pattern pattern, List<Guid> ranks) {
        jobs.add(Job.unstored("job" + created, new Collective(pattern, List.of(ranks)), ++created));
        return jobs.get(jobs.size() - 1);
    }

    /** Jobs of one size on scattered hosts, which start at once. */
    void fill(Collective.Pattern pattern, int size, int count, Random random) {
        List<Guid> hosts = new ArrayList<>(hosts());
        Collections.shuffle(hosts, random);
        IntStream.range(0, count).forEach(job -> queue(pattern, hosts.subList(job * size, (job + 1) * size)));
        optimise();
    }

    void end(Job job) {
        jobs.remove(job);
        replan(policy, false);
    }

    void optimise() {
        replan(policy, true);
    }

    void reroute() {
        replan(policy.asReroute(policy.routes().policy(), policy.qos()), true);
    }

    void change(Topology next) {
        topology = next;
        replan(policy, false);
    }

    JobSpeeds speeds() {
        return speedsOn(tables());
    }

    JobSpeeds speedsOn(UnicastTables tables) {
        return JobSpeeds.of(tables, jobs.stream().map(Job::traffic).toList());
    }

    /** The switch ports by which each flow leaves, for the flows whose ends are connected. */
    Map<Pair, List<PortId>> paths(List<Job> which) {
        Map<Pair, List<PortId>> paths = new HashMap<>();
        Destinations destinations = tables().destinations();
        SwitchGraph graph = destinations.graph();
        which.forEach(job -> job.traffic().forEachFlow((from, to, share) -> {
            int source = destinations.indexOf(from);
            int destination = destinations.indexOf(to);
            if (source >= 0
                    && destination >= 0
                    && tables().length(destinations.switchOf(source), destination) != UnicastTables.LOST) {
                List<PortId> path = new ArrayList<>();
                for (int out = tables().channel(destinations.switchOf(source), destination);
                        out >= 0;
                        out = tables().channel(graph.target(out), destination)) {
                    path.add(graph.sourcePort(out));
                }
                paths.put(new Pair(from, to), path);
            }
        }));
        return paths;
    }

    Set<Entry> entriesOnPaths() {
        Set<Entry> entries = new HashSet<>();
        paths(jobs).forEach((pair, path) -> path.forEach(hop -> entries.add(new Entry(hop.node(), pair.to))));
        return entries;
    }

    /** Both have the same rows and columns. */
    static Set<Entry> differences(UnicastTables one, UnicastTables other) {
        Set<Entry> entries = new HashSet<>();
        for (int sw = 0; sw < one.graph().switchCount(); sw++) {
            for (int at = one.nextDifference(other, sw, 0); at >= 0; at = one.nextDifference(other, sw, at + 1)) {
                entries.add(new Entry(
                        one.graph().node(sw).guid(),
                        one.destinations().endPort(at).guid()));
            }
        }
        return entries;
    }
}
