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
    /** All but the last are the exporter's table {@code laneRates}. */
    @ParameterizedTest
    @CsvSource({
        "SDR, 2.5, 2",
        "DDR, 5, 4",
        "QDR, 10, 8",
        "FDR10, 10.3125, 10",
        "FDR, 14.0625, 13.64",
        "EDR, 25.78125, 25",
        "HDR, 50, 50",
        "NDR, 100, 100",
        "XDR, 200, 200"
    })
    void aLinkHasTheExportersRates(LinkSpeed speed, double rawGbps, double dataGbps) {
        Port eightLanes = new Port(1, new Guid(1), new Lid(1), 0, Mtu.BYTES_4096, 1, LinkWidth.X8, speed, null);

        assertThat(ExporterNames.rawBytesPerSecond(eightLanes)).isEqualTo(Math.round(rawGbps * 1e9));
        assertThat(ExporterNames.dataBytesPerSecond(eightLanes)).isEqualTo(Math.round(dataGbps * 1e9));
    }
}
