package dev.heddle.manager.whatif;

import dev.heddle.format.RootedTopology;
import dev.heddle.manager.mkey.ManagementKey;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.Timing;
import dev.heddle.manager.sweep.Computation;
import dev.heddle.manager.sweep.SweepSettings;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.qos.QosPolicyWriter;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.util.List;

/** A simulated fabric with a manager of its own, which stores nothing. */
public record Twin(Simulator simulator, Subnet subnet) {
    /** @param jobs those that run on it from the start, with the leases that they have */
    public static Twin open(
            String name,
            RootedTopology fabric,
            SweepSettings settings,
            QosRules qosRules,
            List<Job> jobs,
            Computation planning) {
        SubnetStores stores = SubnetStores.none();
        stores.qos().save(QosPolicyWriter.write(qosRules));
        jobs.forEach(stores.jobs()::save);
        // With no time to train, the sweep that follows the mending of a cable finds its link.
        Simulator simulator = new Simulator(fabric.topology(), SimSettings.REAL_TIME.withTraining(Duration.ZERO));
        simulator.hosts().start();
        Subnet subnet = Subnet.open(
                name,
                simulator.opener(fabric.origin()),
                SubnetSettings.DEFAULT.withSweeps(settings.withManagementKey(ManagementKey.NONE)),
                stores,
                Timing.REAL.planningOn(planning));
        return new Twin(simulator, subnet);
    }

    public TwinSize size() {
        return TwinSize.of(simulator.topology());
    }
}
