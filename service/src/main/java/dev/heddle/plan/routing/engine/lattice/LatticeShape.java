package dev.heddle.plan.routing.engine.lattice;

import static java.util.stream.Collectors.joining;

import dev.heddle.plan.routing.engine.lattice.Dimension.Kind;
import java.util.List;

/** A Cartesian product of dimensions. Its sites are numbered with the last dimension changing fastest. */
public final class LatticeShape {
    private final List<Dimension> dimensions;
    private final int[] strides;
    private final int sites;

    public LatticeShape(List<Dimension> dimensions) {
        this.dimensions = List.copyOf(dimensions);
        strides = new int[dimensions.size()];
        int stride = 1;
        for (int d = strides.length - 1; d >= 0; d--) {
            strides[d] = stride;
            stride = Math.multiplyExact(stride, dimensions.get(d).radix());
        }
        sites = stride;
    }

    public List<Dimension> dimensions() {
        return dimensions;
    }

    public Dimension dimension(int d) {
        return dimensions.get(d);
    }

    /** The number of dimensions. */
    public int rank() {
        return strides.length;
    }

    public int sites() {
        return sites;
    }

    public boolean has(Kind kind) {
        return dimensions.stream().anyMatch(dimension -> dimension.kind() == kind);
    }

    /** Whether shortest paths round some ring would close a credit loop on one VL. */
    public boolean hasLongRing() {
        return dimensions.stream().anyMatch(dimension -> dimension.isRing() && dimension.radix() > 4);
    }

    int site(int[] coordinates) {
        int site = 0;
        for (int d = 0; d < strides.length; d++) {
            site += Math.floorMod(coordinates[d], dimension(d).radix()) * strides[d];
        }
        return site;
    }

    int coordinate(int site, int d) {
        return site / strides[d] % dimension(d).radix();
    }

    int stride(int d) {
        return strides[d];
    }

    long links() {
        return dimensions.stream()
                .mapToLong(dimension -> sites / dimension.radix() * dimension.links())
                .sum();
    }

    int degree() {
        return dimensions.stream().mapToInt(Dimension::degree).sum();
    }

    /** The shape's usual name. Where kinds are mixed, a letter marks each radix: Torus, Mesh or Complete. */
    @Override
    public String toString() {
        if (rank() > 1 && dimensions.stream().allMatch(Dimension.PAIR::equals)) {
            return rank() + "-dimensional hypercube";
        }
        if (has(Kind.COMPLETE) && dimensions.stream().allMatch(each -> each.degree() == each.radix() - 1)) {
            return rank() == 1 ? "complete graph of " + sites : radices(false) + " HyperX";
        }
        if (dimensions.stream().allMatch(each -> each.kind() == Kind.OPEN)) {
            return rank() == 1 ? "chain of " + sites : radices(false) + " mesh";
        }
        if (dimensions.stream().allMatch(each -> each.isRing() || each.radix() <= 2)) {
            return rank() == 1 ? "ring of " + sites : radices(false) + " torus";
        }
        return radices(true) + (has(Kind.COMPLETE) ? " lattice" : " torus");
    }

    private String radices(boolean marked) {
        return dimensions.stream()
                .map(dimension -> dimension.radix() + (marked ? mark(dimension.kind()) : ""))
                .collect(joining("x"));
    }

    private static String mark(Kind kind) {
        return switch (kind) {
            case OPEN -> "M";
            case RING -> "T";
            case COMPLETE -> "C";
        };
    }
}
