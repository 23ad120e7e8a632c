package dev.heddle.manager.counters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.Mtu;
import dev.heddle.model.topology.Port;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExporterNamesTest {
    @ParameterizedTest
    @CsvSource({
        "SDR, 2.5",
        "DDR, 5",
        "QDR, 10",
        "FDR, 14.0625",
        "EDR, 25.78125",
        "HDR, 53.125",
        "NDR, 106.25",
        "XDR, 212.5"
    })
    void theRawRateIsThatAtWhichTheLanesSignal(LinkSpeed speed, double laneGbps) {
        Port eightLanes = new Port(1, new Guid(1), new Lid(1), 0, Mtu.BYTES_4096, 1, LinkWidth.X8, speed, null);

        assertThat(ExporterNames.rawBytesPerSecond(eightLanes)).isEqualTo((long) (laneGbps * 1e9));
    }
}
