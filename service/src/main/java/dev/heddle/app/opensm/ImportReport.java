package dev.heddle.app.opensm;

import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What an import tells the operator, the gravest first. Keys never appear in it. */
public final class ImportReport {
    /** A few unknown options are more likely mistyped than another build's, so they are always named. */
    private static final int FEW = 5;

    private final List<String> losses = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final List<String> notes = new ArrayList<>();
    private final Map<String, List<String>> unneededByReason = new LinkedHashMap<>();
    private final List<Option> unknown = new ArrayList<>();

    ImportReport() {}

    void lose(String feature, Option option, String effect) {
        lose(feature + " (" + option + ")", effect);
    }

    void lose(String feature, String effect) {
        losses.add(feature + ": " + effect + ".");
    }

    void warn(String text) {
        warnings.add(text.endsWith(".") || text.endsWith("?") ? text : text + ".");
    }

    void note(String text) {
        notes.add(text + ".");
    }

    void unneeded(Option option, String reason) {
        unneededByReason.computeIfAbsent(reason, any -> new ArrayList<>()).add(option.name());
    }

    void unknown(Option option) {
        unknown.add(option);
    }

    List<String> losses() {
        return List.copyOf(losses);
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** @param all whether to list each option of another build of OpenSM */
    public List<String> lines(boolean all) {
        List<String> lines = new ArrayList<>();
        if (losses.isEmpty()) {
            lines.addAll(List.of("No feature is known to be lost.", ""));
        }
        section(lines, "Lost in the move:", losses);
        section(lines, "Warnings:", warnings);
        section(lines, "Imported:", notes);
        section(
                lines,
                "Set, but not needed:",
                unneededByReason.entrySet().stream()
                        .map(group -> String.join(", ", group.getValue()) + ": " + group.getKey() + ".")
                        .toList());
        String heading = Counted.of(unknown.size(), "other option") + ", unknown to OpenSM 3.3.23 and to Heddle";
        if (all || unknown.size() <= FEW) {
            section(lines, heading + ":", unknown.stream().map(Option::toString).toList());
        } else {
            String features = unknown.stream()
                    .filter(VendorFeatures::mayBeFeature)
                    .map(Option::name)
                    .collect(Collectors.joining(", "));
            lines.add(heading + "; --all lists them.");
            if (!features.isEmpty()) {
                lines.add("  These look as if they turn something on: " + features + ".");
            }
            lines.add("");
        }
        return lines;
    }

    private static void section(List<String> lines, String heading, Collection<String> items) {
        if (!items.isEmpty()) {
            lines.add(heading);
            items.forEach(item -> lines.add("  " + item));
            lines.add("");
        }
    }
}
