package dev.heddle.whatif;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.subnet.Bench;
import dev.heddle.subnet.Subnet;
import dev.heddle.subnet.SubnetSettings;
import dev.heddle.subnet.SubnetStores;
import dev.heddle.sweep.schedule.SweepKind;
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

    private static Forecast forecast(Subnet subnet, Scenario scenario) {
        return Forecast.of(scenario, subnet.snapshot(), subnet.settings().sweeps(), subnet.drains());
    }
}
