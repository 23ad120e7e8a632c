package dev.heddle.app.server;

import dev.heddle.web.security.Secret;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.core.ResolvableType;

/** The names of all settings, read off the records that hold them, so that a mistyped one is an error. */
final class SettingNames {
    /** Stands for a name that the operator chooses. */
    static final String ANY = "NAME";

    final List<String> names = new ArrayList<>();

    SettingNames() {
        add("heddle", ResolvableType.forClass(ServerSettings.class));
        for (String prefix : List.of("heddle", Settings.SUBNETS + "." + ANY)) {
            add(prefix, ResolvableType.forClass(FabricSettings.class));
            add(prefix, ResolvableType.forClass(EngineHints.class));
            add(prefix, ResolvableType.forClass(HostSettings.class));
            add(prefix, ResolvableType.forClass(KeySettings.class));
            add(prefix, ResolvableType.forClass(ManagerSettings.class));
            add(prefix, ResolvableType.forClass(PortOptions.class));
        }
    }

    boolean knows(ConfigurationPropertyName name) {
        return names.stream().anyMatch(known -> matches(known.split("\\.", -1), name));
    }

    /** Whether settings lie below this name. */
    boolean isGroup(ConfigurationPropertyName name) {
        int size = name.getNumberOfElements();
        return names.stream()
                .map(known -> known.split("\\.", -1))
                .anyMatch(known -> known.length > size && matches(Arrays.copyOf(known, size), name));
    }

    /** The setting that shares the most pairs of letters with a name. */
    String nearest(ConfigurationPropertyName name) {
        String typed = name.toString();
        return names.stream()
                .max(Comparator.comparingDouble(
                        known -> (double) sharedPairs(known, typed) / (known.length() + typed.length())))
                .orElseThrow();
    }

    private void add(String name, ResolvableType type) {
        Class<?> raw = type.toClass();
        if (raw == Map.class) {
            add(name + "." + ANY, type.getGeneric(1));
        } else if (raw.isRecord() && raw != Secret.class) {
            for (RecordComponent part : raw.getRecordComponents()) {
                add(
                        name + "." + DataObjectPropertyName.toDashedForm(part.getName()),
                        ResolvableType.forType(part.getGenericType()));
            }
        } else {
            names.add(name);
        }
    }

    /** A list's index may follow a name, and a chosen name at the end may hold dots. */
    private static boolean matches(String[] known, ConfigurationPropertyName name) {
        int size = name.getNumberOfElements();
        boolean fits = size == known.length
                || (size == known.length + 1 && name.isNumericIndex(known.length))
                || (size > known.length && known[known.length - 1].equals(ANY));
        return fits
                && IntStream.range(0, known.length)
                        .allMatch(i -> known[i].equals(ANY)
                                || known[i].replace("-", "").equals(name.getElement(i, Form.UNIFORM)));
    }

    private static long sharedPairs(String a, String b) {
        return IntStream.range(1, a.length())
                .filter(i -> b.contains(a.substring(i - 1, i + 1)))
                .count();
    }
}
