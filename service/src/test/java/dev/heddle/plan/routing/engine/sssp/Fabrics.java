package dev.heddle.plan.routing.engine.sssp;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import dev.heddle.verify.Verdict;
import dev.heddle.verify.Verifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Fabrics and checks for the engines that route any topology. */
public final class Fabrics {
    private static final List<String> SHAPES = List.of(
            "fattree2:8",
            "fattree3:6",
            "torus:5x5:2",
            "torus:4x4x3:1",
            "dragonfly:4:2:2",
            "random:40:4:2",
            "hyperx:4x3:2");

    private Fabrics() {}

    public static RoutingTask task(String spec, int vls) {
        return Samples.task(FabricSpec.parse(spec).topology(), 0, vls);
    }

    /** A regular shape that has lost up to half its cables, or a tangle. Either may be in several components. */
    public static Topology arbitrary(int seed) {
        Random random = new Random(seed * 7919L);
        if (seed % 2 == 0) {
            return tangle(random);
        }
        String shape = SHAPES.get(random.nextInt(SHAPES.size()));
        return FabricSpec.parse(shape + ",shuffle,fail=0." + random.nextInt(6) + ",seed=" + seed)
                .topology();
    }

    /** Random cables, some parallel, between switches with many, few or no hosts. */
    private static Topology tangle(Random random) {
        TestFabric builder = new TestFabric();
        int switches = 1 + random.nextInt(40);
        for (int sw = 0; sw < switches; sw++) {
            builder.switches("s" + sw).hosts("s" + sw, new int[] {0, 0, 1, 5}[random.nextInt(4)]);
        }
        for (int cables = random.nextInt(3 * switches); cables > 0; cables--) {
            builder.link("s" + random.nextInt(switches), "s" + random.nextInt(switches));
        }
        return builder.build();
    }

    public static Verdict verdict(Routes routes) {
        return Verifier.verify(routes.tables(), routes.vls(), routes.floodTree());
    }

    public static List<Integer> path(UnicastTables tables, int from, int destination) {
        List<Integer> channels = new ArrayList<>();
        int channel = tables.channel(from, destination);
        while (channel != SwitchGraph.NONE) {
            channels.add(channel);
            channel = tables.channel(tables.graph().target(channel), destination);
        }
        return channels;
    }

    /** Of the pairs of a switch and another's adapter, the share whose first two LIDs take different paths. */
    public static double diversity(UnicastTables tables) {
        Destinations destinations = tables.destinations();
        int pairs = 0;
        int diverse = 0;
        for (int destination = 0; destination < destinations.count(); destination++) {
            for (int sw = 0; sw < tables.graph().switchCount(); sw++) {
                if (destinations.lidOffset(destination) == 1
                        && destinations.adapterCount(sw) > 0
                        && sw != destinations.switchOf(destination)) {
                    pairs++;
                    diverse += path(tables, sw, destination).equals(path(tables, sw, destination - 1)) ? 0 : 1;
                }
            }
        }
        return (double) diverse / pairs;
    }
}
