package dev.heddle.format;

import static java.util.regex.Pattern.CASE_INSENSITIVE;
import static java.util.regex.Pattern.DOTALL;

import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import dev.heddle.model.topology.Hardware;
import dev.heddle.model.topology.Node;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the node records of ibnetdiscover and ibsim: settings such as {@code caguid=}, a header, then cables. */
final class RecordParser {
    private static final Pattern SETTING_START = Pattern.compile(
            "(vendid|devid|sysimgguid|switchguid|caguid|hcaguid|rtguid|routerguid)\\s*+=", CASE_INSENSITIVE);
    private static final Pattern SETTING = Pattern.compile(
            SETTING_START + "\\s*+(\\w*+)\\s*+(?:\\((\\w++)\\))?\\s*+(?:#.*)?", CASE_INSENSITIVE | DOTALL);
    private static final Pattern PORT_ZERO = Pattern.compile(
            "\\s*+(?:base|enhanced)(\\s*+port\\s*+0\\s*+lid\\s*+\\d++\\s*+lmc\\s*+\\d)?", CASE_INSENSITIVE);
    private static final Pattern HEADER_START =
            Pattern.compile("(?:switch|ca|hca|rt)\\s*+\\d++\\s*+(?:\"|$)", CASE_INSENSITIVE);
    private static final Pattern HEADER =
            Pattern.compile("([a-z]++)\\s*+(\\d++)\\s*+\"([^\"]++)\"\\s*+(?:#(.*))?", CASE_INSENSITIVE | DOTALL);
    private static final Pattern PORT_START = Pattern.compile("\\[\\s*+\\d*+\\s*+(?:]|$)");
    private static final Pattern GUID_NAME = Pattern.compile("[SHRshr]-\\p{XDigit}{16}");
    private static final Pattern INITIATED =
            Pattern.compile("#\\s*+Initiated\\s++from\\s++node\\s++(\\w++)\\s++port\\s++(\\w++)", CASE_INSENSITIVE);

    private final TopologyDraft draft;
    private @Nullable NodeDraft current;
    private @Nullable Place firstSetting;
    private Hardware hardware = Hardware.UNKNOWN;
    private Guid nodeGuid = Guid.ZERO;
    private Guid portZeroGuid = Guid.ZERO;
    private boolean ratesStated;

    // Nodes without a GUID get the one that ibsim gives them, so that tables from ibsim fit the file.
    private long nextAdapterGuid = 0x100000;
    private long nextSwitchGuid = 0x200000;

    RecordParser(TopologyDraft draft) {
        this.draft = draft;
    }

    /** Names that spell a GUID are the same in either case. */
    static String canonicalName(String name) {
        return GUID_NAME.matcher(name).matches()
                ? name.substring(0, 2).toUpperCase(Locale.ROOT)
                        + name.substring(2).toLowerCase(Locale.ROOT)
                : name;
    }

    /** Passes over banners, prompts, warnings and headings: a record lost that way is missed at its cables' far ends. */
    void accept(Lines lines) {
        String text = lines.text();
        if (PORT_START.matcher(text).lookingAt()) {
            cable(lines);
        } else if (HEADER_START.matcher(text).lookingAt()) {
            header(lines.place(), text);
        } else if (SETTING_START.matcher(text).lookingAt()) {
            setting(lines.place(), text);
        } else {
            Matcher initiated = INITIATED.matcher(text);
            Place place = lines.place();
            if (initiated.lookingAt()) {
                draft.initiatedFrom(place, place.guid(initiated.group(1)), place.guid(initiated.group(2)));
            }
        }
    }

    void finish() {
        if (firstSetting != null) {
            throw firstSetting.error("the record that starts here names no node; is the file cut short?");
        }
    }

    private void setting(Place place, String text) {
        Matcher setting = SETTING.matcher(text);
        if (!setting.matches()) {
            throw place.error("expected a setting like caguid=0x2c902, not " + Place.quote(text));
        }
        current = null;
        firstSetting = firstSetting == null ? place : firstSetting;
        String value = setting.group(2);
        int vendor = hardware.vendorId();
        int device = hardware.deviceId();
        Guid system = hardware.systemImageGuid();
        switch (setting.group(1).toLowerCase(Locale.ROOT)) {
            case "vendid" -> vendor = place.number(value, "vendid", 0, 0xFF_FFFF);
            case "devid" -> device = place.number(value, "devid", 0, 0xFFFF);
            case "sysimgguid" -> system = place.guid(value);
            default -> {
                nodeGuid = place.guid(value);
                portZeroGuid = setting.group(3) == null ? Guid.ZERO : place.guid(setting.group(3));
            }
        }
        hardware = new Hardware(vendor, device, system);
    }

    private void header(Place place, String text) {
        Matcher header = HEADER.matcher(text);
        if (!header.matches()) {
            throw place.error("expected a node like Switch 36 \"name\", not " + Place.quote(text));
        }
        NodeDraft node = new NodeDraft(place, canonicalName(header.group(3)), type(header.group(1)));
        node.portCount = place.number(header.group(2), "the number of ports", 1, Node.MAX_PORTS);
        node.guid = guidOf(node);
        node.hardware = hardware;
        describe(node, Objects.requireNonNullElse(header.group(4), ""));
        draft.add(node);
        current = node;
        firstSetting = null;
        hardware = Hardware.UNKNOWN;
        nodeGuid = Guid.ZERO;
        portZeroGuid = Guid.ZERO;
    }

    private void describe(NodeDraft node, String comment) {
        Remark remark = Remark.parse(node.place, comment, node.type == NodeType.SWITCH);
        Matcher portZero = PORT_ZERO.matcher(remark.after());
        if (remark.description().isPresent() && portZero.lookingAt() && portZero.group(1) == null) {
            throw node.place.error("expected 'port 0' and its LID and LMC; is the line wrapped?");
        }
        node.description = remark.description().orElse(node.name);
        node.portZero = PortLine.address(node.place, portZeroGuid, remark.after());
        node.enhancedPortZero = remark.after().toLowerCase(Locale.ROOT).contains("enhanced");
    }

    private static NodeType type(String keyword) {
        return switch (keyword.toLowerCase(Locale.ROOT)) {
            case "switch" -> NodeType.SWITCH;
            case "rt" -> NodeType.ROUTER;
            default -> NodeType.ADAPTER;
        };
    }

    private Guid guidOf(NodeDraft node) {
        Guid named = GUID_NAME.matcher(node.name).matches() ? Guid.parse(node.name.substring(2)) : nodeGuid;
        if (!nodeGuid.isZero() && !nodeGuid.equals(named)) {
            throw node.place.error(node + " follows a line that gives it another GUID, " + nodeGuid);
        }
        if (node.type == NodeType.SWITCH) {
            Guid guid = named.isZero() ? new Guid(nextSwitchGuid) : named;
            nextSwitchGuid = guid.value() + 1;
            return guid;
        }
        Guid guid = named.isZero() ? new Guid(nextAdapterGuid) : named;
        nextAdapterGuid = guid.value() + node.portCount + 1;
        return guid;
    }

    private void cable(Lines lines) {
        PortLine line = PortLine.parse(lines.place(), lines.text());
        if (current == null) {
            throw lines.error("this cable has no Switch, Ca, Hca or Rt line above it");
        }
        if (ratesStated && line.cable().rate() == null && !lines.isEnded()) {
            throw lines.error("the file stops in the middle of this line; is it cut short?");
        }
        ratesStated = line.namesRate();
        current.addCable(line.port(), line.cable());
    }
}
