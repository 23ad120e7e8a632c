package dev.heddle.plan.routing.engine.torus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.format.FormatException;
import dev.heddle.ib.Guid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TorusConfigTest {
    private static final String CLEAN = """
            torus 5 3m 1
            xm_link 0xa 0xb
            yp_link 0xa 0xc
            x_dateline 2
            port_order 7 3 9
            """;

    @Test
    void placesTheSeedRelativeToTheDatelines() {
        TorusConfig config = parse(CLEAN);
        assertThat(config.seeds().get(0).coordinates())
                .isEqualTo(Map.of(
                        new Guid(0xa), List.of(3, 0, 0),
                        new Guid(0xb), List.of(2, 0, 0),
                        new Guid(0xc), List.of(3, 1, 0)));
        assertThat(config.portOrder()).containsExactly(7, 3, 9);
    }

    @Test
    void readsAFileAsPeopleTypeIt(@TempDir Path folder) throws IOException {
        String typed = """
                \uFEFF# row B

                  MESH\t5T 3 1  from the plan
                XM_link 0XA 000000000000000B# left
                yp_link 0xa 0xC up
                x_dateline +2
                portgroup_max_ports 17
                max_changes 8
                port_order 7 3 7 9 hosts
                next_seed""".replace("\n", "\r\n");
        assertThat(TorusConfig.read(Files.writeString(folder.resolve("torus-2QoS.conf"), typed)))
                .isEqualTo(parse(CLEAN));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "# nothing | 0 | no 'torus' or 'mesh' line",
                "torus 5 1 1 | 0 | there is no seed",
                "xp_link 0x1 0x2 | 1 | expected 'torus' or 'mesh' first",
                "torus 5 5 | 1 | needs three radices",
                "torus 5 0 1 | 1 | a radix must be a number from 1",
                "torus 200 200 200 | 1 | from 2 to 49151 switches",
                "torus 5 1 1;mesh 5 1 1 | 2 | given already",
                "torus 5 1 1;xp_lnk 0x1 0x2 | 2 | not a keyword",
                "torus 5 1 1;xp_link 0x1 | 2 | needs the node GUIDs of two switches",
                "torus 5 1 1;xp_link 2000 2001 | 2 | expected a GUID like",
                "torus 5 1 1;xp_link 0x1 0x1 | 2 | two different switches",
                "torus 5 1 1;yp_link 0x1 0x2 | 2 | y has radix 1",
                "torus 5 5 1;xp_link 0x1 0x2;yp_link 0x2 0x3 | 3 | start at one switch",
                "torus 5 5 1;xp_link 0x1 0x2;xp_link 0x1 0x3 | 3 | contradicts the seed's xp_link",
                "torus 5 5 1;xp_link 0x1 0x2;ym_link 0x1 0x2 | 3 | contradicts the seed's xp_link",
                "torus 5 5 1;;xp_link 0x1 0x2;next_seed | 3 | needs yp_link or ym_link",
                "torus 4 1 1;xp_link 0x1 0x2 | 2 | needs both xp_link and xm_link",
                "torus 5 1 1;xp_link 0x1 0x2;x_dateline left | 3 | the position must be a number",
                "torus 5 1 1;xp_link 0x1 0x2;port_order 1 300 | 3 | a port must be a number"
            })
    void namesTheLineAndTheCause(String text, int line, String cause) {
        assertThatThrownBy(() -> parse(text.replace(';', '\n')))
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        FormatException.class, error -> assertThat(error.line()).isEqualTo(line));
    }

    private static TorusConfig parse(String text) {
        return TorusConfigs.parse("torus-2QoS.conf", text);
    }
}
