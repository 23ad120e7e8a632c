package dev.heddle.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.engine.lattice.Grid;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TorusRepairTest {
    @ParameterizedTest
    @ValueSource(strings = {"torus-2QoS", "auto"})
    void noPathChangesItsServiceLevelWhenASwitchOrLinkFailsAndComesBack(String engine) {
        Grid grid = Grid.shuffled("6T 5T", 4);
        RoutePlanner planner = Planners.of(Planners.policy(engine).withMaxVls(8));
        Topology intact = topology(grid);
        RoutePlan whole = planner.fresh(intact);
        for (int i = 0; i < grid.names().size(); i++) {
            Topology lessSwitch = topology(grid.repair().remove(grid.names().get(i)));
            Topology lessLink = topology(grid.repair().cutAtRandom(1, i));
            for (Topology damaged : List.of(lessSwitch, lessLink)) {
                RoutePlan failed = planner.repair(whole, damaged);
                assertKeepsLevels(whole.routing(), failed);
                assertKeepsLevels(whole.routing(), planner.repair(failed, intact));
            }
        }
    }

    private static Topology topology(Grid grid) {
        return grid.task(1).graph().topology();
    }

    private static void assertKeepsLevels(Routing before, RoutePlan after) {
        assertThat(after.engine()).isEqualTo("torus-2QoS");
        SwitchGraph graph = after.routing().tables().graph();
        int[] old = IntStream.range(0, graph.switchCount())
                .map(sw -> before.tables().graph().indexOf(graph.node(sw).guid()))
                .toArray();
        assertThat(IntStream.range(0, old.length * old.length))
                .allMatch(pair -> after.routing().vls().serviceLevel(pair / old.length, pair % old.length)
                        == before.vls().serviceLevel(old[pair / old.length], old[pair % old.length]));
    }
}
