package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutingPolicy;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Takeovers from a survey that no longer shows the fabric. */
class StaleSurveyTest extends WarmPair {
    @Test
    void aKeyThatAnotherMakeOfManagerRevokedAfterTheSurveyIsNotGivenBack() {
        master = bench.awaitUp(bench.startForeign(host(0), first, SubnetStores.none()));
        tenant(asker(), target());
        startStandby();
        tenant(asker());
        bench.settle();
        assertThat(bench.sim.keys(target())).doesNotContain(TENANT);

        awaitTakeover(failOver(TENANT));

        assertThat(bench.sim.keys(asker())).contains(TENANT);
        assertThat(bench.sim.keys(target())).doesNotContain(TENANT);
    }

    @Test
    void aHostOnTheStandbysFormerCableDoesNotBecomeAFullMember() {
        bench = new Bench(new TestFabric()
                .switchPorts(14)
                .switches("a", "b")
                .hosts("a", 12)
                .hosts("b", 12)
                .link("a", "b")
                .build());
        startPair(() -> tenant(asker(), target()));
        PortId place = bench.sim.topology().peerOf(host(7));
        bench.sim.controls().move(place, new PortId(place.node(), 14));
        bench.sim.controls().move(bench.sim.topology().peerOf(host(11)), place);
        bench.sim.runFor(Duration.ofSeconds(1));
        assertThat(bench.sim.keys(place)).contains(PKey.DEFAULT.limited());
        bench.sim.onSet(set -> assertThat(bench.sim.keys(place)).doesNotContain(PKey.DEFAULT));

        bench.kill(master);
        bench.awaitUp(standby);

        bench.assertWorks(standby);
    }

    @Test
    void noPathHasTheSlOfRoutesThatTheMasterReplacedAfterTheSurvey() {
        bench = slowFabric("torus:5x5:1");
        first = Bench.routed(first, Planners.policy("updn"));
        second = Bench.routed(second, Planners.policy("torus-2QoS"));
        startPair();
        reload(Planners.policy("torus-2QoS"));
        PortId to = bench.hosts().stream()
                .filter(other -> slTo(other) > 0)
                .findFirst()
                .orElseThrow();
        int sl = slTo(to);

        bench.kill(master);
        AskingHost host = new AskingHost(bench.sim, asker(), to, null);
        firstPath(host);

        assertThat(host.paths.get(0).get(PathRecord.SL)).isEqualTo(sl);
    }

    @Test
    void pathsComeBeforeTheTablesAreReadAlthoughTheyHaveGrownSinceTheSurvey() {
        PortId late = host(20);
        bench.sim.controls().powerOff(late.node());
        startPair();
        bench.sim.controls().powerOn(late.node());
        bench.await(master, () -> bench.sim.portInfo(late).state() == PortState.ACTIVE);
        bench.settle();

        assertThat(firstPath(failOver(null)).tableGets()).isZero();
    }

    @Test
    void aSwitchWhoseTableCannotBeReadBackDelaysTheVerdictOnlyUntilItAnswers() {
        startPair();
        bench.kill(master);
        port.loses = mad -> mad.isDirected() && mad.carries(LftBlock.TYPE) && mad.get(Smp.HOP_COUNT) == 1;
        bench.sim.runFor(Duration.ofSeconds(20));
        assertThat(standby.snapshot().assessment().up()).isFalse();
        assertThat(standby.snapshot().plan()).isPresent();

        port.loses = mad -> false;

        bench.assertWorks(bench.awaitUp(standby));
    }

    @Test
    void aMasterThatReturnsDuringTheTakeoverGetsTheFabricBack() {
        startPair();
        bench.kill(master);
        bench.await(standby, () -> standby.snapshot().plan().isPresent());
        assertThat(standby.snapshot().assessment().hasUnconfirmedTables()).isTrue();

        Subnet returned = bench.start(host(0), first, database.storesOf(host(0)));
        bench.await(standby, () -> standby.state() == ManagerState.STANDBY);
        port.sent.clear();

        bench.assertWorks(bench.awaitUp(returned));
        assertThat(port.smps(Method.SET)).allMatch(set -> set.carries(SmInfo.TYPE));
    }

    private void reload(RoutingPolicy routing) {
        bench.finish(
                master,
                master.reconfigure(Bench.routed(first, routing), "a test").orElseThrow());
        bench.sim.runFor(Duration.ofSeconds(1));
    }

    private int slTo(PortId to) {
        return master.snapshot()
                .tracer()
                .summarize(lid(asker()).value(), lid(to).value())
                .serviceLevel();
    }
}
