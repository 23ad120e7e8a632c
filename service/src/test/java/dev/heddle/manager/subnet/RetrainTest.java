package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.manager.event.EventType;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RetrainTest {
    private final Bench bench = new Bench("fattree2:12");
    private final Subnet subnet = bench.bringUp();
    private final Link link = bench.trunks().get(20);

    private long worstLoad() {
        return subnet.snapshot().load().balance().worstRateLoad();
    }

    private void retrain(PortId end, LinkWidth width) {
        bench.sim.controls().degrade(end, width, LinkSpeed.EDR);
        bench.sim.runFor(Duration.ofSeconds(20));
    }

    @Test
    void routesLeaveALinkThatRetrainsAndReturnWithItsRate() {
        Map<Guid, LinearTable> before = Bench.lfts(subnet);

        retrain(link.a(), LinkWidth.X1);

        bench.assertWorks(subnet);
        assertThat(worstLoad()).isBetween(67L, 90L);
        assertThat(Bench.messages(subnet, EventType.LINK_RATE_CHANGED))
                .singleElement()
                .asString()
                .endsWith("went from 4x EDR (100 Gb/s) to 1x EDR (25 Gb/s)");

        retrain(link.a(), LinkWidth.X4);

        assertThat(Bench.lfts(subnet)).isEqualTo(before);
        assertThat(Bench.messages(subnet, EventType.LINK_RATE_CHANGED)).hasSize(2);
    }

    @Test
    void theLightSweepCatchesARetrainingThatNoTrapReported() {
        List.of(link.a(), link.b()).forEach(end -> bench.sim.controls().silence(end.node(), true));
        bench.sim.controls().degrade(link.a(), LinkWidth.X1, LinkSpeed.EDR);
        bench.settle();
        List.of(link.a(), link.b()).forEach(end -> bench.sim.controls().silence(end.node(), false));

        bench.sim.runFor(Duration.ofSeconds(11));

        bench.assertWorks(subnet);
        assertThat(worstLoad()).isBetween(67L, 90L);
        assertThat(Bench.messages(subnet, EventType.LINK_RATE_CHANGED)).hasSize(1);
    }

    @Test
    void aLinkThatWasDownForLongIsKnownByItsOldRate() {
        bench.sim.controls().cut(link.a());
        retrain(link.a(), LinkWidth.X1);
        assertThat(Bench.messages(subnet, EventType.LINK_RATE_CHANGED)).isEmpty();

        bench.sim.controls().restore(link.a());
        bench.settle();

        assertThat(Bench.messages(subnet, EventType.LINK_RATE_CHANGED)).hasSize(1);
    }

    @Test
    void aHostsLinkThatRetrainsIsReportedAndMovesNoRoute() {
        Map<Guid, LinearTable> before = Bench.lfts(subnet);

        retrain(bench.hosts().get(7), LinkWidth.X1);

        assertThat(Bench.messages(subnet, EventType.LINK_RATE_CHANGED)).hasSize(1);
        assertThat(Bench.lfts(subnet)).isEqualTo(before);
    }
}
