package dev.heddle.manager.subnet;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.port.Role;
import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.sweep.Computation;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.sim.SimSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A master, and a standby that has surveyed the fabric, for the tests of a takeover. */
abstract class WarmPair {
    static final PKey TENANT = new PKey(0x8044);

    final FaultyDatabase database = new FaultyDatabase();
    Bench bench = slowFabric("fattree2:8");
    Subnet master;
    Subnet standby;
    QuirkyPort port;
    SubnetSettings first = TestSettings.ofPriority(5);
    SubnetSettings second = TestSettings.ofPriority(1);
    Computation planning = Computation.DIRECT;

    /** SMPs take 2 ms, so that the SA gets many turns during a sweep. */
    static Bench slowFabric(String spec) {
        return new Bench(
                FabricSpec.parse(spec).topology(),
                new SimSettings(1, true, true, false, Duration.ofMillis(20), Duration.ofMillis(2), 8));
    }

    /** What the new master had read when the host got its first path from it. */
    record FirstPath(int tableGets, int keyGets) {}

    FirstPath firstPath(AskingHost host) {
        List<FirstPath> seen = new ArrayList<>();
        Runnable also = host.onPath;
        host.onPath = () -> {
            if (seen.isEmpty()) {
                seen.add(new FirstPath(
                        lftGets(), port.smps(Method.GET, PKeyBlock.TYPE).size()));
            }
            also.run();
        };
        bench.await(standby, () -> !seen.isEmpty());
        return seen.get(0);
    }

    void startPair() {
        startPair(() -> {});
    }

    void startPair(Runnable beforeSurvey) {
        master = bench.awaitUp(bench.start(host(0), first, database.storesOf(host(0))));
        bench.settle();
        beforeSurvey.run();
        startStandby();
    }

    void startStandby() {
        bench.settle();
        port = new QuirkyPort(bench.sim.open(host(7), Role.MANAGER));
        standby = bench.start(host(7), role -> port, second, database.storesOf(host(7)), planning);
        bench.sim.runFor(Duration.ofSeconds(1));
        bench.await(standby, () -> standby.snapshot().assessment().verdict() != null);
        bench.settle();
        port.sent.clear();
    }

    /** The host begins to ask once the master is dead. */
    AskingHost failOver(PKey key) {
        bench.kill(master);
        return new AskingHost(bench.sim, asker(), target(), key);
    }

    void awaitTakeover(AskingHost host) {
        bench.awaitUp(standby);
        host.stop();
        bench.assertWorks(standby);
    }

    void tenant(PortId... members) {
        String list = Stream.of(members)
                .map(member -> bench.sim.topology().port(member).orElseThrow().guid() + "=full")
                .collect(Collectors.joining(", "));
        master.partitions()
                .replaceAll(
                        PartitionFile.parse("text", "T=0x44 : " + list + ";").partitions(), APPLY);
    }

    int lftGets() {
        return port.smps(Method.GET, LftBlock.TYPE).size();
    }

    static int blocks(Map<Guid, LinearTable> tables) {
        return tables.values().stream().mapToInt(LinearTable::blockCount).sum();
    }

    PortId asker() {
        return host(2);
    }

    PortId target() {
        return host(bench.hosts().size() - 2);
    }

    PortId host(int index) {
        return bench.hosts().get(index);
    }

    Lid lid(PortId host) {
        return bench.sim.portInfo(host).lid();
    }
}
