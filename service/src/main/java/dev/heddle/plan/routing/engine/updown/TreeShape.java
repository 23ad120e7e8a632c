package dev.heddle.plan.routing.engine.updown;

import static java.math.RoundingMode.CEILING;

import com.google.common.math.IntMath;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.Hosts;
import dev.heddle.plan.routing.RoutingTask;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.IntStream;

/** A fabric seen as a tree: its levels, the roots above each switch, and how well that view fits. */
public final class TreeShape {
    private static final double MAX_LATERAL = 0.25;
    private static final double MAX_UNJOINED = 0.5;
    private static final double SLIGHT_FLAW = 0.02;

    private final SwitchGraph graph;
    private final int[] heights;
    private final int[][] levels;
    private final int[] roots;
    private final long[][] rootsAbove;

    /** The share of cables that join two switches of one level. */
    private final double lateral;

    /** The share of the pairs of hosts on different switches that have no root above them both. */
    private final double unjoined;

    private TreeShape(RoutingTask task, int[] hosts, int[] heights) {
        this.graph = task.graph();
        this.heights = heights;
        levels = new int[Arrays.stream(heights).max().orElse(-1) + 1][];
        Arrays.setAll(
                levels, height -> switches().filter(sw -> heights[sw] == height).toArray());
        roots = switches().filter(this::isRoot).toArray();
        rootsAbove = new long[heights.length][IntMath.divide(roots.length, Long.SIZE, CEILING)];
        for (int root = 0; root < roots.length; root++) {
            rootsAbove[roots[root]][root / Long.SIZE] = 1L << root;
        }
        int lateralChannels = 0;
        for (int height = levels.length - 1; height >= 0; height--) {
            for (int sw : levels[height]) {
                lateralChannels += inheritRoots(sw);
            }
        }
        lateral = (double) lateralChannels / Math.max(graph.channelCount(), 1);
        unjoined = unjoinedShare(task.hops(), hosts);
    }

    /** The shape as all hosts show it. */
    public static TreeShape of(RoutingTask task) {
        return of(task, Hosts.perSwitch(task.destinations()), new BitSet());
    }

    /** See {@link TreeRanks#heights} for the parameters. */
    public static TreeShape of(RoutingTask task, int[] hosts, BitSet givenRoots) {
        return new TreeShape(task, hosts, TreeRanks.heights(task, hosts, givenRoots));
    }

    private IntStream switches() {
        return IntStream.range(0, heights.length);
    }

    private boolean isRoot(int sw) {
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            if (heights[graph.target(channel)] > heights[sw]) {
                return false;
            }
        }
        return true;
    }

    /** Returns how many of the switch's channels stay on its level. */
    private int inheritRoots(int sw) {
        int level = 0;
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            int next = graph.target(channel);
            level += heights[next] == heights[sw] ? 1 : 0;
            for (int word = 0; heights[next] > heights[sw] && word < rootsAbove[sw].length; word++) {
                rootsAbove[sw][word] |= rootsAbove[next][word];
            }
        }
        return level;
    }

    private double unjoinedShare(HopMatrix hops, int[] hosts) {
        int[] leaves = switches().filter(sw -> hosts[sw] > 0).toArray();
        if (haveCommonRoot(leaves)) {
            return 0;
        }
        long pairs = 0;
        long apart = 0;
        for (int i = 0; i < leaves.length; i++) {
            for (int j = 0; j < i; j++) {
                long between = hops.connected(leaves[i], leaves[j]) ? (long) hosts[leaves[i]] * hosts[leaves[j]] : 0;
                pairs += between;
                apart += shareRoot(leaves[i], leaves[j]) ? 0 : between;
            }
        }
        return (double) apart / Math.max(pairs, 1);
    }

    /** Most trees have one, which spares a look at every pair of leaves. */
    private boolean haveCommonRoot(int[] leaves) {
        for (int word = 0; word * Long.SIZE < roots.length; word++) {
            long common = -1L;
            for (int leaf : leaves) {
                common &= rootsAbove[leaf][word];
            }
            if (common != 0) {
                return true;
            }
        }
        return false;
    }

    private boolean shareRoot(int a, int b) {
        for (int word = 0; word < rootsAbove[a].length; word++) {
            if ((rootsAbove[a][word] & rootsAbove[b][word]) != 0) {
                return true;
            }
        }
        return false;
    }

    /** Why the fabric is no tree; empty if it is one. */
    public Optional<String> objection() {
        if (lateral > MAX_LATERAL) {
            return Optional.of(Math.round(100 * lateral) + "% of its cables join switches of the same level");
        }
        if (unjoined > MAX_UNJOINED) {
            return Optional.of(Math.round(100 * unjoined) + "% of its pairs of hosts have no switch above them both");
        }
        return Optional.empty();
    }

    /** Whether nearly all traffic can go up and then down, and nearly every cable serves for that. */
    public boolean isClean() {
        return lateral <= SLIGHT_FLAW && unjoined <= SLIGHT_FLAW;
    }

    public SwitchGraph graph() {
        return graph;
    }

    /** By switch. The array is shared: do not write to it. */
    public int[] heights() {
        return heights;
    }

    public int levelCount() {
        return levels.length;
    }

    public int[] level(int height) {
        return levels[height];
    }

    /** The switches that have none above them. */
    public int[] roots() {
        return roots;
    }

    /** A bit for each of {@link #roots} that can be reached from this switch by going up. */
    public long[] rootsAbove(int sw) {
        return rootsAbove[sw];
    }
}
