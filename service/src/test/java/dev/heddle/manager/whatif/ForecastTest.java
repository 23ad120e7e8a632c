package dev.heddle.manager.whatif;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.topology.Link;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ForecastTest {
    @Test
    void anObserverForecastsFromTheTablesThatItReadBack() {
        Bench bench = new Bench("fattree2:6");
        bench.bringUp();
        Subnet observer = bench.start(bench.hosts().get(5), SubnetSettings.DEFAULT.observing(), SubnetStores.none());
        bench.sweep(observer, SweepKind.HEAVY);

        Forecast unchanged = forecast(observer, new Scenario(Set.of(), Set.of(), null));
        Forecast cut = forecast(observer, new Scenario(Set.of(bench.trunks().get(0)), Set.of(), null));

        assertThat(unchanged.rewrites().entries()).isZero();
        assertThat(cut.plan().verdict().isSound()).isTrue();
        assertThat(cut.rewrites().adapterEntries()).isPositive();
        assertThat(cut.balance().worstLoad()).isGreaterThan(unchanged.balance().worstLoad());
    }

    @Test
    void routesKeepToOneVlExactlyWhileForeignQosTablesAreKept() {
        Bench bench = new Bench("fattree2:6");
        bench.kill(bench.bringUp(Bench.withQos(3)));
        Subnet subnet = bench.bringUp(Bench.withQos(2));

        assertForetellsThePolicy(bench, subnet, bench.trunks().get(0));
        bench.finish(subnet, subnet.confirmTakeover("a test"));
        assertForetellsThePolicy(bench, subnet, bench.trunks().get(7));
    }

    private static void assertForetellsThePolicy(Bench bench, Subnet subnet, Link lost) {
        Forecast forecast = forecast(subnet, new Scenario(Set.of(lost), Set.of(), null));
        bench.sim.controls().cut(lost.a());
        bench.settle();

        assertThat(forecast.plan().routes().policy())
                .isEqualTo(subnet.snapshot().plan().orElseThrow().routes().policy());
    }

    private static Forecast forecast(Subnet subnet, Scenario scenario) {
        return Forecast.of(scenario, subnet.snapshot(), subnet.settings().sweeps(), subnet.drains());
    }
}
