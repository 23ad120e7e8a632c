package dev.heddle.format;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.lid.LidRange;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a header, a line for each LID and a closing count, for one switch after another. */
final class LftParser {
    static final Pattern HEADER_START = Pattern.compile("unicast\\s++lids", CASE_INSENSITIVE);

    private static final Pattern HEADER = Pattern.compile(
            "unicast\\s++lids\\s*+\\[\\s*+\\w++\\s*+-\\s*+(\\w++)\\s*+].*?guid\\s++(0x\\p{XDigit}{1,16})\\b",
            CASE_INSENSITIVE);
    private static final Pattern ENTRY = Pattern.compile("0x(\\p{XDigit}{1,4})\\s++(\\d{1,3})\\b", CASE_INSENSITIVE);
    private static final Pattern BARE_ENTRY = Pattern.compile("\\p{XDigit}{1,5}\\s++\\d{1,3}\\s*+(?:[#:]|$)");
    private static final Pattern OWNER = Pattern.compile("portguid\\s++(0x\\p{XDigit}{16})", CASE_INSENSITIVE);
    private static final Pattern COUNT = Pattern.compile("(\\d++)\\s++(valid\\s++)?lids\\s++dumped", CASE_INSENSITIVE);

    private static final class Table {
        final Place place;
        final Guid guid;
        final int topLid;
        final BitSet listed = new BitSet();
        byte[] ports = LinearTable.blank(0);

        Table(Place place, Guid guid, int topLid) {
            this.place = place;
            this.guid = guid;
            this.topLid = topLid;
        }

        /** Grows with the entries, so that a header alone claims no memory. */
        void set(int lid, int port) {
            if (lid >= ports.length) {
                byte[] larger = LinearTable.blank(Math.min(topLid, 2 * lid));
                System.arraycopy(ports, 0, larger, 0, ports.length);
                ports = larger;
            }
            ports[lid] = (byte) port;
            listed.set(lid);
        }
    }

    /** @param note the rest of the line that named the port, which most tables repeat to the letter */
    private record Owner(Guid port, Place place, String note) {}

    private final Lines lines;
    private final Map<Guid, LinearTable> tables = new HashMap<>();
    private final @Nullable Owner[] owners = new Owner[Lid.LAST_UNICAST + 1];
    private final Matcher entry = ENTRY.matcher("");
    private @Nullable Table current;
    private boolean hasCounts;
    private int declaredTop;
    private int listedTop;

    LftParser(Lines lines) {
        this.lines = lines;
    }

    boolean isEmpty() {
        return current == null && tables.isEmpty();
    }

    void accept(String text) {
        if (TableDump.isEntry(text)) {
            entry(text);
            return;
        }
        Matcher count = COUNT.matcher(text);
        if (count.lookingAt()) {
            count(count);
        } else if (HEADER_START.matcher(text).lookingAt()) {
            closeUncounted();
            current = header(text);
        } else if (current != null && BARE_ENTRY.matcher(text).lookingAt()) {
            throw lines.error("write the LID in hexadecimal with 0x before it, as in 0x0001 003");
        }
    }

    private Table header(String text) {
        Place place = lines.place();
        Matcher header = HEADER.matcher(text);
        if (!header.lookingAt()) {
            throw place.error("expected a header like Unicast lids [0-9] of switch Lid 1 guid 0x2c902");
        }
        Guid guid = place.guid(header.group(2));
        TableDump.requireNew(place, guid, tables.keySet());
        return new Table(place, guid, place.number(header.group(1), "the top LID", 0, Lid.LAST_UNICAST));
    }

    private void entry(String text) {
        if (current == null) {
            throw lines.error("this entry is in no table: expected a line that starts with Unicast lids above it");
        }
        if (!entry.reset(text).lookingAt()) {
            throw lines.error("expected a LID and a port like 0x0001 003, not " + Place.quote(text));
        }
        int lid = Integer.parseInt(text, entry.start(1), entry.end(1), 16);
        int port = Integer.parseInt(text, entry.start(2), entry.end(2), 10);
        if (lid > current.topLid) {
            throw lines.error("LID " + lid + " is above the table's top, " + current.topLid);
        }
        if (port > UnicastTables.NO_ROUTE) {
            throw lines.error("there is no port " + port);
        }
        if (current.listed.get(lid)) {
            throw lines.error("LID " + lid + " is listed twice in this table");
        }
        current.set(lid, port);
        owner(lid, text, entry.end());
    }

    private void owner(int lid, String text, int from) {
        Owner known = owners[lid];
        if (lid == 0 || (known != null && text.startsWith(known.note, from))) {
            return;
        }
        Matcher named = OWNER.matcher(text);
        if (named.find(from)) {
            Guid port = Guid.parse(named.group(1));
            if (known == null && !port.isZero()) {
                owners[lid] = new Owner(port, lines.place(), text.substring(from, named.end()));
            } else if (known != null && !known.port.equals(port)) {
                throw lines.error("LID " + lid + " is port " + port + " here, but " + known.port + " on line "
                        + known.place.line());
            }
        }
    }

    /** OpenSM closes with its top LID, and dump_fts with the number of lines that it printed. */
    private void count(Matcher count) {
        if (current == null) {
            throw lines.error("this count closes no table: expected a line that starts with Unicast lids above it");
        }
        int listed = current.listed.cardinality();
        if (count.group(2) != null && !count.group(1).equals(Integer.toString(listed))) {
            throw lines.error("the table has " + listed + " entries, not " + Place.quote(count.group(1)));
        }
        hasCounts = true;
        close(current);
    }

    /** Tables written by hand have no counts; but where one table has, all have. */
    private void closeUncounted() {
        if (current != null) {
            if (hasCounts) {
                throw lines.error("the table that starts on line " + current.place.line()
                        + " stops without its closing count; is the file cut short?");
            }
            close(current);
        }
    }

    private void close(Table table) {
        int length = Math.max(1, table.listed.length());
        tables.put(table.guid, new LinearTable(Arrays.copyOf(table.ports, length)));
        declaredTop = Math.max(declaredTop, table.topLid);
        listedTop = Math.max(listedTop, length - 1);
        current = null;
    }

    LftDump finish() {
        closeUncounted();
        boolean omitted = declaredTop % LinearTable.BLOCK_SIZE == 0 && listedTop < declaredTop;
        return new LftDump(Map.copyOf(tables), lids(), omitted ? Optional.of(new Lid(declaredTop)) : Optional.empty());
    }

    private LidMap lids() {
        Map<Guid, LidRange> ranges = new HashMap<>();
        for (int lid = 1; lid <= listedTop; ) {
            Owner owner = owners[lid];
            int size = owner == null ? 1 : runLength(lid, owner.port);
            if (owner != null) {
                LidRange range = new LidRange(new Lid(lid), Integer.numberOfTrailingZeros(size));
                if (range.size() != size || range.lmc() > LidRange.MAX_LMC || ranges.put(owner.port, range) != null) {
                    throw owner.place.error("the LIDs of port " + owner.port + " are not a range that an LMC gives");
                }
            }
            lid += size;
        }
        return new LidMap(ranges);
    }

    private int runLength(int first, Guid port) {
        int lid = first;
        for (; lid <= listedTop; lid++) {
            Owner owner = owners[lid];
            if (owner == null || !owner.port.equals(port)) {
                break;
            }
        }
        return lid - first;
    }
}
