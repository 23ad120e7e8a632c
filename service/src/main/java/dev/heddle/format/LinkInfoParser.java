package dev.heddle.format;

import static java.util.regex.Pattern.CASE_INSENSITIVE;
import static java.util.regex.Pattern.DOTALL;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.NodeType;
import dev.heddle.model.topology.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code iblinkinfo}. Its default form names a cable's far end only by LID, port and description, so each line is
 * paired with the one that says the same the other way round. {@code --line} has GUIDs but no kinds of node: there a
 * GUID with several ports is a switch.
 */
final class LinkInfoParser {
    private static final String GUID = "0x\\p{XDigit}{16}";
    private static final String LID_AND_PORT = "(\\d++)\\s++(\\d++)\\s*+\\[[^]]*+]\\s*+";
    private static final Pattern HEADER =
            Pattern.compile("(?:switch:?\\s*+(" + GUID + ")|(ca|router):)(.*):", CASE_INSENSITIVE | DOTALL);
    private static final Pattern NEAR = Pattern.compile(
            "(?:(" + GUID + ")\\s++(?:\"(.{0,256}?)\"\\s++)?)?" + LID_AND_PORT + "==\\((.{0,256}?)==>\\s*+",
            CASE_INSENSITIVE | DOTALL);
    private static final Pattern FAR = Pattern.compile(
            "(?:(" + GUID + ")\\s++)?" + LID_AND_PORT + "\"(.*)\"\\s*+\\([^\"]*+", CASE_INSENSITIVE | DOTALL);
    private static final Pattern NO_FAR_END =
            Pattern.compile("\\[\\s*+]\\s*+\"\"|\"Port not available\"", CASE_INSENSITIVE);
    private static final Pattern RATE =
            Pattern.compile("\\s*+(\\d++)X\\s++([\\d.]++)\\s*+Gbps(\\s*+\\(FDR10\\))?", CASE_INSENSITIVE);

    private record Header(NodeType type, @Nullable Guid guid, String description) {}

    /** All that the default form says of a far end. */
    private record Name(int lid, int port, String description) {}

    private record Cable(Name near, Name far) {}

    /** @param type absent with {@code --line} */
    private record Row(
            Place place,
            @Nullable NodeType type,
            Guid guid,
            String description,
            Name near,
            @Nullable Name far,
            @Nullable Guid farGuid,
            @Nullable LinkRate rate) {}

    private final ListedPorts ports;
    private final List<Row> rows = new ArrayList<>();
    private @Nullable Header header;

    LinkInfoParser(ListedPorts ports) {
        this.ports = ports;
    }

    /** Returns whether the line is one of iblinkinfo's. */
    boolean accept(Place place, String text) {
        if (Character.isDigit(text.charAt(0)) && text.contains("==(")) {
            ListedPorts.requireRoom(place, rows.size());
            rows.add(row(place, text));
            return true;
        }
        if (!text.endsWith(":")) {
            return false;
        }
        Matcher line = HEADER.matcher(text);
        if (line.matches()) {
            String description = line.group(3).strip();
            header = line.group(1) != null
                    ? new Header(NodeType.SWITCH, place.guid(line.group(1)), description)
                    : new Header(kind(line.group(2)), null, description);
        }
        return line.matches();
    }

    private static NodeType kind(String word) {
        return word.toLowerCase(Locale.ROOT).equals("ca") ? NodeType.ADAPTER : NodeType.ROUTER;
    }

    private Row row(Place place, String text) {
        Matcher near = NEAR.matcher(text);
        if (!near.lookingAt()) {
            throw notAPort(place, text);
        }
        Header above = near.group(2) == null ? header : null;
        Guid guid = near.group(1) != null ? place.guid(near.group(1)) : above == null ? null : above.guid;
        if (guid == null || (near.group(2) == null && (above == null || above.guid != null) && near.group(1) != null)) {
            throw place.error("this port is under no line that names its switch or adapter, as iblinkinfo prints them");
        }
        NodeType type = above == null ? null : above.type;
        String description = above == null ? near.group(2).strip() : above.description;
        Name name = name(place, near.group(3), near.group(4), description);
        String rest = text.substring(near.end());
        if (NO_FAR_END.matcher(rest).lookingAt()) {
            return new Row(place, type, guid, description, name, null, null, null);
        }
        Matcher far = FAR.matcher(rest);
        if (!far.matches()) {
            throw notAPort(place, text);
        }
        return new Row(
                place,
                type,
                guid,
                description,
                name,
                name(place, far.group(2), far.group(3), far.group(4)),
                far.group(1) == null ? null : place.guid(far.group(1)),
                rate(place, near.group(5)));
    }

    private static FormatException notAPort(Place place, String text) {
        return place.error("expected a port as iblinkinfo lists it, not " + Place.quote(text));
    }

    private static Name name(Place place, String lid, String port, String description) {
        return new Name(
                place.number(lid, "a LID", 0, Lid.PERMISSIVE.value()),
                place.number(port, "a port", 1, Node.MAX_PORTS),
                CharMatcher.whitespace().trimAndCollapseFrom(description, ' '));
    }

    /** iblinkinfo prints "undefined" for a width or speed that is newer than itself. */
    private static @Nullable LinkRate rate(Place place, String link) {
        Matcher rate = RATE.matcher(link);
        return rate.lookingAt()
                ? LinkRate.ofLanes(place, rate.group(1), rate.group(3) == null ? rate.group(2) : "FDR10")
                : null;
    }

    void finish() {
        Multiset<Guid> portCounts = HashMultiset.create();
        ListMultimap<Cable, Row> byCable = ArrayListMultimap.create();
        for (Row row : rows) {
            portCounts.add(row.guid);
            if (row.far != null) {
                byCable.put(new Cable(row.near, row.far), row);
            }
        }
        for (Row row : rows) {
            NodeType guessed = portCounts.count(row.guid) > 1 ? NodeType.SWITCH : NodeType.ADAPTER;
            ListedPorts.End end = new ListedPorts.End(
                    row.type == null ? guessed : row.type,
                    new Lid(row.near.lid),
                    row.near.port,
                    row.guid,
                    row.description);
            if (row.far == null) {
                ports.addUncabled(row.place, end);
            } else {
                Guid far = farGuid(row, byCable.get(new Cable(row.far, row.near)));
                ports.addCabled(row.place, end, far, row.far.port, row.rate);
            }
        }
    }

    private static Guid farGuid(Row row, List<Row> waysBack) {
        if (waysBack.isEmpty()) {
            throw row.place.error("no line lists the far end of this cable; is the file cut short, "
                    + "or only of some nodes, as with iblinkinfo --switches-only?");
        }
        if (row.farGuid == null && waysBack.size() > 1) {
            throw row.place.error("lines " + waysBack.get(0).place.line() + " and "
                    + waysBack.get(1).place.line() + " both fit the far end of this cable, as their nodes have "
                    + "the same LID and description: give the output of iblinkinfo --line");
        }
        return row.farGuid == null ? waysBack.get(0).guid : row.farGuid;
    }
}
