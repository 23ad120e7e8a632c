package dev.heddle.format;

import dev.heddle.ib.Lid;
import dev.heddle.ib.NodeType;
import dev.heddle.model.topology.Node;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code ibnetdiscover -p}, which has a line for each port. */
final class PortListParser {
    private static final String END = "(SW|CA|RT)\\s++(\\d++)\\s++(\\d++)\\s++(0x\\p{XDigit}{16})";
    private static final Pattern START = Pattern.compile("(?:SW|CA|RT)\\s++\\d++\\s++\\d", Pattern.CASE_INSENSITIVE);
    private static final Pattern LINE = Pattern.compile(
            END + "\\s++([\\d?]++)x?\\s++(\\S++)\\s++(?:-\\s++" + END
                    + "\\s++\\(\\s*+'(.*)'\\s*+\\)|'(.*)')\\s*+(?:#.*)?",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    private static final Pattern BETWEEN_DESCRIPTIONS = Pattern.compile("'\\s++-\\s++'");

    private final ListedPorts ports;

    PortListParser(ListedPorts ports) {
        this.ports = ports;
    }

    static boolean recognises(String text) {
        return START.matcher(text).lookingAt();
    }

    void accept(Place place, String text) {
        Matcher line = LINE.matcher(text);
        if (!line.matches()) {
            throw place.error("expected a port as ibnetdiscover -p lists it, not " + Place.quote(text));
        }
        if (line.group(7) == null) {
            ports.addUncabled(place, end(place, line, 1, line.group(12)));
            return;
        }
        ListedPorts.End near = end(place, line, 1, BETWEEN_DESCRIPTIONS.split(line.group(11), 2)[0]);
        LinkRate rate = LinkRate.parse(place, line.group(5), line.group(6));
        ListedPorts.End far = end(place, line, 7, "");
        ports.addCabled(place, near, far.guid(), far.port(), rate);
    }

    private static ListedPorts.End end(Place place, Matcher line, int firstGroup, String description) {
        NodeType type =
                switch (line.group(firstGroup).toUpperCase(Locale.ROOT)) {
                    case "SW" -> NodeType.SWITCH;
                    case "RT" -> NodeType.ROUTER;
                    default -> NodeType.ADAPTER;
                };
        return new ListedPorts.End(
                type,
                new Lid(place.number(line.group(firstGroup + 1), "a LID", 0, Lid.PERMISSIVE.value())),
                place.number(line.group(firstGroup + 2), "a port", type == NodeType.SWITCH ? 0 : 1, Node.MAX_PORTS),
                place.guid(line.group(firstGroup + 3)),
                description);
    }
}
