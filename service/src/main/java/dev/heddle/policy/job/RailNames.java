package dev.heddle.policy.job;

import static java.util.Comparator.comparing;

import com.google.common.base.Strings;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives each adapter's name a rail. A scheme is the names of one host, in {@link #ORDER}. A name keeps the rail that it
 * has on other hosts, and a new one takes the next rail that its host lacks.
 */
final class RailNames {
    private static final Pattern NUMBER = Pattern.compile("\\d+");

    /** Drivers number adapters by their slots, which GUIDs do not follow. {@code mlx5_2} comes before {@code mlx5_10}. */
    static final Comparator<String> ORDER = comparing((String name) ->
                    NUMBER.matcher(name).replaceAll(number -> Strings.padStart(number.group(), 9, '0')))
            .thenComparing(Comparator.naturalOrder());

    private final Map<String, Integer> railByName = new HashMap<>();
    private final List<String> nameByRail = new ArrayList<>();
    private final Map<List<String>, List<Integer>> railsByScheme = new HashMap<>();
    private final Map<Integer, List<Integer>> railsBySize = new HashMap<>();
    private final Map<List<String>, List<String>> guesses = new LinkedHashMap<>();

    /** @param schemes one for each host */
    RailNames(List<List<String>> schemes) {
        Multiset<List<String>> uses = LinkedHashMultiset.create(schemes);
        // The fullest comes first, so that two hosts that each lack another adapter are not taken to differ in names.
        List<List<String>> fullestFirst = uses.elementSet().stream()
                .sorted(comparing((List<String> scheme) -> -scheme.size()).thenComparing(scheme -> -uses.count(scheme)))
                .toList();
        Set<String> fullest = new HashSet<>(fullestFirst.isEmpty() ? List.of() : fullestFirst.get(0));
        fullestFirst.stream()
                .sorted(comparing((List<String> scheme) -> !fullest.containsAll(scheme)))
                .forEachOrdered(this::place);
    }

    /** The rail of each name of a scheme. */
    List<Integer> railsOf(List<String> scheme) {
        return Objects.requireNonNull(railsByScheme.get(scheme));
    }

    /** The rails of a host with so many ports, whose names do not tell. */
    List<Integer> railsOf(int ports) {
        return railsBySize.getOrDefault(ports, IntStream.range(0, ports).boxed().toList());
    }

    /** The names that were put on the rail of another, such as {@code HCA-1 with mlx5_0}. */
    List<String> guesses(List<String> scheme) {
        return guesses.getOrDefault(scheme, List.of());
    }

    private void place(List<String> scheme) {
        Map<String, Integer> rails = new HashMap<>();
        Set<Integer> taken = new HashSet<>();
        for (String name : scheme) {
            Integer known = railByName.get(name);
            if (known != null && taken.add(known)) {
                rails.put(name, known);
            }
        }
        Iterator<Integer> free = Stream.concat(
                        railsOf(scheme.size()).stream(),
                        IntStream.range(0, scheme.size()).boxed())
                .distinct()
                .filter(rail -> !taken.contains(rail))
                .iterator();
        List<Integer> placed = new ArrayList<>();
        for (String name : scheme) {
            int rail = rails.computeIfAbsent(name, unplaced -> free.next());
            if (rail == nameByRail.size()) {
                nameByRail.add(name);
            } else if (!nameByRail.get(rail).equals(name)) {
                guesses.computeIfAbsent(scheme, first -> new ArrayList<>()).add(name + " with " + nameByRail.get(rail));
            }
            railByName.putIfAbsent(name, rail);
            placed.add(rail);
        }
        railsByScheme.put(scheme, placed);
        railsBySize.putIfAbsent(scheme.size(), placed);
    }
}
