package dev.heddle.format;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.MulticastTable;
import dev.heddle.model.forwarding.PortSet;
import dev.heddle.model.topology.Node;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code mcfdbs}, which lists an MLID's ports, and {@code dump_fts -M}, which marks them in columns. */
final class MftParser {
    static final Pattern HEADER = Pattern.compile(
            "multicast\\s++mlids(?:.*?guid\\s++(0x\\p{XDigit}{1,16})\\b)?|switch\\s++(0x\\p{XDigit}{1,16})\\s*+(?:#|$)",
            CASE_INSENSITIVE);

    private static final int MAX_ENTRIES = 1 << 22;
    private static final int FIRST_COLUMN = "0xc000      ".length();
    private static final Pattern LISTED = Pattern.compile("(0x\\p{XDigit}{4})\\s*+:(.*)", CASE_INSENSITIVE);
    private static final Pattern MARKED = Pattern.compile("0x\\p{XDigit}{4}(?: {6}(?:[ x] )*+x)?", CASE_INSENSITIVE);
    private static final Pattern COUNT =
            Pattern.compile("(\\d++)\\s++(?:valid\\s++)?mlids\\s++dumped", CASE_INSENSITIVE);
    private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

    private final Lines lines;
    private final Map<Guid, SortedMap<Lid, PortSet>> tables = new HashMap<>();
    private @Nullable SortedMap<Lid, PortSet> current;
    private boolean inColumns;
    private int entries;

    MftParser(Lines lines) {
        this.lines = lines;
    }

    boolean isEmpty() {
        return tables.isEmpty();
    }

    void accept(String text) {
        Matcher header = HEADER.matcher(text);
        Matcher count = COUNT.matcher(text);
        if (TableDump.isEntry(text)) {
            entry(lines.withoutComment());
        } else if (header.lookingAt()) {
            begin(header);
        } else if (count.lookingAt()) {
            if (current == null || !count.group(1).equals(Integer.toString(current.size()))) {
                throw lines.error("no table of " + Place.quote(count.group(1)) + " entries ends here");
            }
            current = null;
        }
    }

    private void begin(Matcher header) {
        requireClosed();
        inColumns = header.group(2) == null;
        if (inColumns && header.group(1) == null) {
            throw lines.error("expected a header like Multicast mlids [0xc000-0xc3ff] of switch Lid 1 guid 0x2c902");
        }
        Guid guid = lines.place().guid(header.group(inColumns ? 1 : 2));
        TableDump.requireNew(lines.place(), guid, tables.keySet());
        current = new TreeMap<>();
        tables.put(guid, current);
    }

    private void requireClosed() {
        if (inColumns && current != null) {
            throw lines.error("a multicast table stops without its closing count; is the file cut short?");
        }
    }

    private void entry(String text) {
        if (current == null) {
            throw lines.error("this entry is in no table: expected a line that names its switch above it");
        }
        if (++entries > MAX_ENTRIES) {
            throw lines.error("the file has more than " + MAX_ENTRIES + " multicast entries");
        }
        PortSet ports = PortSet.of(inColumns ? marked(text) : listed(text));
        Lid mlid =
                new Lid(lines.place().number(text.substring(0, 6), "an MLID", Lid.FIRST_MULTICAST, Lid.LAST_MULTICAST));
        if (current.put(mlid, ports) != null) {
            throw lines.error("MLID " + mlid + " is listed twice in this table");
        }
    }

    private BitSet marked(String text) {
        if (text.length() > FIRST_COLUMN + 2 * Node.MAX_PORTS + 1
                || !MARKED.matcher(text).matches()) {
            throw lines.error("expected an MLID and an x in the column of each port; "
                    + "give the output of dump_fts -M with its spaces unchanged");
        }
        BitSet ports = new BitSet();
        for (int column = FIRST_COLUMN; column < text.length(); column += 2) {
            ports.set((column - FIRST_COLUMN) / 2, text.charAt(column) != ' ');
        }
        return ports;
    }

    private BitSet listed(String text) {
        Matcher entry = LISTED.matcher(text);
        if (!entry.matches()) {
            throw lines.error("expected an entry like 0xC000 : 0x001 0x00A, not " + Place.quote(text));
        }
        BitSet ports = new BitSet();
        for (String port : WORDS.split(entry.group(2))) {
            if (!port.matches("0[xX]\\p{XDigit}{3}")) {
                throw lines.error("expected a port like 0x00A, not " + Place.quote(port));
            }
            ports.set(lines.place().number(port, "a port", 0, Node.MAX_PORTS));
        }
        return ports;
    }

    MftDump finish() {
        requireClosed();
        Map<Guid, MulticastTable> result = new HashMap<>();
        tables.forEach((guid, table) -> result.put(guid, new MulticastTable(table)));
        return new MftDump(Map.copyOf(result), inColumns);
    }
}
