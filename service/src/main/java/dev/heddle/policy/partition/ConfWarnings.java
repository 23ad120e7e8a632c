package dev.heddle.policy.partition;

import dev.heddle.format.Place;
import dev.heddle.policy.partition.ConfWarning.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers the warnings of one file. Each kind has a limit of its own, so that remarks cannot crowd out a difference. */
final class ConfWarnings {
    private static final int MAX_OF_A_KIND = 100;

    private final Map<Kind, Set<ConfWarning>> kept = new EnumMap<>(Kind.class);
    private final Map<Kind, Place> firstLeftOut = new EnumMap<>(Kind.class);
    private final Set<String> faultsOfFile = new HashSet<>();

    void add(ConfWarning warning) {
        Set<ConfWarning> ofKind = kept.computeIfAbsent(warning.kind(), any -> new LinkedHashSet<>());
        if (ofKind.size() == MAX_OF_A_KIND) {
            firstLeftOut.putIfAbsent(warning.kind(), warning.place());
        } else if (warning.kind() != Kind.FILE || faultsOfFile.add(warning.text())) {
            ofKind.add(warning);
        }
    }

    void add(Place place, Kind kind, String text) {
        add(new ConfWarning(place, kind, text));
    }

    void remark(Place place, String text) {
        add(place, Kind.REMARK, text);
    }

    /** The gravest first, and then by line. */
    List<ConfWarning> sorted() {
        List<ConfWarning> all = new ArrayList<>();
        kept.forEach((kind, ofKind) -> {
            ofKind.stream()
                    .sorted(Comparator.comparingInt(warning -> warning.place().line()))
                    .forEach(all::add);
            Place more = firstLeftOut.get(kind);
            if (more != null) {
                all.add(new ConfWarning(
                        more,
                        kind,
                        "this line, and perhaps others, has a warning like the " + MAX_OF_A_KIND + " above"));
            }
        });
        return List.copyOf(all);
    }
}
