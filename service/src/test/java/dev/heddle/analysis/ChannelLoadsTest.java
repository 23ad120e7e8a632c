package dev.heddle.analysis;

import static dev.heddle.plan.routing.Samples.generate;
import static dev.heddle.plan.routing.Samples.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.engine.minhop.MinHopEngine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The loads that are summed in batches, against a walk along every path. */
class ChannelLoadsTest {
    /** Several batches; paths just under, just over and far over the plausible length; a fabric in components. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "fattree2:24,fail=0.1",
                "mesh:65:1",
                "mesh:66:1",
                "mesh:100:1",
                "torus:140:2,shuffle",
                "torus:6x6:7,fail=0.6,shuffle"
            })
    void loadsAndStretchAreThoseOfThePathsThatArrive(String spec) {
        for (int lmc = 0; lmc <= 1; lmc++) {
            UnicastTables sound = route(spec, lmc);
            assertLikeWalking(sound);
            for (int seed = 0; seed < 4; seed++) {
                assertLikeWalking(damaged(sound, new Random(seed)));
            }
        }
    }

    @Test
    void pathsIntoAForwardingLoopCountNowhere() {
        UnicastTables line = route("mesh:3:1", 0);
        SwitchGraph graph = line.graph();
        int end = IntStream.range(0, 3)
                .filter(sw -> graph.degree(sw) == 1)
                .findFirst()
                .orElseThrow();
        int outwards = graph.firstChannel(end);
        int middle = graph.target(outwards);
        byte[][] rows = rows(line);
        rows[middle][line.destinations().firstAdapter(3 - end - middle)] = (byte) graph.targetPort(outwards);

        ChannelLoads loads = ChannelLoads.of(new UnicastTables(line.destinations(), rows));

        assertThat(loads.load(outwards)).isEqualTo(1);
        assertThat(loads.load(graph.reverse(outwards))).isEqualTo(2);
    }

    private static UnicastTables route(String spec, int lmc) {
        return new MinHopEngine().route(Samples.task(generate(spec), lmc, 1)).tables();
    }

    /** Any port of a switch may make a loop, a detour, a dead end or a delivery to the wrong host. */
    private static UnicastTables damaged(UnicastTables tables, Random random) {
        byte[][] rows = rows(tables);
        for (int faults = 1 << random.nextInt(8); faults > 0; faults--) {
            int destination = random.nextInt(rows[0].length);
            int sw = random.nextInt(4) == 0 ? tables.destinations().switchOf(destination) : random.nextInt(rows.length);
            rows[sw][destination] =
                    (byte) (random.nextInt(tables.graph().node(sw).portCount() + 2) - 1);
        }
        return new UnicastTables(tables.destinations(), rows);
    }

    private static void assertLikeWalking(UnicastTables tables) {
        Destinations destinations = tables.destinations();
        HopMatrix hops = HopMatrix.of(tables.graph());
        long[] walked = new long[tables.graph().channelCount()];
        long least = 0;
        for (int adapter : destinations.adapters()) {
            for (int sw = 0; sw < tables.graph().switchCount(); sw++) {
                int paths = destinations.adapterCount(sw);
                List<Integer> channels = arrivingPath(tables, sw, adapter);
                channels.forEach(channel -> walked[channel] += paths);
                least += channels.isEmpty() ? 0 : (long) paths * hops.between(sw, destinations.switchOf(adapter));
            }
        }

        ChannelLoads loads = ChannelLoads.of(tables);

        assertThat(IntStream.range(0, walked.length).mapToLong(loads::load).toArray())
                .isEqualTo(walked);
        assertThat(loads.stretch(hops)).isEqualTo((double) Arrays.stream(walked).sum() / least);
    }

    private static List<Integer> arrivingPath(UnicastTables tables, int start, int adapter) {
        List<Integer> channels = new ArrayList<>();
        int sw = start;
        while (tables.channel(sw, adapter) != SwitchGraph.NONE
                && channels.size() <= tables.graph().switchCount()) {
            channels.add(tables.channel(sw, adapter));
            sw = tables.graph().target(tables.channel(sw, adapter));
        }
        boolean arrived = sw == tables.destinations().switchOf(adapter)
                && tables.port(sw, adapter) == tables.destinations().portOf(adapter);
        return arrived ? channels : List.of();
    }
}
