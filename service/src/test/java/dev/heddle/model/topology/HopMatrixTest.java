package dev.heddle.model.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HopMatrixTest {
    @ParameterizedTest
    @ValueSource(strings = {"mesh:8x8:1", "random:150:4:1,fail=0.5", "fattree3:8,shuffle", "mesh:300:1"})
    void agreesWithAPlainSearchFromEachSwitch(String spec) {
        SwitchGraph graph = SwitchGraph.of(FabricSpec.parse(spec).topology());
        HopMatrix hops = HopMatrix.of(graph);

        for (int from = 0; from < graph.switchCount(); from++) {
            assertThat(hops.row(from)).isEqualTo(search(graph, from));
        }
    }

    private static byte[] search(SwitchGraph graph, int from) {
        byte[] hops = new byte[graph.switchCount()];
        Arrays.fill(hops, (byte) HopMatrix.UNREACHABLE);
        hops[from] = 0;
        for (Queue<Integer> queue = new ArrayDeque<>(List.of(from)); !queue.isEmpty(); ) {
            int sw = queue.remove();
            for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
                if (hops[graph.target(channel)] == (byte) HopMatrix.UNREACHABLE) {
                    hops[graph.target(channel)] = (byte) Math.min(Byte.toUnsignedInt(hops[sw]) + 1, HopMatrix.FARTHEST);
                    queue.add(graph.target(channel));
                }
            }
        }
        return hops;
    }
}
