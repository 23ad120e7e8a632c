package dev.heddle.plan.routing.engine.auto;

import static java.util.stream.Collectors.joining;

import dev.heddle.analysis.Bisection;
import dev.heddle.analysis.ChannelLoads;
import dev.heddle.plan.routing.Routes;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Several engines' routes for one fabric, measured against each other. Of equals, the earlier wins. */
final class Contest {
    /** Half the worst load is worth 5% of the bisection bandwidth. */
    private static final double WEIGHT_OF_WORST_LOAD = 0.07;

    private static final int PAIRINGS = 50;

    private record Entry(Routes routes, long worstLoad, double bisection) {
        double merit() {
            return bisection / StrictMath.pow((double) Math.max(1, worstLoad), WEIGHT_OF_WORST_LOAD);
        }

        String describe() {
            return String.format(
                    Locale.ROOT,
                    "%d and %.3f with %s",
                    worstLoad,
                    bisection,
                    routes.rationale().engine());
        }
    }

    private final List<Entry> entries;

    Contest(Stream<Routes> candidates) {
        entries = candidates
                .map(routes -> new Entry(
                        routes,
                        ChannelLoads.of(routes.tables()).worst(),
                        Bisection.of(routes.tables(), PAIRINGS).byRate()))
                .toList();
    }

    Routes winner() {
        return entries.stream()
                .max(Comparator.comparingDouble(Entry::merit))
                .orElseThrow()
                .routes();
    }

    String describe() {
        return "worst link load and bisection are "
                + entries.stream().map(Entry::describe).collect(joining(", "));
    }
}
