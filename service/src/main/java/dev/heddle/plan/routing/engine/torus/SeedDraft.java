package dev.heddle.plan.routing.engine.torus;

import dev.heddle.format.Place;
import dev.heddle.ib.Guid;
import dev.heddle.plan.routing.engine.lattice.Dimension;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The link and dateline lines of one seed, as far as they have been read. */
final class SeedDraft {
    static final String AXES = "xyz";

    private record Arm(int axis, int direction, Guid from, Guid to) {}

    private final List<Dimension> dimensions;
    private final List<Arm> arms = new ArrayList<>();
    private final int[] datelines = new int[AXES.length()];
    private @Nullable Place start;

    SeedDraft(List<Dimension> dimensions) {
        this.dimensions = dimensions;
    }

    void link(Place line, int axis, int direction, Guid from, Guid to) {
        start = start == null ? line : start;
        Arm added = new Arm(axis, direction, from, to);
        int radix = dimensions.get(axis).radix();
        if (radix == 1) {
            throw line.error(AXES.charAt(axis) + " has radix 1, so it has no links");
        }
        if (from.equals(to)) {
            throw line.error("a link joins two different switches");
        }
        for (Arm arm : arms) {
            if (!arm.from().equals(from)) {
                throw line.error("all links of a seed start at one switch, here " + arm.from()
                        + "; begin another seed with next_seed");
            }
            boolean sameSite = arm.axis() == axis && (arm.direction() == direction || radix == 2);
            if (sameSite != arm.to().equals(to)) {
                throw line.error("this contradicts the seed's " + keyword(arm.axis(), arm.direction()));
            }
        }
        if (arms.stream().noneMatch(arm -> arm.to().equals(to))) {
            arms.add(added);
        }
    }

    void dateline(Place line, int axis, int position) {
        start = start == null ? line : start;
        datelines[axis] = position;
    }

    /** Empty if there were no lines. */
    Optional<TorusConfig.Seed> finish() {
        if (start == null) {
            return Optional.empty();
        }
        for (int axis = 0; axis < AXES.length(); axis++) {
            requireLinks(start, axis);
        }
        Map<Guid, List<Integer>> coordinates = new HashMap<>();
        for (Arm arm : arms) {
            coordinates.put(arm.from(), coordinates(arm.axis(), 0));
            coordinates.put(arm.to(), coordinates(arm.axis(), arm.direction()));
        }
        return Optional.of(new TorusConfig.Seed(Map.copyOf(coordinates)));
    }

    /** A ring of four looks like a face of the torus, so one link does not tell which way it runs. */
    private void requireLinks(Place line, int axis) {
        Dimension dimension = dimensions.get(axis);
        long links = arms.stream().filter(arm -> arm.axis() == axis).count();
        if (dimension.isRing() && dimension.radix() == 4 && links < 2) {
            throw line.error("this seed needs both " + keyword(axis, 1) + " and " + keyword(axis, -1)
                    + ", as that ring has radix 4");
        }
        if (dimension.radix() > 1 && links == 0) {
            throw line.error("this seed needs " + keyword(axis, 1) + " or " + keyword(axis, -1));
        }
    }

    /** A dateline's position is that of the origin as seen from the seed's common switch. */
    private List<Integer> coordinates(int axis, int step) {
        return IntStream.range(0, AXES.length())
                .mapToObj(d -> {
                    int offset = d == axis ? step : 0;
                    Dimension dimension = dimensions.get(d);
                    return dimension.isRing() ? Math.floorMod(offset - datelines[d], dimension.radix()) : offset;
                })
                .toList();
    }

    private static String keyword(int axis, int direction) {
        return AXES.charAt(axis) + (direction > 0 ? "p" : "m") + "_link";
    }
}
