package dev.heddle.fuzz;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.port.Role;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.QuirkyPort;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.Timing;
import dev.heddle.model.topology.Topology;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;

/** A real manager on a small simulated fabric, whose port can be given MADs and can change those that it receives. */
final class TamperedManager {
    private static final Logger HEDDLE_LOG = Logger.getLogger("dev.heddle");
    private static final List<Throwable> DEFECTS = new ArrayList<>();
    private static final Topology FABRIC = new TestFabric()
            .switches("a", "b")
            .host("sm", "a")
            .link("a", "b")
            .host("far", "b")
            .build();

    static {
        HEDDLE_LOG.setUseParentHandlers(false);
        HEDDLE_LOG.addHandler(new StreamHandler() {
            @Override
            public synchronized void publish(LogRecord record) {
                if (record.getThrown() != null && !(record.getThrown() instanceof MalformedMadException)) {
                    DEFECTS.add(record.getThrown());
                }
            }
        });
    }

    final Simulator sim = new Simulator(FABRIC, SimSettings.simulated(1));
    final QuirkyPort port = new QuirkyPort(sim.open(sim.defaultPort(), Role.MANAGER));
    final Subnet subnet;

    TamperedManager(Consumer<byte[]> tamper) {
        port.onArrival = delivery -> {
            tamper.accept(delivery.mad());
            return delivery;
        };
        subnet = Subnet.open(
                "fuzzed",
                role -> port,
                SubnetSettings.DEFAULT,
                SubnetStores.none(),
                Timing.stepped(sim.ticker(), sim.clock()));
        sim.addParty(subnet::stepPort);
        sim.addParty(subnet::step);
    }

    /** The manager survives its own defects and logs them, so each logged one is a finding. */
    void runFor(Duration time) {
        DEFECTS.clear();
        sim.runFor(time);
        if (!DEFECTS.isEmpty()) {
            throw new IllegalStateException("the manager met a defect", DEFECTS.get(0));
        }
    }
}
