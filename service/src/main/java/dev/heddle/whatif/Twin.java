package dev.heddle.whatif;

import dev.heddle.format.RootedTopology;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.Simulator;
import dev.heddle.state.SubnetStores;
import dev.heddle.subnet.Subnet;
import dev.heddle.subnet.SubnetSettings;
import dev.heddle.subnet.Timing;
import dev.heddle.sweep.Computation;
import dev.heddle.sweep.SweepSettings;
import dev.heddle.sweep.program.ManagementKey;
import java.time.Duration;

/** A simulated fabric with a manager of its own, which stores nothing. */
public record Twin(Simulator simulator, Subnet subnet) {
    public static Twin open(String name, RootedTopology fabric, SweepSettings settings, Computation planning) {
        // With no time to train, the sweep that follows the mending of a cable finds its link.
        Simulator simulator = new Simulator(fabric.topology(), SimSettings.REAL_TIME.withTraining(Duration.ZERO));
        simulator.hosts().start();
        Subnet subnet = Subnet.open(
                name,
                simulator.opener(fabric.origin()),
                SubnetSettings.DEFAULT.withSweeps(settings.withManagementKey(ManagementKey.NONE)),
                SubnetStores.none(),
                Timing.REAL.planningOn(planning));
        return new Twin(simulator, subnet);
    }

    public TwinSize size() {
        return TwinSize.of(simulator.topology());
    }
}
