package dev.heddle.plan.routing.engine.updown;

import dev.heddle.model.topology.HopMatrix;
import dev.heddle.plan.routing.Hosts;
import dev.heddle.plan.routing.RoutingTask;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;

/** Finds the roots of one component of a fabric from each switch's histogram of hop counts to hosts. */
final class RootFinder {
    private static final double ROOT_BAR = 0.90;
    private static final double STRAY_BAR = 0.05;
    private static final double MAJORITY = 0.5;

    /** What matters of one switch's histogram: where its tallest bar is, and the two largest shares of the hosts. */
    private record Profile(int sw, int hops, double tallest, double second, long totalHops) {
        boolean isClearRoot() {
            return tallest > ROOT_BAR && second <= STRAY_BAR;
        }
    }

    record Found(int[] roots, String reason) {}

    private final HopMatrix hops;
    private final int[] hosts;

    RootFinder(RoutingTask task) {
        hops = task.hops();
        hosts = Hosts.perSwitch(task.destinations());
    }

    Found find(int[] component) {
        int[] leaves = Arrays.stream(component).filter(sw -> hosts[sw] > 0).toArray();
        int total = Arrays.stream(leaves).map(sw -> hosts[sw]).sum();
        List<Profile> profiles = Arrays.stream(component)
                .mapToObj(sw -> profile(sw, leaves, total))
                .toList();
        List<Profile> likely =
                profiles.stream().filter(profile -> profile.tallest > MAJORITY).toList();
        // In a large tree the leaves pass the test too, with their bar farther out.
        OptionalInt clear = likely.stream()
                .filter(Profile::isClearRoot)
                .mapToInt(Profile::hops)
                .min();
        if (clear.isPresent()) {
            return new Found(at(likely, clear.getAsInt()), "that nearly all hosts are equally far from, and nearest");
        }
        List<Profile> hostless =
                likely.stream().filter(profile -> hosts[profile.sw] == 0).toList();
        OptionalInt degraded = hostless.stream().mapToInt(Profile::hops).min();
        if (degraded.isPresent()) {
            return new Found(at(hostless, degraded.getAsInt()), "without hosts that most hosts are equally far from");
        }
        Profile centre = profiles.stream()
                .min(Comparator.comparingLong(Profile::totalHops))
                .orElseThrow();
        return new Found(new int[] {centre.sw}, "nearest to all hosts, as no switch stands out as the top of a tree");
    }

    /** Takes in the roots that have lost some cables, and so have a second bar. */
    private static int[] at(List<Profile> profiles, int hops) {
        return profiles.stream()
                .filter(profile -> profile.hops == hops)
                .mapToInt(Profile::sw)
                .toArray();
    }

    private Profile profile(int sw, int[] leaves, int total) {
        int[] bars = new int[HopMatrix.UNREACHABLE];
        int farthest = 0;
        for (int leaf : leaves) {
            int distance = hops.between(sw, leaf);
            bars[distance] += hosts[leaf];
            farthest = Math.max(farthest, distance);
        }
        int tallest = 0;
        int second = 0;
        long totalHops = 0;
        for (int distance = 1; distance <= farthest; distance++) {
            second = Math.max(second, Math.min(bars[distance], bars[tallest]));
            tallest = bars[distance] > bars[tallest] ? distance : tallest;
            totalHops += (long) distance * bars[distance];
        }
        double all = Math.max(total, 1);
        return new Profile(sw, tallest, bars[tallest] / all, second / all, totalHops);
    }
}
