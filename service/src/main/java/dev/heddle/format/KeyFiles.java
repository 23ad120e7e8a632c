package dev.heddle.format;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortAddress;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * OpenSM's {@code guid2mkey} and {@code neighbors}. Errors are {@link FormatException}s, and quote nothing of a line, since
 * either file may be given for the other.
 */
public final class KeyFiles {
    public static final String KEYS = "guid2mkey";
    public static final String NEIGHBORS = "neighbors";

    /** Both ends of all cables of the largest subnet fit several times. */
    public static final int MAX_ENTRIES = 1 << 20;

    private static final String NUMBER = "(" + Guid.CLEAR_SPELLING + ")";
    private static final String END = NUMBER + ":(\\d{1,3})";
    private static final Pattern KEY = Pattern.compile(NUMBER + "\\s++(" + Guid.CLEAR_SPELLING + "|0)");
    private static final Pattern CABLE = Pattern.compile(END + "\\s++" + END);

    private KeyFiles() {}

    /** M_Keys by port GUID. */
    public static Map<Guid, Long> readKeys(Path file) {
        return Lines.read(
                file,
                lines -> entries(
                        lines,
                        KEY,
                        "a port GUID and its M_Key, each as 0x and hexadecimal digits",
                        line -> Map.entry(
                                Guid.parse(line.group(1)),
                                Guid.parse(line.group(2)).value())));
    }

    /** For each end of a cable, the other. */
    public static Map<PortAddress, PortAddress> readNeighbors(Path file) {
        return Lines.read(
                file,
                lines -> entries(
                        lines,
                        CABLE,
                        "the two ends of a cable, each like 0x0002c90300001234:1",
                        line -> Map.entry(end(lines, line, 1), end(lines, line, 3))));
    }

    private static PortAddress end(Lines lines, Matcher line, int group) {
        return new PortAddress(
                Guid.parse(line.group(group)),
                lines.place().number(line.group(group + 1), "a port", 0, Node.MAX_PORTS));
    }

    private static <K, V> Map<K, V> entries(
            Lines lines, Pattern shape, String expected, Function<Matcher, Map.Entry<K, V>> parser) {
        Map<K, V> entries = new HashMap<>();
        for (int count = 1; lines.nextStatement(); count++) {
            Matcher line = shape.matcher(lines.withoutComment());
            if (!line.matches()) {
                throw lines.error("expected " + expected);
            }
            // A key that was cut short would pass for another.
            if (!lines.isEnded() && line.group(1).length() > line.group(2).length() && shape.equals(KEY)) {
                throw lines.error("the file ends within a key; end the line if the key is whole");
            }
            if (count > MAX_ENTRIES) {
                throw lines.error("the file has more than " + MAX_ENTRIES + " entries");
            }
            Map.Entry<K, V> entry = parser.apply(line);
            V earlier = entries.putIfAbsent(entry.getKey(), entry.getValue());
            if (earlier != null && !earlier.equals(entry.getValue())) {
                throw lines.error("an earlier line says something else of this port");
            }
        }
        return Collections.unmodifiableMap(entries);
    }

    public static void writeKeys(Map<Guid, Long> keys, Writer out) throws IOException {
        write(keys, Comparator.naturalOrder(), Guid::new, out);
    }

    public static void writeNeighbors(Map<PortAddress, PortAddress> neighbors, Writer out) throws IOException {
        write(
                neighbors,
                Comparator.comparing(PortAddress::guid).thenComparingInt(PortAddress::number),
                end -> end,
                out);
    }

    /** OpenSM takes all up to the next empty line for an entry's value. */
    private static <K, V> void write(Map<K, V> entries, Comparator<K> order, Function<V, Object> shown, Writer out)
            throws IOException {
        for (Map.Entry<K, V> entry : entries.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(order))
                .toList()) {
            out.write(entry.getKey() + " " + shown.apply(entry.getValue()) + "\n\n");
        }
    }
}
