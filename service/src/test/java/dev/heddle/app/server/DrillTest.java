package dev.heddle.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DrillTest {
    @Test
    void trapsLeadToRepairsOfLinksThatFailAndReturn() {
        AtomicInteger pauses = new AtomicInteger();
        List<SweepReport> repairs = Drill.repairSimulatedCuts(Drill.CUTS, pauses::incrementAndGet).stream()
                .filter(sweep ->
                        sweep.kind() == SweepKind.REPAIR && sweep.changes().lftEntries() > 0)
                .toList();
        assertThat(pauses).hasValueGreaterThanOrEqualTo(repairs.size());
        assertThat(repairs).allMatch(sweep -> sweep.state() == SweepReport.State.SUCCEEDED);
        assertThat(repairs)
                .filteredOn(sweep -> sweep.changes().linksRemoved().count() == 1)
                .hasSizeGreaterThan(50);
        assertThat(repairs)
                .filteredOn(sweep -> sweep.changes().linksAdded().count() == 1)
                .hasSizeGreaterThan(50);
    }

    @Test
    void jobsGetRoutes() {
        assertThat(Drill.repairSimulatedCuts(Drill.CUTS, () -> {}))
                .anyMatch(sweep ->
                        sweep.kind() == SweepKind.UPDATE && sweep.changes().lftEntries() > 0);
    }

    @Test
    void noRealSubnetSharesItsSilentLog() {
        assertThat(Subnets.isName(EventLog.UNLOGGED_SUBNET)).isFalse();
    }
}
