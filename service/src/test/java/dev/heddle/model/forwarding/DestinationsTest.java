package dev.heddle.model.forwarding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DestinationsTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aPortIsFoundAtItsFirstColumnIfItHasAny(int lmc) {
        Topology topology = new TestFabric()
                .switches("a", "b", "bare")
                .link("a", "b")
                .hosts("a", 3)
                .host("twice", "a", "b")
                .adapter("x")
                .adapter("y")
                .link("x", "y")
                .build();
        Destinations destinations = Destinations.of(SwitchGraph.of(topology), lmc);

        for (EndPort port : topology.endPorts()) {
            assertThat(destinations.indexOf(port.guid()))
                    .isEqualTo(IntStream.range(0, destinations.count())
                            .filter(column ->
                                    destinations.endPort(column).guid().equals(port.guid()))
                            .findFirst()
                            .orElse(Destinations.NONE));
        }
        assertThat(destinations.indexOf(new Guid(1))).isEqualTo(Destinations.NONE);
    }
}
