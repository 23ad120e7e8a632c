package dev.heddle.manager.counters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.mad.Method;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.transport.Transport;
import dev.heddle.ib.transport.TransportSettings;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class GivingWayTest {
    private final Bench bench = new Bench("fattree2:8");
    private boolean repairing = true;

    @Test
    void duringARepairEachStepSendsOneWindowAndAfterItAllTheRest() {
        Subnet master = bench.bringUp();
        Snapshot snapshot = master.snapshot();
        bench.kill(master);
        try (Transport transport = new Transport(
                bench.sim.open(bench.sim.defaultPort(), Role.OBSERVER),
                bench.sim.ticker(),
                TransportSettings.DEFAULT)) {
            CounterPoller poller = new CounterPoller(
                    transport, bench.sim.ticker(), bench.sim.clock(), CounterPoller.DEFAULT_INTERVAL, () -> repairing);
            long window = sentByOneStep(poller, transport, snapshot);
            assertThat(window).isBetween(1L, (long) TransportSettings.DEFAULT.performanceWindow());
            assertThat(sentByOneStep(poller, transport, snapshot)).isEqualTo(window);

            repairing = false;
            sentByOneStep(poller, transport, snapshot);
            assertThat(bench.hosts())
                    .allMatch(host -> poller.readings().of(host).isPresent());
        }
    }

    private static long sentByOneStep(CounterPoller poller, Transport transport, Snapshot snapshot) {
        long before = sent(transport);
        poller.step(snapshot, false);
        while (transport.poll(Duration.ofMillis(10))) {
            // Takes in every answer.
        }
        return sent(transport) - before;
    }

    private static long sent(Transport transport) {
        return Arrays.stream(Method.values())
                .mapToLong(transport.counters()::sent)
                .sum();
    }
}
