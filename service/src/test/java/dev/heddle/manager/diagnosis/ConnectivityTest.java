package dev.heddle.manager.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.PKey;
import dev.heddle.manager.diagnosis.Connectivity.Outcome;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.policy.qos.QosSamples;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConnectivityTest {
    private static final PKey BLUE = new PKey(0x44);

    private final DiagnosisBench site = new DiagnosisBench();

    private Connectivity between(int from, int to, PKey partition) {
        return between(site.master, List.of(site.port(from)), List.of(site.port(to)), partition);
    }

    private static Connectivity between(Subnet subnet, List<EndPort> from, List<EndPort> to, PKey partition) {
        return Connectivity.between(from, to, partition, subnet, subnet.snapshot());
    }

    private void define(String file) {
        String text = file.replaceAll("#(\\d+)", "#$1#");
        for (int host = 0; host < site.bench.hosts().size(); host++) {
            text = text.replace("#" + host + "#", site.port(host).guid().toString());
        }
        site.master.partitions().replaceAll(PartitionFile.parse("text", text).partitions(), site.audited());
    }

    @Test
    void eachWayInWhichPartitionsPartPortsHasItsOwnCause() {
        define("blue=0x44 : #4=full, #8=limited, #9=limited; red=0x45 : #12=full;");
        site.settle();

        assertThat(between(4, 8, PKey.NONE).summary())
                .startsWith("They can talk")
                .contains("0x0044 (blue)");
        assertThat(between(8, 9, PKey.NONE).outcome()).isEqualTo(Outcome.BOTH_LIMITED);
        assertThat(between(4, 12, PKey.NONE))
                .returns(Outcome.NO_SHARED_PARTITION, Connectivity::outcome)
                .satisfies(found -> assertThat(found.summary()).contains("(blue)", "(red)"));
        assertThat(between(4, 8, PKey.DEFAULT).outcome()).isEqualTo(Outcome.BOTH_LIMITED);
        assertThat(between(0, 12, PKey.NONE).outcome()).isEqualTo(Outcome.CONNECTED);
        assertThat(between(0, 4, BLUE).summary()).contains("node00000 mlx5_0[1] is not in partition 0x0044");
    }

    @Test
    void portsToWhichTheQosPolicyLeavesNoPathCannotTalk() {
        String onlyBlue = QosSamples.section("qos-level", "name: DEFAULT", "sl: 0", "pkey: 0x44");
        define("Default=0x7fff : ALL=full; blue=0x44 : #4=full, #8=full;");
        site.master.qosRules().replace(QosSamples.rules(onlyBlue), site.audited());
        site.settle();

        assertThat(between(4, 12, PKey.NONE).outcome()).isEqualTo(Outcome.DENIED_BY_QOS);
        assertThat(between(4, 12, PKey.NONE).summary()).contains("level 'DEFAULT'");
        assertThat(between(4, 8, PKey.NONE).summary()).contains("They can talk", "(blue)");
    }

    @Test
    void aKeyThatNoSweepHasWrittenIsNotApplied() {
        define("blue=0x44 : #4=full;");
        site.settle();
        define("blue=0x44 : #4=full, #8=full;");

        assertThat(between(4, 8, PKey.NONE).outcome()).isEqualTo(Outcome.KEY_NOT_APPLIED);
        assertThat(between(4, 8, PKey.NONE).summary()).contains("node00008");
        site.settle();
        assertThat(between(4, 8, PKey.NONE).outcome()).isEqualTo(Outcome.CONNECTED);
    }

    @Test
    void aMissingPortSaysWhereItWasAndWhetherItsSwitchWentToo() {
        site.cut(List.of(site.linkOf(5)));
        site.cut(site.uplinks(8));

        assertThat(between(4, 5, PKey.NONE).summary()).contains("is missing since", "was on leaf1[2].");
        assertThat(between(8, 4, PKey.NONE))
                .returns(Outcome.MISSING, Connectivity::outcome)
                .matches(found -> found.summary().contains("whose switch is missing too"));
    }

    @Test
    void aForcedDrainIsNamedAsTheCauseOfNoRoute() {
        site.master
                .drains()
                .add(
                        Drain.unnamed(site.linkOf(8).a(), true),
                        site.built,
                        site.port(0).id(),
                        site.audited());
        site.settle();

        assertThat(between(4, 8, PKey.NONE).pairs())
                .singleElement()
                .returns(Outcome.NO_ROUTE, Connectivity.Pair::outcome)
                .matches(pair -> pair.advice().contains("forced drain"));
    }

    @Test
    void aPortThatTheMasterCannotSetUpIsNotActive() {
        site.cut(List.of(site.linkOf(8)));
        site.bench.sim.controls().reboot(site.port(8).node().guid());
        site.bench.sim.controls().restore(site.linkOf(8).a());
        List<Outcome> seen = new ArrayList<>();
        site.master.onSnapshot(snapshot -> seen.add(between(4, 8, PKey.NONE).outcome()));
        site.settle();

        assertThat(seen).containsAnyOf(Outcome.LINK_NOT_ACTIVE, Outcome.NO_LID).endsWith(Outcome.CONNECTED);
    }

    @Test
    void withoutAMasterNeitherANewFabricNorAWorkingOneLetsHostsConnect() {
        Bench fresh = new Bench(site.built);
        site.bench.kill(site.master);
        for (Bench bench : List.of(fresh, site.bench)) {
            Subnet observer = bench.start(
                    bench.hosts().get(16), TestSettings.observing(SubnetSettings.DEFAULT), SubnetStores.none());
            bench.sim.runFor(Duration.ofSeconds(5));

            assertThat(between(observer, List.of(site.port(4)), List.of(site.port(8)), PKey.NONE))
                    .returns(Outcome.NO_MASTER, Connectivity::outcome)
                    .matches(found ->
                            found.summary().contains(bench == fresh ? "has no LID" : "open connections go on"));
        }
    }

    @Test
    void hostsArePairedByRail() {
        TestFabric fabric = new TestFabric()
                .switches("s0", "s1")
                .link("s0", "s1")
                .host("sm HCA-1", "s0")
                .host("a mlx5_0", "s0")
                .host("a mlx5_1", "s1")
                .host("a mlx5_2", "s1")
                .host("b mlx5_1", "s1")
                .host("b mlx5_0", "s0");
        DiagnosisBench rails = new DiagnosisBench(fabric.build());
        rails.cut(List.of(rails.linkOf(4)));

        Connectivity found = between(rails.master, portsOf("a", rails.built), portsOf("b", rails.built), PKey.NONE);

        assertThat(found.pairs())
                .extracting(pair -> pair.from().node().description() + ", "
                        + pair.to().node().description() + ": " + pair.outcome())
                .containsExactly("a mlx5_0, b mlx5_0: CONNECTED", "a mlx5_1, b mlx5_1: MISSING");
        assertThat(found.summary()).contains("only 1 of 2 pairs");
        assertThat(found.unknowns()).singleElement().asString().contains("a mlx5_2");
    }

    private static List<EndPort> portsOf(String host, Topology topology) {
        return topology.endPorts().stream()
                .filter(port -> port.node().hostName().equals(host))
                .toList();
    }
}
