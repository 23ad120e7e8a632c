package dev.heddle.stress;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.policy.groups.Group;
import dev.heddle.policy.groups.GroupMember;
import dev.heddle.policy.groups.Groups;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.sim.Audit;
import dev.heddle.sim.Simulator;
import io.grpc.Channel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The Heddle under stress, seen through its API and from behind. */
final class Stage implements AutoCloseable {
    static final String NAME = "subnets/default";
    static final String PATH = "/v1/" + NAME;
    private static final int STEADY_HOSTS = 96;

    final Path folder;
    final Rest rest;
    final Channel channel;
    final Subnet subnet;
    final Simulator simulator;
    final List<EndPort> hosts;
    /** Their cables stay in, so the API may always be asked about them. */
    final List<EndPort> steadyHosts;
    /** Only {@link HostOutages} pulls its cable. */
    final EndPort unpluggedHost;

    private final LocalHeddle heddle;

    Stage(Path folder, Path config) {
        this.folder = folder;
        heddle = new LocalHeddle(Map.of(
                "heddle.config",
                config.toString(),
                "heddle.generate",
                Stress.FABRIC,
                "heddle.data-dir",
                folder.toString(),
                "heddle.sweep-interval",
                "1s",
                "heddle.counter-interval",
                "2s",
                "logging.level.dev.heddle",
                "error"));
        rest = heddle.rest();
        channel = heddle.channel();
        Subnets subnets = heddle.server().bean(Subnets.class);
        subnet = subnets.all().get(0);
        simulator = subnets.simulator(Subnets.FIRST).orElseThrow();
        hosts = simulator.topology().endPorts().stream()
                .filter(port -> !port.node().isSwitch())
                .toList();
        steadyHosts = hosts.subList(0, STEADY_HOSTS);
        unpluggedHost = hosts.get(hosts.size() - 1);
        heddle.sweep(PATH);
    }

    static <T> T any(List<T> items, Random random) {
        return items.get(random.nextInt(items.size()));
    }

    /** Asks for no sweep: the manager must get there by itself. */
    void settle(Runnable moreChecks) {
        eventually(() -> {
            moreChecks.run();
            checkFabric();
        });
    }

    static void eventually(Runnable checks) {
        long deadline = System.nanoTime() + Daemon.PATIENCE.toNanos();
        while (true) {
            try {
                checks.run();
                return;
            } catch (AssertionError notYet) {
                if (System.nanoTime() - deadline > 0) {
                    throw notYet;
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(250));
            }
        }
    }

    /** The simulator's own audit finds every route sound, and every join that a host was granted in the switches. */
    private void checkFabric() {
        assertThat(subnet.snapshot().assessment().up()).as("up").isTrue();
        assertThat(subnet.snapshot().topology().links())
                .hasSameSizeAs(simulator.topology().links());
        assertThat(simulator.hosts().unsettled())
                .as("hosts that wait for a join")
                .isEmpty();
        checkTablesAreAsBelieved();
        Groups groups = subnet.membership().groups();
        hosts.forEach(host -> checkJoinsOf(host, groups));
        // The SA may know more members than the hosts do, since a cut cable can lose its answer to a join.
        List<Audit.Group> expected = groups.all().stream()
                .map(group -> new Audit.Group(
                        group.mlid(), group.parameters().sl(), members(group, true), members(group, false)))
                .toList();
        assertThat(Audit.of(simulator).withGroups(expected).defects()).isEmpty();
    }

    /** An entry that differs may still deliver, and close a credit loop only much later. */
    private void checkTablesAreAsBelieved() {
        Snapshot snapshot = subnet.snapshot();
        for (Node sw : snapshot.topology().switches()) {
            LinearTable believed = snapshot.fabric().lft(sw.guid());
            assertThat(IntStream.rangeClosed(1, snapshot.lids().top().value()))
                    .as("the LIDs that %s routes otherwise than the manager believes", sw.guid())
                    .filteredOn(lid -> simulator.route(sw.guid(), new Lid(lid)) != believed.port(lid))
                    .isEmpty();
        }
    }

    private void checkJoinsOf(EndPort host, Groups groups) {
        simulator
                .hosts()
                .memberships(host.id())
                .forEach((mgid, granted) -> assertThat(groups.find(mgid)
                                .filter(group -> group.member(host.guid()).isPresent())
                                .map(group -> group.mlid().value()))
                        .as("the MLID of %s, which %s has joined", mgid, host.guid())
                        .contains(granted.get(McMemberRecord.MLID)));
    }

    private static Set<Guid> members(Group group, boolean receiving) {
        return group.members().stream()
                .filter(member -> member.state().receives() == receiving)
                .map(GroupMember::port)
                .collect(Collectors.toSet());
    }

    @Override
    public void close() {
        heddle.close();
    }
}
