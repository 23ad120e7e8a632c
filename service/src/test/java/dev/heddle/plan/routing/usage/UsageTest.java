package dev.heddle.plan.routing.usage;

import static dev.heddle.model.forwarding.VlAssignment.SINGLE;
import static dev.heddle.model.topology.SwitchGraph.NONE;
import static dev.heddle.plan.routing.Samples.generate;
import static dev.heddle.plan.routing.Samples.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.heddle.analysis.ChannelLoads;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.RoutePlanner;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.routing.TurnGraph;
import java.lang.management.ManagementFactory;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
    private static final RoutePlanner AUTO = Planners.of(RoutingPolicy.DEFAULT);

    @ParameterizedTest
    @CsvSource({"fattree3:8, 0", "fattree3:8, 2", "random:80:6:2, 0", "torus:8x8:1, 1"})
    void followsCablesThatFailAndReturn(String spec, int lmc) {
        Topology whole = generate(spec);
        SwitchGraph graph = SwitchGraph.of(whole);
        RoutePlanner planner = Planners.of(RoutingPolicy.DEFAULT.withLmc(lmc));
        RoutePlan plan = planner.fresh(whole);
        Usage usage = Usage.of(plan.routing().tables(), SINGLE);
        Random random = new Random(1);
        Set<Link> down = new HashSet<>();
        int followed = 0;
        for (int step = 1; step <= 12; step++) {
            if (step % 4 == 0) {
                down.clear();
            }
            down.add(graph.link(random.nextInt(graph.channelCount())));
            UnicastTables before = plan.routing().tables();
            plan = planner.repair(plan, whole.without(down, Set.of()));
            UnicastTables after = plan.routing().tables();
            followed += MovedPaths.between(before, after).isPresent() ? 1 : 0;
            usage = usage.after(after, SINGLE);
            assertDescribes(usage, after);
        }
        assertThat(followed).isPositive();
    }

    @Test
    void followsEntriesThatEndNowhereOrLoop() {
        UnicastTables tables = AUTO.fresh(generate("fattree3:6")).routing().tables();
        Usage usage = Usage.of(tables, SINGLE);
        Random random = new Random(2);
        for (int step = 0; step < 60; step++) {
            byte[][] rows = copy(tables);
            for (int i = 0; i < 10; i++) {
                rows[random.nextInt(rows.length)][random.nextInt(rows[0].length)] = (byte) (random.nextInt(9) - 1);
            }
            UnicastTables damaged = new UnicastTables(tables.destinations(), rows);
            assertThat(MovedPaths.between(tables, damaged)).isPresent();
            Usage earlier = usage;
            usage = usage.after(damaged, SINGLE);
            assertDescribes(usage, damaged);
            assertDescribes(earlier, tables);
            tables = damaged;
        }
    }

    @Test
    void anEntryThatStaysHasMovedIfItsCableLeadsToAnotherSwitch() {
        UnicastTables straight = AUTO.fresh(star(false, 5)).routing().tables();
        UnicastTables crossed = new UnicastTables(AUTO.destinations(star(true, 5)), copy(straight));
        assertThat(MovedPaths.between(straight, crossed)).isPresent();
        assertDescribes(Usage.of(straight, SINGLE).after(crossed, SINGLE), crossed);
    }

    @Test
    void followsACableFromANarrowSwitchToAWideOne() {
        UnicastTables straight = AUTO.fresh(star(false, 200)).routing().tables();
        UnicastTables crossed = new UnicastTables(AUTO.destinations(star(true, 200)), copy(straight));
        assertThat(MovedPaths.between(straight, crossed)).isPresent();
        assertDescribes(Usage.of(straight, SINGLE).after(crossed, SINGLE), crossed);
    }

    @Test
    void countsAnewWhenASwitchHasGrownPorts() {
        UnicastTables narrow = AUTO.fresh(star(false, 5)).routing().tables();
        UnicastTables wide = AUTO.fresh(star(false, 200)).routing().tables();
        assertDescribes(Usage.of(narrow, SINGLE).after(wide, SINGLE), wide);
    }

    @Test
    void oneWideSwitchDoesNotWidenTheCountsOfTheOthers() {
        assertThat(bytesToCount(star(false, 254))).isLessThan(2 * bytesToCount(star(false, 5)));
    }

    private static long bytesToCount(Topology topology) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        UnicastTables tables = AUTO.fresh(topology).routing().tables();
        // In a pool of one, the parallel stream stays on the thread that is measured.
        ForkJoinPool alone = new ForkJoinPool(1);
        try {
            return alone.submit(() -> {
                        long before = threads.getCurrentThreadAllocatedBytes();
                        var unused = TurnCounts.of(tables);
                        return threads.getCurrentThreadAllocatedBytes() - before;
                    })
                    .join();
        } finally {
            alone.shutdown();
        }
    }

    @Test
    void countsAnewWhenTheColumnsAreOthers() {
        UnicastTables small = AUTO.fresh(generate("fattree2:4")).routing().tables();
        UnicastTables large = AUTO.fresh(generate("fattree2:6")).routing().tables();
        assertDescribes(Usage.of(small, SINGLE).after(large, SINGLE), large);
    }

    /** Leaves on a few hubs, and two chords whose far ends can change places. One of those ends has that many ports. */
    private static Topology star(boolean crossed, int ports) {
        TestFabric builder = new TestFabric().switches("core");
        for (int sw = 0; sw < 120; sw++) {
            String hub = "hub" + sw / 10;
            if (sw % 10 == 0) {
                builder.switches(hub).link(hub, "core");
            }
            builder.switches("s" + sw).hosts("s" + sw, 1).link("s" + sw, hub);
        }
        return builder.link("s0", crossed ? "s70" : "s60")
                .link("s10", crossed ? "s60" : "s70")
                .link("s70", ports, "s71", 5)
                .build();
    }

    private static byte[][] copy(UnicastTables tables) {
        byte[][] rows = rows(tables);
        for (int sw = 0; sw < rows.length; sw++) {
            rows[sw] = rows[sw].clone();
        }
        return rows;
    }

    private static long[] byChannel(ChannelLoads loads, SwitchGraph graph) {
        return IntStream.range(0, graph.channelCount()).mapToLong(loads::load).toArray();
    }

    private static void assertDescribes(Usage usage, UnicastTables tables) {
        SwitchGraph graph = tables.graph();
        assertThat(byChannel(usage.loads(), graph)).isEqualTo(byChannel(ChannelLoads.of(tables), graph));
        Set<List<Integer>> taken = new HashSet<>();
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            for (int destination = 0; destination < tables.destinations().count(); destination++) {
                int in = tables.channel(sw, destination);
                int out = in == NONE ? NONE : tables.channel(graph.target(in), destination);
                if (out != NONE) {
                    taken.add(List.of(in, out));
                }
            }
        }
        TurnGraph turns = usage.turns().toGraph();
        Set<List<Integer>> counted = new HashSet<>();
        for (int in = 0; in < graph.channelCount(); in++) {
            for (int out = graph.firstChannel(graph.target(in)); out < graph.endChannel(graph.target(in)); out++) {
                if (turns.contains(in, out)) {
                    counted.add(List.of(in, out));
                }
            }
        }
        assertThat(counted).isEqualTo(taken);
    }
}
