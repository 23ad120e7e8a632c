package dev.heddle.plan;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.model.topology.Link;
import dev.heddle.plan.keys.KeyHistory;
import dev.heddle.plan.multicast.RootMeasure;
import dev.heddle.plan.multicast.TreeRequest;
import dev.heddle.plan.routing.repair.RouteNotes;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.drain.UnusedLinks;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.port.PortTimers;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.policy.qos.QosTablesByType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that planning may know beside the fabric, taken at one moment.
 *
 * @param qos absent while another manager's tables are kept
 */
public record SubnetPolicy(
        Routes routes,
        EndPorts endPorts,
        Links links,
        Jobs jobs,
        List<TreeRequest> groups,
        @Nullable QosTablesByType qos) {

    /**
     * @param notes what the last master noted of the tables that the switches hold
     * @param afresh whether the engines route the whole fabric, where as little as possible would change otherwise
     * @param qosRules by which the SA answers, and whose SLs the routing must leave free
     */
    public record Routes(
            RoutingPolicy policy, RootMeasure rootMeasure, RouteNotes notes, boolean afresh, QosRules qosRules) {}

    /**
     * @param partitions absent while they are in doubt
     * @param inherited the partitions in which another manager's choice stands
     * @param subnetTimeout the code that ports are given, and the packet life of paths
     */
    public record EndPorts(
            Map<Guid, Lid> storedLids,
            @Nullable PartitionPolicy partitions,
            Set<PKey> inherited,
            KeyHistory keys,
            int subnetTimeout) {
        public static final EndPorts UNKNOWN =
                new EndPorts(Map.of(), null, Set.of(), KeyHistory.NONE, PortTimers.DEFAULT.subnetTimeout());
    }

    /**
     * @param unreliable those that flap or cannot be configured
     * @param unused stands in for drains that are not known, and is absent once they are
     */
    public record Links(
            List<Drain> drains,
            Set<Link> unreliable,
            BadLinks bad,
            @Nullable UnusedLinks unused) {
        public static final Links ALL_USABLE = new Links(List.of(), Set.of(), BadLinks.NONE, null);
    }

    /**
     * @param running in the order of their creation; absent while they are not known
     * @param together whether the routes of all may move, where only those of new jobs and broken paths would otherwise
     */
    public record Jobs(@Nullable List<Job> running, boolean together) {
        public static final Jobs NONE = new Jobs(List.of(), false);
    }

    /** For a fabric of which nothing is stored. */
    public static SubnetPolicy of(RoutingPolicy routing, RootMeasure rootMeasure, List<TreeRequest> groups) {
        return new SubnetPolicy(
                new Routes(routing, rootMeasure, RouteNotes.NONE, false, QosRules.NONE),
                EndPorts.UNKNOWN,
                Links.ALL_USABLE,
                Jobs.NONE,
                groups,
                QosTablesByType.NONE);
    }

    public SubnetPolicy asRepair() {
        return new SubnetPolicy(
                new Routes(routes.policy(), routes.rootMeasure(), routes.notes(), false, routes.qosRules()),
                endPorts,
                links,
                new Jobs(jobs.running(), false),
                groups,
                qos);
    }

    public SubnetPolicy asReroute(RoutingPolicy routing, @Nullable QosTablesByType newQos) {
        RoutingPolicy onTheseLinks = routing.withLmc(routes.policy().lmc())
                .withVlLimit(routes.policy().vlLimit());
        return new SubnetPolicy(
                new Routes(onTheseLinks, routes.rootMeasure(), routes.notes(), true, routes.qosRules()),
                endPorts,
                links,
                new Jobs(jobs.running(), true),
                groups,
                newQos);
    }

    public SubnetPolicy withDrains(List<Drain> drains) {
        return new SubnetPolicy(
                routes,
                endPorts,
                new Links(drains, links.unreliable(), links.bad(), links.unused()),
                jobs,
                groups,
                qos);
    }

    public SubnetPolicy withQosRules(QosRules rules) {
        return new SubnetPolicy(
                new Routes(routes.policy(), routes.rootMeasure(), routes.notes(), routes.afresh(), rules),
                endPorts,
                links,
                jobs,
                groups,
                qos);
    }

    public SubnetPolicy withGroups(List<TreeRequest> newGroups) {
        return new SubnetPolicy(routes, endPorts, links, jobs, newGroups, qos);
    }

    public SubnetPolicy withJobs(Jobs newJobs) {
        return new SubnetPolicy(routes, endPorts, links, newJobs, groups, qos);
    }
}
