package dev.heddle.plan.routing.engine.lattice;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Switches placed on the sites of a shape so that every link joins neighbouring sites. A site may be empty. */
public final class Lattice {
    private final Trunks trunks;
    private final LatticeShape shape;
    private final int[][] coordinates;
    private final int[] siteOf;
    private final int[] switchAt;
    private final int[] dimensionOf;

    Lattice(Trunks trunks, LatticeShape shape, int[][] coordinates) {
        this.trunks = trunks;
        this.shape = shape;
        this.coordinates = coordinates;
        siteOf = new int[coordinates.length];
        switchAt = new int[shape.sites()];
        Arrays.fill(switchAt, NONE);
        for (int sw = 0; sw < siteOf.length; sw++) {
            siteOf[sw] = shape.site(coordinates[sw]);
            switchAt[siteOf[sw]] = sw;
        }
        SwitchGraph graph = trunks.graph();
        dimensionOf = new int[graph.channelCount()];
        Arrays.setAll(dimensionOf, channel -> firstDifference(graph.source(channel), graph.target(channel)));
    }

    public Trunks trunks() {
        return trunks;
    }

    public SwitchGraph graph() {
        return trunks.graph();
    }

    public LatticeShape shape() {
        return shape;
    }

    public int coordinate(int sw, int d) {
        return coordinates[sw][d];
    }

    public int[] coordinates(int sw) {
        return coordinates[sw].clone();
    }

    /** The dimension along which a channel runs. */
    public int dimensionOf(int channel) {
        return dimensionOf[channel];
    }

    /** The switches in the order of their coordinates. */
    public int[] switches() {
        return Arrays.stream(switchAt).filter(sw -> sw != NONE).toArray();
    }

    /** The coordinates of each missing switch. */
    public List<int[]> holes() {
        return IntStream.range(0, switchAt.length)
                .filter(site -> switchAt[site] == NONE)
                .mapToObj(site -> IntStream.range(0, shape.rank())
                        .map(d -> shape.coordinate(site, d))
                        .toArray())
                .toList();
    }

    /** The first dimension in which two switches differ; negative for a switch and itself. */
    int firstDifference(int one, int other) {
        return Arrays.mismatch(coordinates[one], coordinates[other]);
    }

    /** The switch that differs from this one only in having the given coordinate; NONE if it is missing. */
    int along(int sw, int d, int coordinate) {
        return switchAt[siteOf[sw] + (coordinate - coordinates[sw][d]) * shape.stride(d)];
    }

    /** Every row of sites along one dimension that holds a switch. */
    List<Row> rows(int d) {
        List<Row> rows = new ArrayList<>();
        for (int site = 0; site < switchAt.length; site++) {
            if (shape.coordinate(site, d) == 0) {
                int[] members = new int[shape.dimension(d).radix()];
                int start = site;
                Arrays.setAll(members, place -> switchAt[start + place * shape.stride(d)]);
                if (Arrays.stream(members).anyMatch(sw -> sw != NONE)) {
                    rows.add(new Row(this, d, members));
                }
            }
        }
        return rows;
    }

    /** The same cabling, with each two dimensions of radix 2 seen as the ring of four that they form. */
    public Lattice withRingsOfFour() {
        int first = shape.dimensions().indexOf(Dimension.PAIR);
        if (first < 0
                || first + 1 == shape.rank()
                || !shape.dimension(first + 1).equals(Dimension.PAIR)) {
            return this;
        }
        List<Dimension> folded = new ArrayList<>(shape.dimensions());
        folded.remove(first + 1);
        folded.set(first, new Dimension(Dimension.Kind.RING, 4));
        int[][] places = Arrays.stream(coordinates).map(old -> fold(old, first)).toArray(int[][]::new);
        return new Lattice(trunks, new LatticeShape(folded), places).withRingsOfFour();
    }

    /** Two bits are a Gray code for a place on their ring. */
    private static int[] fold(int[] old, int first) {
        int[] folded = Arrays.copyOf(old, old.length - 1);
        folded[first] = 2 * old[first] + (old[first] ^ old[first + 1]);
        System.arraycopy(old, first + 2, folded, first + 1, old.length - first - 2);
        return folded;
    }

    /** The shape's name, such as "6x6x6 torus". */
    public String name() {
        List<Dimension> folded = withRingsOfFour().shape.dimensions();
        if (folded.size() == shape.rank()) {
            return shape.toString();
        }
        LatticeShape torus = new LatticeShape(folded.stream()
                .sorted(Comparator.comparingInt(Dimension::radix).reversed())
                .toList());
        if (!shape.dimensions().stream().allMatch(Dimension.PAIR::equals)) {
            return torus.toString();
        }
        return shape.rank() > 3 ? shape + " (" + torus + ")" : shape.toString();
    }

    /** The name and what is missing, such as "6x6 torus less 1 switch and 4 links". */
    public String describe() {
        int switches = switchAt.length - siteOf.length;
        long links = shape.links() - trunks.count();
        String lostSwitches = switches == 0 ? "" : Counted.of(switches, "switch") + " and ";
        return links == 0 ? name() : name() + " less " + lostSwitches + Counted.of(links, "link");
    }

    public boolean isIntact() {
        return shape.links() == trunks.count();
    }
}
