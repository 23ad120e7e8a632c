package dev.heddle.benchmark;

import dev.heddle.ib.Gid;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.Timing;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;

/**
 * Simulated hosts join a new group all at once, until its tree is in the switches. Time is simulated, so nobody waits,
 * and the wall time is the work of the manager and the simulator together.
 */
final class JoinCost implements AutoCloseable {
    private static final Duration STRIDE = Duration.ofMillis(20);
    private static final int MAX_STRIDES = 10_000;
    /** A cost per join that grew with the group would be eight times as high in the largest as in the smallest. */
    private static final int MAX_GROWTH = 2;

    private final Simulator simulator;
    private final Subnet subnet;
    private final List<PortId> hosts = new ArrayList<>();
    private int groups;

    JoinCost(Topology topology) {
        simulator = new Simulator(topology, SimSettings.simulated(1));
        subnet = Subnet.open(
                "benchmark",
                simulator.opener(),
                SubnetSettings.DEFAULT,
                SubnetStores.none(),
                Timing.stepped(simulator.ticker(), simulator.clock()));
        simulator.addParty(subnet::stepPort);
        simulator.addParty(subnet::step);
        topology.endPorts().stream().filter(port -> !port.node().isSwitch()).forEach(port -> hosts.add(port.id()));
        Collections.shuffle(hosts, new Random(1));
        runUntil(() -> subnet.snapshot().assessment().up());
    }

    Snapshot snapshot() {
        return subnet.snapshot();
    }

    void measure(Specimen fabric) {
        simulator.hosts().start();
        runUntil(() -> simulator.hosts().unsettled().isEmpty());
        join(hosts.size() / 2);
        Table table = new Table(
                "Joins of one group", "Fabric", "Hosts", "Time", "Per join", "Times the first row's", "Target", "Met");
        double first = 0;
        for (int share = 8; share >= 1; share /= 2) {
            int count = hosts.size() / share;
            double seconds = Stopwatch.median(List.of(join(count), join(count), join(count)));
            double each = seconds / count;
            first = first == 0 ? each : first;
            table.row(
                    fabric,
                    count,
                    Table.time(seconds),
                    Table.time(each),
                    each / first,
                    "at most " + MAX_GROWTH,
                    Table.met(each <= MAX_GROWTH * first));
        }
    }

    private double join(int count) {
        Gid group = Gid.parse("ff12:401b:ffff::b:" + ++groups);
        return Stopwatch.time(() -> {
            hosts.subList(0, count).forEach(host -> simulator.hosts().join(host, group, false));
            runUntil(() -> receivers(group) == count);
        });
    }

    private int receivers(Gid mgid) {
        return subnet.membership()
                .groups()
                .find(mgid)
                .flatMap(group ->
                        subnet.snapshot().plan().orElseThrow().multicast().tree(group.mlid()))
                .map(tree -> tree.forwarding().receivers().size())
                .orElse(0);
    }

    private void runUntil(BooleanSupplier done) {
        for (int stride = 0; !done.getAsBoolean(); stride++) {
            if (stride == MAX_STRIDES) {
                throw new AssertionError("the simulated fabric did not settle");
            }
            simulator.runFor(STRIDE);
        }
    }

    @Override
    public void close() {
        subnet.close();
    }
}
