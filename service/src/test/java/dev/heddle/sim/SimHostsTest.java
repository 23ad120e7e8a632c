package dev.heddle.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.QuirkyPort;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.partition.PartitionFile;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Simulated hosts against the real SA. */
class SimHostsTest {
    private static final Gid BROADCAST = Gid.ipoibBroadcast(PKey.DEFAULT);
    private static final Duration A_WHILE = Duration.ofSeconds(5);

    @ParameterizedTest
    @CsvSource({"demo, 1", "fattree3:4, 2", "torus:3x4:2, 3", "'random:12:4:2', 4"})
    void aPacketFloodedAlongTheProgrammedTablesReachesEveryMemberOnce(String spec, long seed) {
        Bench bench = new Bench(
                FabricSpec.parse(spec).topology(), SimSettings.simulated(seed).withMixedHardware());
        Simulator sim = bench.sim;
        sim.hosts().start();
        bench.bringUp();
        sim.runFor(A_WHILE);

        assertThat(sim.hosts().unsettled()).isEmpty();
        assertThat(sim.refusals()).isEmpty();
        List<PortId> hosts = bench.hosts();
        Lid mlid = new Lid(sim.hosts().memberships(hosts.get(0)).get(BROADCAST).get(McMemberRecord.MLID));
        for (PortId host : hosts) {
            assertThat(Audit.of(sim).flood(host, mlid).values())
                    .hasSize(hosts.size() - 1)
                    .containsOnly(1);
            assertThat(sim.hosts().paths(host)).hasSize(4);
        }

        sim.controls().cut(bench.trunks().get(0).a());
        sim.runFor(A_WHILE);
        assertThat(Audit.joinedGroups(sim))
                .hasSizeGreaterThan(4)
                .anyMatch(group -> !group.sendOnly().isEmpty());
        assertThat(Audit.of(sim).withGroups(Audit.joinedGroups(sim)).defects()).isEmpty();
    }

    @Test
    void programsJoinAndLeaveAndHostsJoinAgainWhenTheManagerRestarts() {
        Bench bench = new Bench("fattree2:4");
        SimHosts hosts = bench.sim.hosts();
        Gid group = Gid.parse("ff12:401b:ffff::77");
        hosts.start();
        hosts.join(bench.hosts().get(1), group, false);
        hosts.join(bench.hosts().get(7), group, false);
        Subnet first = bench.bringUp();
        bench.sim.runFor(A_WHILE);
        bench.kill(first);

        Subnet second = bench.bringUp();
        bench.sim.runFor(A_WHILE);
        assertThat(second.membership().groups().find(group).orElseThrow().members())
                .hasSize(2);

        hosts.leave(bench.hosts().get(7), group);
        bench.sim.runFor(A_WHILE);
        assertThat(second.membership().groups().find(group).orElseThrow().members())
                .hasSize(1);
        assertThat(Audit.of(bench.sim).withGroups(Audit.joinedGroups(bench.sim)).defects())
                .isEmpty();
        assertThat(bench.sim.refusals()).isEmpty();
    }

    @Test
    void theRepeatOfALostLeaveDoesNotEndALaterJoin() {
        Bench bench = new Bench("fattree2:4");
        SimHosts hosts = bench.sim.hosts();
        PortId host = bench.hosts().get(7);
        Gid group = Gid.parse("ff12:401b:ffff::77");
        hosts.start();
        hosts.join(host, group, false);
        Subnet subnet = bench.bringUp();
        bench.sim.runFor(A_WHILE);

        bench.sim.controls().silence(host, true);
        hosts.leave(host, group);
        bench.sim.runFor(Duration.ofMillis(10));
        bench.sim.controls().silence(host, false);
        hosts.join(host, group, false);
        bench.sim.runFor(A_WHILE);

        assertThat(hosts.memberships(host)).containsKey(group);
        assertThat(subnet.membership().groups().find(group)).isPresent();
    }

    @Test
    void mixedHostsVaryTheirAddressAndAllAreAnsweredAtIt() {
        Bench bench = new Bench(
                FabricSpec.parse("fattree2:8").topology(),
                SimSettings.simulated(1).withMixedHardware());
        QuirkyPort port = bench.quirkyPort();
        Subnet subnet = bench.bringUp(port);
        subnet.partitions()
                .replaceAll(
                        PartitionFile.parse("text", "Default=0x7fff,ipoib : ALL=full; T=0x44 : ALL=full;")
                                .partitions(),
                        ChangeOptions.APPLY);
        bench.settle();

        bench.sim.hosts().start();
        bench.sim.runFor(A_WHILE);

        assertThat(port.sent.stream()
                        .filter(sent -> sent.mad().method().isResponse())
                        .map(QuirkyPort.Sent::to))
                .anyMatch(to -> to.sl() > 0)
                .anyMatch(to -> to.queuePair() > 1)
                .anyMatch(to -> to.pKeyIndex() > 0)
                .anyMatch(to -> to.globalRoute() != null);
        assertThat(bench.sim.hosts().unsettled()).isEmpty();
        assertThat(bench.sim.refusals()).isEmpty();
    }
}
