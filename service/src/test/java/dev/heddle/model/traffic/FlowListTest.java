package dev.heddle.model.traffic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heddle.ib.Guid;
import dev.heddle.model.traffic.FlowList.Flow;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlowListTest {
    private static Flow flow(long from, long to, double weight) {
        return new Flow(new Guid(from), new Guid(to), weight);
    }

    private static List<Double> shares(Flow... flows) {
        return Flows.of(new FlowList(List.of(flows))).stream().map(Flow::weight).toList();
    }

    @Test
    void theBusiestSenderOrReceiverRunsAtLineRate() {
        assertThat(shares(flow(1, 2, 20), flow(1, 3, 20), flow(4, 5, 10))).containsExactly(0.5, 0.5, 0.25);
        assertThat(shares(flow(2, 1, 0.5), flow(3, 1, 0.5), flow(1, 2, 0.25))).containsExactly(0.5, 0.5, 0.25);
        assertThat(shares()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.MAX_VALUE, Double.MIN_VALUE})
    void weightsOfAnySizeAreRelative(double weight) {
        assertThat(shares(flow(1, 2, weight), flow(1, 3, weight))).containsExactly(0.5, 0.5);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, -1, Double.NaN, Double.POSITIVE_INFINITY})
    void aWeightIsAPositiveNumber(double weight) {
        assertThatIllegalArgumentException().isThrownBy(() -> flow(1, 2, weight));
    }

    @Test
    void aFlowNeedsTwoPorts() {
        assertThatIllegalArgumentException().isThrownBy(() -> flow(1, 1, 1));
        assertThat(new FlowList(List.of(flow(1, 2, 1), flow(3, 2, 1))).ports()).hasSize(3);
    }
}
