package dev.heddle.plan.job;

import dev.heddle.analysis.JobDemand;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.DisjointSets;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.Hosts;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Chooses among the planes that have room for a large flow. A later flow needs one plane to be free at both its leaves,
 * and cannot move others to get it. So a flow takes the plane that likely pairs of leaves miss least, and among equals
 * the first. A plane is a set of switches without hosts that are cabled to each other, or one spine.
 */
final class Packing {
    /** A flow is large if so few of its like fill a link. */
    static final int FEW = 4;

    /** A pair of leaves misses a plane so much less for each further one that it has in common. */
    private static final double PER_COMMON_PLANE = 0.15;

    private static final int ENOUGH_PLANES = 6;
    private static final double FREE_BELOW = 0.5;
    private static final double TIE = 1e-4;

    private final SwitchGraph graph;
    private final JobLoads loads;
    /** By switch; -1 for a leaf. Beyond the bits of a mask, planes share a number. */
    private final int[] planeOf;
    /** By switch, the place of a leaf in the order of its hosts' names, in which schedulers list them. */
    private final int[] placeOf;
    /** By place, masks of the planes to which, and from which, a leaf has a free link. */
    private final long[] freeUp;

    private final long[] freeDown;
    /** By the distance from one place to another, how much of the running jobs has a large flow that far. */
    private final double[] likelihood;

    private final double[] missedBy = new double[ENOUGH_PLANES];
    private final double[] missed = new double[Long.SIZE];

    Packing(Destinations destinations, JobLoads loads, List<JobDemand> demands) {
        this.loads = loads;
        graph = destinations.graph();
        int[] hosts = Hosts.perSwitch(destinations);
        planeOf = planes(graph, hosts);
        int[] leaves = IntStream.range(0, hosts.length)
                .filter(sw -> hosts[sw] > 0)
                .mapToObj(sw -> Map.entry(firstName(destinations, sw), sw))
                .sorted(Map.Entry.comparingByKey())
                .mapToInt(Map.Entry::getValue)
                .toArray();
        placeOf = new int[hosts.length];
        Arrays.fill(placeOf, -1);
        freeUp = new long[leaves.length];
        freeDown = new long[leaves.length];
        for (int place = 0; place < leaves.length; place++) {
            placeOf[leaves[place]] = place;
            refresh(leaves[place]);
        }
        likelihood = new double[leaves.length];
        Arrays.fill(likelihood, 1);
        demands.forEach(demand -> countDistances(demand, destinations));
        Arrays.setAll(missedBy, common -> StrictMath.pow(PER_COMMON_PLANE, common));
    }

    private static int[] planes(SwitchGraph graph, int[] hosts) {
        DisjointSets sets = new DisjointSets(hosts.length);
        for (int channel = 0; channel < graph.channelCount(); channel++) {
            if (hosts[graph.source(channel)] == 0 && hosts[graph.target(channel)] == 0) {
                sets.join(graph.source(channel), graph.target(channel));
            }
        }
        Map<Integer, Integer> numbers = new HashMap<>();
        int[] planeOf = new int[hosts.length];
        Arrays.setAll(
                planeOf,
                sw -> hosts[sw] > 0 ? -1 : numbers.computeIfAbsent(sets.root(sw), root -> numbers.size() % Long.SIZE));
        return planeOf;
    }

    private static String firstName(Destinations destinations, int leaf) {
        return IntStream.range(destinations.firstAdapter(leaf), destinations.end(leaf))
                .mapToObj(adapter -> destinations.endPort(adapter).node())
                .filter(node -> !node.isAggregationNode())
                .map(node -> node.description())
                .min(Comparator.naturalOrder())
                .orElse("");
    }

    private void countDistances(JobDemand demand, Destinations destinations) {
        for (JobDemand.Inflow inflow : demand.inflows()) {
            int to = placeOf[destinations.switchOf(inflow.destination())];
            for (int i = 0; to >= 0 && inflow.sources().length <= FEW && i < inflow.sources().length; i++) {
                int from = placeOf[inflow.sources()[i]];
                if (from >= 0) {
                    likelihood[distance(from, to)] += demand.ports();
                }
            }
        }
    }

    private int distance(int from, int to) {
        return to >= from ? to - from : to - from + likelihood.length;
    }

    /** Call it when the load of a switch's links has changed. */
    void refresh(int sw) {
        int place = placeOf[sw];
        if (place < 0) {
            return;
        }
        freeUp[place] = 0;
        freeDown[place] = 0;
        for (int up = graph.firstChannel(sw); up < graph.endChannel(sw); up++) {
            int plane = planeOf[graph.target(up)];
            freeUp[place] |= plane >= 0 && loads.load(up) < FREE_BELOW ? 1L << plane : 0;
            freeDown[place] |= plane >= 0 && loads.load(graph.reverse(up)) < FREE_BELOW ? 1L << plane : 0;
        }
    }

    /** Sets the prices for a flow between these switches, which has been taken off its path. */
    void turnTo(int first, int last) {
        refresh(first);
        refresh(last);
        Arrays.fill(missed, 0);
        int from = placeOf[first];
        int to = placeOf[last];
        for (int other = 0; from >= 0 && to >= 0 && other < likelihood.length; other++) {
            if (other != from) {
                addMissed(freeUp[from] & freeDown[other], likelihood[distance(from, other)]);
            }
            if (other != to) {
                addMissed(freeUp[other] & freeDown[to], likelihood[distance(other, to)]);
            }
        }
        double most = Arrays.stream(missed).max().orElse(0);
        Arrays.setAll(missed, plane -> (most > 0 ? missed[plane] / most : 0) + TIE * plane / Long.SIZE);
    }

    private void addMissed(long common, double weight) {
        int count = Long.bitCount(common);
        for (long rest = count < ENOUGH_PLANES ? common : 0; rest != 0; rest &= rest - 1) {
            missed[Long.numberOfTrailingZeros(rest)] += weight * missedBy[count];
        }
    }

    /** For passing through a switch: from 0 to about 1. */
    double price(int sw) {
        return (planeOf[sw] < 0 ? 0 : missed[planeOf[sw]]) + TIE / Long.SIZE / FEW * sw / planeOf.length;
    }
}
