package dev.heddle.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ServeCommandTest {
    @Test
    void eachFlagSetsThePropertyOfItsNameAndNoOther() {
        assertThat(
                        properties(
                                "--engine ftree,updn --max-vls=4 --observe --http-port 0 --heddle.smp-window=16 --logging.level.io.grpc=debug"))
                .isEqualTo(Map.of(
                        "heddle.engine",
                        "ftree,updn",
                        "heddle.max-vls",
                        "4",
                        "heddle.observe",
                        "true",
                        "heddle.http-port",
                        "0",
                        "heddle.smp-window",
                        "16",
                        "logging.level.io.grpc",
                        "debug"));
    }

    @ParameterizedTest
    @CsvSource({
        "--umad, true",
        "--umad=mlx5_0:1, mlx5_0:1",
        "--umad mlx5_0, mlx5_0",
        "--umad --observe, true",
        "--umad --heddle.lmc=1, true"
    })
    void theDeviceIsOptional(String arguments, String device) {
        assertThat(properties(arguments)).containsEntry("heddle.umad", device);
    }

    @Test
    void aSourceOnTheCommandLineSwitchesOffThoseOfAFile() {
        assertThat(properties("--generate demo"))
                .containsEntry("heddle.umad", "false")
                .containsEntry("heddle.topology", "");
    }

    @Test
    void aMistypedFlagIsRefusedWithoutItsValue() {
        assertThatThrownBy(() -> properties("--m-key=0x1234"))
                .hasMessageContaining("--m-key")
                .hasMessageNotContaining("1234");
    }

    private static Map<String, String> properties(String arguments) {
        ServeCommand serve = new ServeCommand();
        new CommandLine(serve).parseArgs(arguments.split(" ", -1));
        return serve.properties();
    }
}
