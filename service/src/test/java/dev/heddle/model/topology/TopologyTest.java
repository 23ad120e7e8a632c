package dev.heddle.model.topology;

import static dev.heddle.plan.routing.Samples.generate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.heddle.ib.Guid;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TopologyTest {
    /** A cable that is added or taken away at one end alone must be refused, whichever end that is. */
    @Test
    void replacingNodesAcceptsAndRefusesWhatMakingTheWholeDoes() {
        Topology whole = generate("fattree2:4,shuffle");
        List<Link> links = whole.links();
        int refused = 0;
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            Topology from = whole.without(Set.of(links.get(random.nextInt(links.size()))), Set.of());
            Topology to = whole.without(Set.of(links.get(random.nextInt(links.size()))), Set.of());
            Map<Guid, Node> replacements = new HashMap<>();
            to.nodes().stream()
                    .filter(node -> random.nextInt(4) > 0)
                    .forEach(node -> replacements.put(node.guid(), node));
            List<Node> mixed = from.nodes().stream()
                    .map(node -> replacements.getOrDefault(node.guid(), node))
                    .toList();

            if (catchThrowable(() -> Topology.of(mixed)) == null) {
                assertThat(from.replacing(replacements)).isEqualTo(Topology.of(mixed));
            } else {
                assertThat(catchThrowable(() -> from.replacing(replacements)))
                        .isInstanceOf(IllegalArgumentException.class);
                refused++;
            }
        }
        assertThat(refused).isBetween(40, 160);
    }
}
