package dev.heddle.format.generate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heddle.format.RootedTopology;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FabricSpecTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            demo                | 7  | 47  | 20  | 2
            fattree2:8          | 12 | 32  | 32  | 2
            fattree3:4          | 20 | 16  | 32  | 4
            FatTree3 6 2        | 21 | 18  | 36  | 4
            mesh:4x3:2          | 12 | 24  | 17  | 5
            torus:4x4x3:1       | 48 | 48  | 144 | 5
            torus:2x5:0         | 10 | 0   | 20  | 3
            hyperx:4x3:2        | 12 | 24  | 30  | 2
            dragonfly:4:2:3     | 36 | 108 | 90  | 3
            random:9:2:1        | 9  | 9   | 9   | 4
            mesh:4x3:2,shuffle  | 12 | 24  | 17  | 5
            """)
    void hasTheSizeAndDiameterOfItsShape(String text, int switches, int adapters, int trunks, int diameter) {
        FabricSpec spec = FabricSpec.parse(text);
        RootedTopology fabric = spec.generate();
        SwitchGraph graph = SwitchGraph.of(fabric.topology());
        HopMatrix hops = HopMatrix.of(graph);

        assertThat(graph.switchCount()).isEqualTo(switches).isEqualTo(spec.switchCount());
        assertThat(fabric.topology().nodes().size() - switches)
                .isEqualTo(adapters)
                .isEqualTo(spec.adapterCount());
        assertThat(graph.channelCount()).isEqualTo(2 * trunks);
        assertThat(IntStream.range(0, switches * switches)
                        .map(i -> hops.between(i / switches, i % switches))
                        .max())
                .hasValue(diameter);
        assertThat(fabric.topology().port(fabric.origin())).isPresent();
    }

    @Test
    void failsOnlyLinksBetweenSwitches() {
        Topology degraded = FabricSpec.parse("fattree2:8,fail=0.25").topology();

        assertThat(SwitchGraph.of(degraded).channelCount()).isEqualTo(2 * 24);
        assertThat(FabricSpec.parse("fattree2:8").topology().links())
                .containsAll(degraded.links())
                .hasSize(64);
        assertThat(degraded.links()).hasSize(56);
    }

    @Test
    void theSeedDecidesEverything() {
        String spec = "random:12:4:1,fail=0.1,shuffle,seed=";

        assertThat(FabricSpec.parse(spec + 3).topology())
                .isEqualTo(FabricSpec.parse(spec + 3).topology())
                .isNotEqualTo(FabricSpec.parse(spec + 4).topology());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                            | expected a shape
            ring:4                        | unknown shape
            fattree2                      | expected the radix
            fattree2:7                    | must be even
            fattree2:8:2                  | did not expect '2'
            fattree2:8,shufle             | did not expect 'shufle'
            fattree2:256                  | 256 ports on a switch
            fattree3:64                   | 70,656 LIDs
            torus:40000x40000x40000:1     | LIDs
            random:40000:200:0            | switch ports
            torus:4x1:1                   | each size must be a number from 2
            mesh:4x:1                     | each size
            mesh:4x4:1,fail=2             | fraction from 0 to 1
            mesh:4x4:1,seed=x             | the seed
            demo,shuffle                  | takes no sizes or options
            """)
    void saysWhatIsWrong(String text, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> FabricSpec.parse(text))
                .withMessageContaining(cause);
    }

    @Test
    void theBuilderRefusesAPortThatIsTaken() {
        TestFabric builder = new TestFabric().switches("a", "b").link("a", 3, "b", 5);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.link("a", 3, "b", 6))
                .withMessage("'a' has no free port 3");
    }
}
