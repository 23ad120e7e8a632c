package dev.heddle.rig;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what {@code dump_fts} prints, with none of the product's parsers. Switches are keyed by their 0x GUID. */
public final class Dumps {
    public static final int NO_ROUTE = 255;

    private static final Pattern HEADER = Pattern.compile("cast m?lids \\[\\w+-(\\w+)].* guid (0x\\p{XDigit}{16})");
    private static final int FIRST_PORT_COLUMN = 12;

    private Dumps() {}

    /** The out port by LID, from {@code dump_fts} or {@code opensm-lfts.dump}. */
    public static Map<String, int[]> unicast(String dump) {
        Map<String, int[]> tables = new TreeMap<>();
        int[] ports = new int[0];
        for (String line : (Iterable<String>) dump.lines()::iterator) {
            if (line.startsWith("0x")) {
                ports[Integer.parseInt(line, 2, 6, 16)] = Integer.parseInt(line, 7, 10, 10);
                continue;
            }
            Matcher header = HEADER.matcher(line);
            if (header.find()) {
                ports = new int[Integer.decode(header.group(1)) + 1];
                Arrays.fill(ports, NO_ROUTE);
                tables.put(header.group(2), ports);
            }
        }
        // dump_fts leaves out the highest LID when it is a multiple of 64, so it cannot be compared.
        tables.replaceAll((guid, table) -> table.length % 64 == 1 ? Arrays.copyOf(table, table.length - 1) : table);
        return tables;
    }

    /** The out ports by MLID, from {@code dump_fts -M}. */
    public static Map<String, Map<String, List<Integer>>> multicast(String dump) {
        Map<String, Map<String, List<Integer>>> tables = new TreeMap<>();
        Map<String, List<Integer>> entries = new TreeMap<>();
        for (String line : dump.lines().toList()) {
            Matcher header = HEADER.matcher(line);
            if (header.find()) {
                entries = new TreeMap<>();
                tables.put(header.group(2), entries);
            } else if (line.startsWith("0x")) {
                List<Integer> ports = new ArrayList<>();
                for (int at = line.indexOf('x', FIRST_PORT_COLUMN); at >= 0; at = line.indexOf('x', at + 1)) {
                    ports.add((at - FIRST_PORT_COLUMN) / 2);
                }
                entries.put(line.substring(0, 6), ports);
            }
        }
        return tables;
    }
}
