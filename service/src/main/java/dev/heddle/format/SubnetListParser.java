package dev.heddle.format;

import static java.util.regex.Pattern.CASE_INSENSITIVE;
import static java.util.regex.Pattern.DOTALL;

import dev.heddle.format.NodeDraft.Address;
import dev.heddle.format.NodeDraft.Cable;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.NodeType;
import dev.heddle.model.topology.Hardware;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a subnet list, which has both ends of a cable on a line. OpenSM lists each cable twice, and ibdiagnet once. */
final class SubnetListParser {
    private static final Pattern START = Pattern.compile("\\{\\s*+[\\w*-]++\\s++Ports:", CASE_INSENSITIVE);

    /** Every number is hexadecimal, and has no 0x. */
    private static final Pattern END = Pattern.compile(
            ("\\s*+\\{\\s*+(?<type>SW|CA|RTR?)(?<sm>-SM)? Ports:(?<ports>#) SystemGUID:(?<system>#) NodeGUID:(?<node>#)"
                            + " PortGUID:(?<guid>#) VenID:(?<vendor>#) DevID:(?<device>#) Rev:#"
                            + " \\{(?<description>.{0,256}?)} LID:(?<lid>#) PN:(?<port>#)\\s*+}")
                    .replace("#", "\\p{XDigit}{1,16}+")
                    .replace(" ", "\\s++"),
            CASE_INSENSITIVE | DOTALL);

    private static final Pattern LINK =
            Pattern.compile("\\s*+PHY=(\\S*+)\\s++LOG=(\\S*+)\\s++SPD=(\\S*+)", CASE_INSENSITIVE);
    private static final Pattern WIDTH = Pattern.compile("\\d++[xX]");

    private record End(NodeDraft node, int port, Address address) {
        PortId id() {
            return new PortId(node.guid, port);
        }
    }

    private final TopologyDraft draft;

    /** The far ends that have had no line of their own. */
    private final Map<PortId, Place> listedOnce = new LinkedHashMap<>();

    private int cables;
    private boolean isOpenSms;

    SubnetListParser(TopologyDraft draft) {
        this.draft = draft;
    }

    static boolean recognises(String text) {
        return text.charAt(0) == '{' && START.matcher(text).lookingAt();
    }

    void accept(Lines lines) {
        Place place = lines.place();
        String text = lines.text();
        Matcher first = END.matcher(text);
        Matcher second = END.matcher(text);
        Matcher link = LINK.matcher(text);
        if (!first.lookingAt()
                || !second.region(first.end(), text.length()).lookingAt()
                || !link.region(second.end(), text.length()).lookingAt()) {
            throw place.error("expected two ports in braces, and then PHY=, LOG= and SPD=, as in opensm-subnet.lst"
                    + (lines.isEnded() ? "" : "; is the file cut short?"));
        }
        // OpenSM alone writes the two vendors with different widths.
        isOpenSms |=
                first.group("vendor").length() == 6 && second.group("vendor").length() == 8;
        End near = end(place, first);
        End far = end(place, second);
        if (!link.group(2).equalsIgnoreCase("DWN")) {
            join(place, near, far, rate(place, link.group(1), link.group(3)));
        }
    }

    /** Both programs print question marks, or a word, for a width or speed that is newer than themselves. */
    private static @Nullable LinkRate rate(Place place, String width, String speed) {
        return WIDTH.matcher(width).matches() && speed.matches("(?i)[\\d.]++|FDR10")
                ? LinkRate.ofLanes(place, width.substring(0, width.length() - 1), speed)
                : null;
    }

    private End end(Place place, Matcher end) {
        NodeType type =
                switch (end.group("type").toUpperCase(Locale.ROOT)) {
                    case "SW" -> NodeType.SWITCH;
                    case "CA" -> NodeType.ADAPTER;
                    default -> NodeType.ROUTER;
                };
        Guid guid = place.guid(end.group("guid"));
        Address address = new Address(guid, new Lid(hex(place, end, "lid", 0, Lid.PERMISSIVE.value())), 0);
        NodeDraft node = draft.nodeWith(place.guid(end.group("node")), type, place, fresh -> {
            fresh.description = end.group("description");
            fresh.portCount = hex(place, end, "ports", 1, Node.MAX_PORTS);
            fresh.portZero = address;
            fresh.hardware = new Hardware(
                    hex(place, end, "vendor", 0, 0xFFFFFF), deviceId(end), place.guid(end.group("system")));
        });
        if (end.group("sm") != null && address.lid().isUnicast()) {
            draft.initiatedFrom(place, node.guid, guid);
        }
        return new End(node, hex(place, end, "port", 1, Node.MAX_PORTS), address);
    }

    /** Older OpenSMs put four zeros after the far end's. */
    private static int deviceId(Matcher end) {
        long id = Long.parseUnsignedLong(end.group("device"), 16);
        return (int) (id > 0xFFFF ? id >>> 16 : id) & 0xFFFF;
    }

    private static int hex(Place place, Matcher end, String field, int least, int most) {
        return place.number("0x" + end.group(field), "the " + field, least, most);
    }

    private void join(Place place, End near, End far, @Nullable LinkRate rate) {
        Cable known = near.node.cables.get(near.port);
        if (known != null && known.peerName().equals(far.node.name) && known.peerPort() == far.port) {
            listedOnce.remove(near.id());
            return;
        }
        near.node.addCable(near.port, cable(place, near, far, rate));
        far.node.addCable(far.port, cable(place, far, near, rate));
        listedOnce.put(far.id(), place);
        cables++;
    }

    private static Cable cable(Place place, End from, End to, @Nullable LinkRate rate) {
        return new Cable(place, from.address, to.node.name, to.port, Guid.ZERO, rate, TopologyDraft.USUAL_VLS);
    }

    /** Where cables are listed twice, one that is not shows that the file is not whole. */
    void finish() {
        if (!listedOnce.isEmpty() && (isOpenSms || 2 * listedOnce.size() < cables)) {
            throw listedOnce
                    .values()
                    .iterator()
                    .next()
                    .error("this cable is not listed from its other end, as the others are; is the file cut short?");
        }
    }
}
