package dev.heddle.app.server;

import dev.heddle.format.RootedTopology;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.PortException;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.manager.subnet.Timing;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.Simulator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A subnet whose files have been read, and whose port has not been opened. */
record PreparedSubnet(
        String name,
        FabricSettings fabric,
        SubnetSettings settings,
        @Nullable RootedTopology simulation) {
    private static final Logger LOG = LoggerFactory.getLogger(PreparedSubnet.class);

    static PreparedSubnet of(Settings.OfSubnet subnet, SubnetSettings settings) {
        FabricSettings fabric = subnet.fabric();
        try {
            return new PreparedSubnet(
                    subnet.name(), fabric, settings, fabric.isSimulated() ? fabric.simulation() : null);
        } catch (IllegalArgumentException refused) {
            throw failureOf(subnet.name(), refused);
        }
    }

    void openInto(Subnets subnets, SubnetStores stores) {
        try {
            if (simulation == null) {
                Subnet opened = open(fabric.device(), stores);
                subnets.add(opened, null);
                LOG.info(
                        "{}: attached to {}, port GUID {}",
                        name,
                        opened.localPort(),
                        opened.localPort().guid());
            } else {
                LOG.info("{}: simulating {}; no hardware is touched", name, fabric.source());
                Simulator simulator = new Simulator(simulation.topology(), SimSettings.REAL_TIME);
                simulator.hosts().start();
                boolean isDemo = fabric.topology().isEmpty() && fabric.source().equals(FabricSpec.DEMO);
                simulator
                        .traffic()
                        .startWorkload(isDemo ? SimulatedJobs.unannouncedIn(simulation.topology()) : List.of());
                Subnet opened = open(simulator.opener(simulation.origin()), stores);
                SimulatedJobs.follow(opened.jobs(), simulator.traffic());
                subnets.add(opened, simulator);
            }
        } catch (PortException | IllegalArgumentException refused) {
            throw failureOf(name, refused);
        }
    }

    private Subnet open(MadPort.Opener port, SubnetStores stores) {
        return Subnet.open(name, port, settings, stores, Timing.REAL);
    }

    static StartupException failureOf(String subnet, RuntimeException cause) {
        return new StartupException(
                (subnet.equals(Subnets.FIRST) ? "" : "subnet " + subnet + ": ") + cause.getMessage(), cause);
    }
}
