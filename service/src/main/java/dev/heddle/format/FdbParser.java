package dev.heddle.format;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.lid.LidMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads OpenSM's and ibdiagnet's {@code fdbs}: for each switch a header, and a line for every LID up to its top. */
final class FdbParser {
    static final Pattern HEADER = Pattern.compile("\\w*dump_ucast_routes:\\s*+Switch\\s++(\\w++)", CASE_INSENSITIVE);

    private static final Pattern ENTRY =
            Pattern.compile("0x(\\p{XDigit}{1,4})\\s*+:\\s*+(?:UNREACHABLE|(\\d{1,3})\\s*+:)", CASE_INSENSITIVE);
    private static final Pattern FURTHER_TABLE = Pattern.compile("PLFT_NUM:\\s*+0*+[1-9]", CASE_INSENSITIVE);

    private final Lines lines;
    private final Map<Guid, LinearTable> tables = new HashMap<>();
    private final Matcher entry = ENTRY.matcher("");
    private final byte[] ports = LinearTable.blank(Lid.LAST_UNICAST);
    private @Nullable Guid current;
    private int lastLid = -1;
    private int lowestTop = Integer.MAX_VALUE;

    FdbParser(Lines lines) {
        this.lines = lines;
    }

    boolean isEmpty() {
        return current == null;
    }

    void accept(String text) {
        if (TableDump.isEntry(text)) {
            entry(text);
            return;
        }
        Matcher header = HEADER.matcher(text);
        if (header.lookingAt()) {
            close();
            current = lines.place().guid(header.group(1));
            TableDump.requireNew(lines.place(), current, tables.keySet());
        } else if (FURTHER_TABLE.matcher(text).lookingAt()) {
            throw lines.error(
                    "the switch has several private LFTs, as with adaptive routing, and only one can be read");
        }
    }

    private void entry(String text) {
        if (!entry.reset(text).lookingAt()) {
            throw lines.error("expected an entry like 0x0001 : 003 : 01 : yes, not " + Place.quote(text));
        }
        int lid = Integer.parseInt(text, entry.start(1), entry.end(1), 16);
        int port = entry.start(2) < 0 ? UnicastTables.NO_ROUTE : Integer.parseInt(entry.group(2));
        if (lid > Lid.LAST_UNICAST || port > UnicastTables.NO_ROUTE) {
            throw lines.error("there is no " + (lid > Lid.LAST_UNICAST ? "unicast LID " + lid : "port " + port));
        }
        if (lid <= lastLid) {
            throw lines.error("LID " + lid + " follows LID " + lastLid + "; is a switch's header missing?");
        }
        ports[lid] = (byte) port;
        lastLid = lid;
    }

    private void close() {
        if (current != null) {
            int length = Math.max(1, lastLid + 1);
            tables.put(current, new LinearTable(Arrays.copyOf(ports, length)));
            Arrays.fill(ports, 0, length, (byte) UnicastTables.NO_ROUTE);
            lowestTop = Math.min(lowestTop, lastLid);
            lastLid = -1;
        }
    }

    /** No count closes a table, so only its length can show that the last one is whole. */
    LftDump finish() {
        if (!tables.isEmpty() && lastLid < lowestTop) {
            throw lines.error("the last table ends before every other, which reach LID " + lowestTop
                    + "; is the file cut short?");
        }
        close();
        return new LftDump(Map.copyOf(tables), new LidMap(Map.of()), Optional.empty());
    }
}
