package dev.heddle.format;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** OpenSM's small files with a GUID at the start of each line. Their errors are {@link FormatException}s. */
public final class GuidFiles {
    private static final Pattern LINE =
            Pattern.compile("(" + Guid.CLEAR_SPELLING + ")(?:[\\s,;]++(.*)|#.*)?", Pattern.DOTALL);
    private static final Pattern ANOTHER_GUID =
            Pattern.compile("(?:0x\\p{XDigit}{6,}|\\p{XDigit}{16})\\b", Pattern.CASE_INSENSITIVE);

    /** In double quotes, in single ones, in a word processor's, or bare. */
    private static final Pattern NAME =
            Pattern.compile("(?:\"([^\"]*+)\"|'([^']*+)'|“([^”]*+)”|([^\"“#]++))\\s*+(?:#.*)?");

    private GuidFiles() {}

    /** A root, compute-node or I/O-node file: each GUID once, in the file's order. A remark may follow each. */
    public static List<Guid> readList(Path file) {
        return Lines.read(file, lines -> {
            Set<Guid> guids = new LinkedHashSet<>();
            forEach(lines, (guid, rest) -> {
                if (ANOTHER_GUID.matcher(rest).lookingAt()) {
                    throw lines.error("write one GUID to a line");
                }
                guids.add(guid);
            });
            return List.copyOf(guids);
        });
    }

    /** A node-name map: names by node GUID. */
    public static Map<Guid, String> readNames(Path file) {
        return Lines.read(file, lines -> {
            Map<Guid, String> names = new LinkedHashMap<>();
            forEach(lines, (guid, rest) -> putOnce(lines, names, guid, name(lines.place(), rest)));
            return Collections.unmodifiableMap(names);
        });
    }

    private static String name(Place place, String text) {
        Matcher spelling = NAME.matcher(text);
        if (!spelling.matches()) {
            throw place.error("expected a name in double quotes after the GUID");
        }
        String name = spelling.replaceFirst("$1$2$3$4").strip();
        if (PlainText.isGarbled(name)) {
            throw place.error("the name is in an unknown encoding: save the file as UTF-8");
        }
        return name;
    }

    /** OpenSM's {@code guid2lid}: base LIDs by port GUID. */
    public static Map<Guid, Lid> readLids(Path file) {
        return Lines.read(file, lines -> {
            Map<Guid, Lid> lids = new LinkedHashMap<>();
            Map<Lid, Guid> owners = new HashMap<>();
            forEach(lines, (guid, rest) -> {
                String[] range = rest.split("#", 2)[0].strip().split("[\\s,;]+", -1);
                if (range.length != 2) {
                    throw lines.error("expected the port's first and last LID after its GUID");
                }
                int first = lines.place().number(range[0], "the first LID", 1, Lid.LAST_UNICAST);
                lines.place().number(range[1], "the last LID", first, Lid.LAST_UNICAST);
                putOnce(lines, lids, guid, new Lid(first));
                putOnce(lines, owners, new Lid(first), guid);
            });
            return Collections.unmodifiableMap(lids);
        });
    }

    private static <K, V> void putOnce(Lines lines, Map<K, V> map, K key, V value) {
        V earlier = map.putIfAbsent(key, value);
        if (earlier != null && !earlier.equals(value)) {
            throw lines.error(key + " is already listed with " + Place.quote(earlier.toString()));
        }
    }

    private static void forEach(Lines lines, BiConsumer<Guid, String> action) {
        while (lines.nextStatement()) {
            Matcher line = LINE.matcher(lines.text());
            if (!line.matches()) {
                throw lines.error("expected a GUID like 0x0002c90300001234, not " + Place.quote(lines.text())
                        + "; start remarks with #");
            }
            action.accept(Guid.parse(line.group(1)), line.group(2) == null ? "" : line.group(2));
        }
    }
}
