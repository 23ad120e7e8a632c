package dev.heddle.model.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.manager.subnet.Bench;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MirrorTest {
    /** A new mirror has no routes to keep, and a new describer no nodes. */
    @ParameterizedTest
    @ValueSource(strings = {"fattree3:4,shuffle", "torus:5x2:1", "random:12:4:1"})
    void whatIsKeptThroughCutsIsWhatWouldBeFoundAfresh(String spec) {
        Fabric whole = new Bench(spec).bringUp().snapshot().fabric();
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            Mirror mirror = new Mirror(whole);
            TopologyBuilder describer = new TopologyBuilder();
            List<Link> links = describer.topologyOf(whole).links();
            while (!links.isEmpty()) {
                Mirror afresh = new Mirror(mirror.freeze());
                for (int cuts = 1 + random.nextInt(3); cuts > 0; cuts--) {
                    Link link = links.get(random.nextInt(links.size()));
                    PortId end = random.nextBoolean() ? link.a() : link.b();
                    mirror.unlink(end);
                    afresh.unlink(end);
                }
                mirror.dropUnreachable();
                afresh.dropUnreachable();

                assertThat(mirror.freeze()).isEqualTo(afresh.freeze());
                Topology described = describer.topologyOf(mirror.freeze());
                assertThat(described).isEqualTo(new TopologyBuilder().topologyOf(mirror.freeze()));
                described
                        .endPorts()
                        .forEach(port -> assertThat(mirror.pathTo(port.id())).isEqualTo(afresh.pathTo(port.id())));
                links = described.links();
            }
        }
    }
}
