package dev.heddle.plan.routing.engine.lattice;

import dev.heddle.plan.routing.engine.lattice.Dimension.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Lists the shapes that a fabric could be, going by counts alone, with the closest fit first. */
final class Candidates {
    /** A fabric that lacks more of a shape's links than this is not called that shape. */
    private static final double MAX_WEAR = 0.2;

    private static final int MAX_HOLES = 4;
    private static final int SWITCHES_PER_HOLE = 12;

    private record Fit(LatticeShape shape, long links, long slack) {}

    private final int switches;
    private final int links;
    private final int degree;
    private final int[] withinHops;
    private final List<Fit> fits = new ArrayList<>();

    private Candidates(int links, int degree, int[] withinHops) {
        this.switches = withinHops[withinHops.length - 1];
        this.links = links;
        this.degree = degree;
        this.withinHops = withinHops;
    }

    /**
     * @param degree the most neighbours that a switch has
     * @param withinHops by distance, how many switches lie that near to one switch; the last count is all of them
     */
    static List<LatticeShape> of(int links, int degree, int[] withinHops) {
        Candidates candidates = new Candidates(links, degree, withinHops);
        int holes = Math.max(1, Math.min(MAX_HOLES, candidates.switches / SWITCHES_PER_HOLE));
        for (int sites = candidates.switches; sites <= candidates.switches + holes; sites++) {
            candidates.factorise(sites, new ArrayList<>(), 0);
        }
        return candidates.fits.stream()
                .sorted(Comparator.comparingLong(Fit::links).thenComparingLong(Fit::slack))
                .map(Fit::shape)
                .toList();
    }

    /** Lists each product once, by falling radix and then kind. */
    private void factorise(int rest, List<Dimension> chosen, double linksPerSite) {
        if (linksPerSite * (switches - 2) * (1 - MAX_WEAR) > links) {
            return;
        }
        if (rest == 1) {
            consider(new LatticeShape(chosen));
            return;
        }
        Dimension last = chosen.isEmpty() ? new Dimension(Kind.COMPLETE, rest) : chosen.get(chosen.size() - 1);
        for (int radix = Math.min(rest, last.radix()); radix >= 2; radix--) {
            for (Kind kind : rest % radix == 0 ? kinds(radix) : List.<Kind>of()) {
                if (radix < last.radix() || kind.compareTo(last.kind()) <= 0) {
                    Dimension next = new Dimension(kind, radix);
                    chosen.add(next);
                    factorise(rest / radix, chosen, linksPerSite + (double) next.links() / radix);
                    chosen.remove(chosen.size() - 1);
                }
            }
        }
    }

    /** Three switches that are all joined count as a ring, and a ring of four as two dimensions of radix 2. */
    private static List<Kind> kinds(int radix) {
        return switch (radix) {
            case 2 -> List.of(Kind.OPEN);
            case 3 -> List.of(Kind.OPEN, Kind.RING);
            case 4 -> List.of(Kind.OPEN, Kind.COMPLETE);
            default -> List.of(Kind.values());
        };
    }

    /** Failures only take away, so the shape must have at least the fabric's links and as many switches nearby. */
    private void consider(LatticeShape shape) {
        long lostWithSwitches = (long) (shape.sites() - switches) * shape.degree();
        if (shape.links() < links
                || shape.degree() < degree
                || (shape.links() - lostWithSwitches) * (1 - MAX_WEAR) > links) {
            return;
        }
        int[] atHops = sitesByDistance(shape);
        long slack = 0;
        int within = 0;
        for (int hops = 0; hops < withinHops.length; hops++) {
            within += atHops[hops];
            if (within < withinHops[hops]) {
                return;
            }
            slack += within - withinHops[hops];
        }
        fits.add(new Fit(shape, shape.links(), slack));
    }

    /** How many sites lie at each distance from the middle of the shape. */
    private int[] sitesByDistance(LatticeShape shape) {
        int[] counts = new int[withinHops.length];
        counts[0] = 1;
        for (Dimension dimension : shape.dimensions()) {
            int[] before = counts.clone();
            Arrays.fill(counts, 0);
            for (int place = 0; place < dimension.radix(); place++) {
                int apart = dimension.distance(place, dimension.radix() / 2);
                for (int hops = apart; hops < counts.length; hops++) {
                    counts[hops] += before[hops - apart];
                }
            }
        }
        return counts;
    }
}
