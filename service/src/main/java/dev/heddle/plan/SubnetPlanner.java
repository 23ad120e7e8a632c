package dev.heddle.plan;

import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.keys.LeftOutPort;
import dev.heddle.plan.keys.PKeyPlan;
import dev.heddle.plan.keys.PKeyPlanner;
import dev.heddle.plan.keys.ProvisionalKeys;
import dev.heddle.plan.lid.LidAssigner;
import dev.heddle.plan.multicast.TreeRequest;
import dev.heddle.plan.qos.QosPlan;
import dev.heddle.plan.routing.Progress;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.policy.qos.QosTablesByType;
import dev.heddle.verify.Verdict;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Plans a whole subnet, for sweeps, forecasts and {@code heddle route} alike. Its result depends on its arguments alone,
 * so a forecast cannot differ from the sweep that follows. The timer and the progress only watch.
 */
public record SubnetPlanner(PhaseTimer timer, Progress progress) {

    public static SubnetPlanner unobserved() {
        return new SubnetPlanner(new PhaseTimer(() -> 0), Progress.IGNORED);
    }

    /**
     * @param fabric the tables that devices hold
     * @param topology the nodes and links to plan for, which a forecast makes fewer than the fabric's
     * @throws UnroutableException if no plan passes the verifier
     */
    public SubnetPlan plan(Fabric fabric, Topology topology, SubnetPolicy policy, @Nullable SubnetPlan previous) {
        if (previous != null
                && previous.policy().routes().policy().lmc()
                        != policy.routes().policy().lmc()) {
            // Its tables have other columns, so those of the switches are taken over as after a restart.
            return plan(fabric, topology, policy, null);
        }
        LidMap lids;
        PKeyPlan pKeys;
        if (previous != null && stillServesEndPorts(previous, fabric, topology, policy)) {
            lids = previous.forwarding().lids();
            pKeys = previous.pKeys();
        } else {
            lids = LidAssigner.assign(
                    topology, policy.routes().policy().lmc(), policy.endPorts().storedLids());
            pKeys = planKeys(fabric, topology, policy.endPorts());
        }
        Plan forwarding = new ForwardingPlanner(policy.routes(), timer, progress)
                .plan(
                        fabric,
                        HeldLinks.of(topology, policy.links()).usable(),
                        lids,
                        policy.jobs(),
                        policy.groups(),
                        previous == null ? null : previous.forwarding());
        QosPlan qos = planQos(policy.qos(), policy.routes().qosRules(), forwarding)
                .withVlLimit(policy.routes().policy().vlLimit());
        Verdict verdict = timer.time(PhaseTimer.Phase.VERIFYING, () -> forwarding.verifyFinal(fabric, qos));
        if (!verdict.permits(policy.routes().policy().allowCreditLoops())) {
            throw new UnroutableException(List.of(new Refusal("final tables", verdict.summary(), verdict)));
        }
        return new SubnetPlan(policy, forwarding, pKeys, qos, null);
    }

    /** The same plan for other groups. Only the trees that change cost time. */
    public SubnetPlan regroup(SubnetPlan plan, List<TreeRequest> groups) {
        Plan forwarding =
                new ForwardingPlanner(plan.policy().routes(), timer, progress).withGroups(plan.forwarding(), groups);
        return new SubnetPlan(plan.policy().withGroups(groups), forwarding, plan.pKeys(), plan.qos(), plan.served());
    }

    /** Most repairs are of links between switches, and need not look at end ports. */
    private static boolean stillServesEndPorts(
            SubnetPlan previous, Fabric fabric, Topology topology, SubnetPolicy policy) {
        Fabric served = previous.served();
        return served != null
                && previous.forwarding().lids().ranges().size()
                        == topology.endPorts().size()
                && Objects.equals(
                        previous.policy().endPorts().partitions(),
                        policy.endPorts().partitions())
                && LeftOutPort.contestedIn(fabric).equals(LeftOutPort.contestedIn(served))
                && fabric.differsOnlyBetweenSwitchesFrom(served);
    }

    private static PKeyPlan planKeys(Fabric fabric, Topology topology, SubnetPolicy.EndPorts policy) {
        PartitionPolicy partitions = policy.partitions();
        return partitions == null
                ? ProvisionalKeys.plan(topology, fabric, policy.keys())
                : PKeyPlanner.plan(
                        topology,
                        fabric.local(),
                        partitions,
                        policy.inherited(),
                        LeftOutPort.contestedIn(fabric),
                        policy.keys().restoredIn(fabric));
    }

    private static QosPlan planQos(@Nullable QosTablesByType policy, QosRules rules, Plan forwarding) {
        VlAssignment vls = forwarding.routing().vls();
        return policy == null
                ? QosPlan.NONE
                : new QosPlan(
                        policy,
                        vls,
                        forwarding.routing().tables().graph(),
                        rules.needsSls() ? vls.map().qosBit() : 0);
    }
}
