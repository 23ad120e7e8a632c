package dev.heddle.manager.mkey;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.TopologyReader;
import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Role;
import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.QuirkyPort;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.manager.sweep.Computation;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.Simulator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A ring of three switches with two hosts and three free ports each, and places for two managers. */
final class KeyedFabric {
    final Bench bench = new Bench(ring(), SimSettings.simulated(1).withMixedHardware());
    final Simulator sim = bench.sim;
    final FaultyDatabase database = new FaultyDatabase();
    final PortId first = bench.hosts().get(0);
    final PortId second = bench.hosts().get(2);
    final PortId tenant = bench.hosts().get(5);

    /** Those of the managers so far, the latest last. */
    final List<QuirkyPort> ports = new ArrayList<>();

    /** The simulator's topology stays as it began. */
    private final Map<PortId, PortId> moved = new HashMap<>();

    private static Topology ring() {
        StringBuilder text = new StringBuilder();
        for (int sw = 0; sw < 3; sw++) {
            text.append("Switch 7 \"s%d\"\n[1] \"h%da\"[1]\n[2] \"h%db\"[1]\n[3] \"s%d\"[4]\n[4] \"s%d\"[3]\n\n"
                    .formatted(sw, sw, sw, (sw + 1) % 3, (sw + 2) % 3));
            text.append(
                    "Hca 1 \"h%da\"\n[1] \"s%d\"[1]\n\nHca 1 \"h%db\"\n[1] \"s%d\"[2]\n\n".formatted(sw, sw, sw, sw));
        }
        return TopologyReader.parse("ring", text.toString()).topology();
    }

    /** The first place has the higher priority. */
    SubnetSettings settings(PortId at, ManagementKey key) {
        return Keys.with(TestSettings.ofPriority(at.equals(first) ? 5 : 1), key);
    }

    Subnet start(PortId at, ManagementKey key) {
        return start(at, settings(at, key), database);
    }

    Subnet start(PortId at, SubnetSettings settings, FaultyDatabase with) {
        QuirkyPort port = new QuirkyPort(sim.open(at, settings.observe() ? Role.OBSERVER : Role.MANAGER));
        ports.add(port);
        return bench.start(at, role -> port, settings, with.storesOf(at), Computation.DIRECT);
    }

    Subnet bringUp(ManagementKey key) {
        return awaitKeys(start(first, key), key);
    }

    void reload(Subnet subnet, ManagementKey key) {
        SubnetSettings wanted = Keys.with(subnet.settings(), key);
        assertThat(subnet.keys().objectionTo(wanted)).isEmpty();
        var unused = subnet.reconfigure(wanted, "a test");
    }

    Subnet awaitKeys(Subnet master, ManagementKey key) {
        bench.await(master, () -> Keys.lacking(sim, key).isEmpty() && seesAll(master));
        bench.settle();
        bench.assertWorks(bench.awaitUp(master));
        return master;
    }

    boolean seesAll(Subnet subnet) {
        return subnet.snapshot().topology().links().size()
                == sim.topology().links().size();
    }

    Guid guid(PortId port) {
        return sim.topology().port(port).orElseThrow().guid();
    }

    /** Plugs the cable of a switch's port into a free one of that or another switch. */
    void move(PortId from, Guid toSwitch) {
        PortId to = new PortId(toSwitch, 7);
        moved.put(to, from);
        sim.controls().move(from, to);
    }

    void forgetWhatWasSent() {
        ports.forEach(port -> port.sent.clear());
    }

    /** The M_Keys of the SMPs that the first place has sent to a host, by today's cables. */
    Set<Long> keysShownTo(PortId host) {
        Set<Long> keys = new HashSet<>();
        ports.stream()
                .filter(port -> port.local().guid().equals(guid(first)))
                .flatMap(port -> port.sent.stream())
                .filter(sent -> sent.mad().isDirected()
                        ? host.equals(endOf(sent.mad()))
                        : sent.to().queuePair() == 0
                                && sent.to().lid().equals(sim.portInfo(host).lid()))
                .forEach(sent -> keys.add(sent.mad().get(Smp.M_KEY)));
        keys.remove(0L);
        return keys;
    }

    private PortId endOf(Mad smp) {
        Topology topology = sim.topology();
        PortId at = first;
        for (int hop = 1; hop <= smp.get(Smp.HOP_COUNT) && at != null; hop++) {
            PortId exit = new PortId(at.node(), smp.get(Smp.INITIAL_PATH.element(hop)));
            at = topology.peerOf(moved.getOrDefault(exit, exit));
        }
        return at;
    }
}
