package dev.heddle.format;

import com.google.common.collect.Comparators;
import dev.heddle.format.NodeDraft.Address;
import dev.heddle.format.NodeDraft.Cable;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.NodeType;
import dev.heddle.model.topology.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads {@code ibnetdiscover -p}, which has a line for each port and no node GUIDs. Ports are taken to be on one
 * adapter when they have one description and their GUIDs count up with their numbers; the adapter gets the lowest.
 */
final class PortListParser {
    private static final String END = "(SW|CA|RT)\\s++(\\d++)\\s++(\\d++)\\s++(0x\\p{XDigit}{16})";
    private static final Pattern START = Pattern.compile("(?:SW|CA|RT)\\s++\\d++\\s++\\d", Pattern.CASE_INSENSITIVE);
    private static final Pattern LINE = Pattern.compile(
            END + "\\s++([\\d?]++)x?\\s++(\\S++)\\s++(?:-\\s++" + END
                    + "\\s++\\(\\s*+'(.*)'\\s*+\\)|'(.*)')\\s*+(?:#.*)?",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    private static final Pattern BETWEEN_DESCRIPTIONS = Pattern.compile("'\\s++-\\s++'");

    private record End(NodeType type, Lid lid, int port, Guid guid) {}

    private record Entry(Place place, End near, End far, LinkRate rate, String description) {}

    private record Adapter(long guidLessPort, String description) {
        static Adapter of(Entry entry) {
            return new Adapter(entry.near.guid.value() - entry.near.port, entry.description);
        }
    }

    private final TopologyDraft draft;
    private final List<Entry> cabled = new ArrayList<>();
    private final List<Runnable> uncabled = new ArrayList<>();

    PortListParser(TopologyDraft draft) {
        this.draft = draft;
    }

    static boolean recognises(String text) {
        return START.matcher(text).lookingAt();
    }

    void accept(Place place, String text) {
        Matcher line = LINE.matcher(text);
        if (!line.matches()) {
            throw place.error("expected a port as ibnetdiscover -p lists it, not " + Place.quote(text));
        }
        End near = end(place, line, 1);
        if (line.group(7) != null) {
            LinkRate rate = LinkRate.parse(place, line.group(5), line.group(6));
            String description = BETWEEN_DESCRIPTIONS.split(line.group(11), 2)[0];
            cabled.add(new Entry(place, near, end(place, line, 7), rate, description));
        } else if (near.type == NodeType.SWITCH) {
            uncabled.add(() -> node(place, near, near.guid, line.group(12)));
        }
    }

    private static End end(Place place, Matcher line, int firstGroup) {
        NodeType type =
                switch (line.group(firstGroup).toUpperCase(Locale.ROOT)) {
                    case "SW" -> NodeType.SWITCH;
                    case "RT" -> NodeType.ROUTER;
                    default -> NodeType.ADAPTER;
                };
        return new End(
                type,
                new Lid(place.number(line.group(firstGroup + 1), "a LID", 0, Lid.PERMISSIVE.value())),
                place.number(line.group(firstGroup + 2), "a port", type == NodeType.SWITCH ? 0 : 1, Node.MAX_PORTS),
                place.guid(line.group(firstGroup + 3)));
    }

    void finish() {
        Map<Guid, Guid> nodeOfPort = adapterGuids();
        for (Entry entry : cabled) {
            End near = entry.near;
            End far = entry.far;
            if (near.port == 0 || far.port == 0) {
                throw entry.place.error("port 0 of a switch takes no cable");
            }
            Cable cable = new Cable(
                    entry.place,
                    new Address(near.guid, near.lid, 0),
                    nodeOfPort.getOrDefault(far.guid, far.guid).toString(),
                    far.port,
                    far.guid,
                    entry.rate,
                    TopologyDraft.USUAL_VLS);
            node(entry.place, near, nodeOfPort.getOrDefault(near.guid, near.guid), entry.description)
                    .addCable(near.port, cable);
        }
        uncabled.forEach(Runnable::run);
    }

    private Map<Guid, Guid> adapterGuids() {
        List<Entry> entries = cabled.stream()
                .filter(entry -> entry.near.type != NodeType.SWITCH)
                .toList();
        Map<Adapter, Guid> lowest = new HashMap<>();
        entries.forEach(entry -> lowest.merge(Adapter.of(entry), entry.near.guid, Comparators::min));
        Map<Guid, Guid> nodeOfPort = new HashMap<>();
        entries.forEach(entry -> nodeOfPort.put(entry.near.guid, lowest.get(Adapter.of(entry))));
        return nodeOfPort;
    }

    private NodeDraft node(Place place, End end, Guid guid, String description) {
        NodeDraft node = draft.find(guid.toString());
        if (node == null) {
            node = new NodeDraft(place, guid.toString(), end.type);
            node.guid = guid;
            node.description = description;
            node.portZero = new Address(end.guid, end.lid, 0);
            draft.add(node);
        } else if (node.type != end.type) {
            throw place.error(guid + " is another kind of node on line " + node.place.line());
        }
        node.portCount = Math.max(node.portCount, end.port);
        return node;
    }
}
