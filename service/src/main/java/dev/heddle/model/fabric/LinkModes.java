package dev.heddle.model.fabric;

import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import java.util.List;
import java.util.function.BiFunction;

/** Sets of speeds and of widths. In both masks a higher bit is faster, which is not so in PortInfo. */
public record LinkModes(int speeds, int widths) {
    /** SDR, DDR and QDR, of which FDR10 is a kind. */
    public static final int BASIC_SPEEDS = 0x007;

    /** FDR to NDR. */
    public static final int EXTENDED_SPEEDS = 0x0F0;

    private static final int EXTENDED_SHIFT = 4;
    private static final int XDR = 0x100;
    private static final int NO_EXTENDED_SPEEDS = 30;
    private static final List<LinkWidth> WIDTHS = List.of(LinkWidth.values());

    /** From the values of PortInfo's fields. */
    public static LinkModes ofCodes(int speeds, int extendedSpeeds, int widths) {
        int ascending = 0;
        for (int i = 0; i < WIDTHS.size(); i++) {
            ascending |= (widths & WIDTHS.get(i).code()) == 0 ? 0 : 1 << i;
        }
        int extended = extendedSpeeds == NO_EXTENDED_SPEEDS ? 0 : extendedSpeeds << EXTENDED_SHIFT & EXTENDED_SPEEDS;
        return new LinkModes((speeds & BASIC_SPEEDS) | extended, ascending);
    }

    public static LinkModes supported(FabricNode node, FabricPort port) {
        return read(
                node,
                port,
                PortInfo.LINK_SPEED_SUPPORTED,
                PortInfo.LINK_SPEED_EXT_SUPPORTED,
                PortInfo.LINK_SPEED_EXT_2_SUPPORTED,
                PortInfo.LINK_WIDTH_SUPPORTED);
    }

    public static LinkModes enabled(FabricNode node, FabricPort port) {
        return read(
                        node,
                        port,
                        PortInfo.LINK_SPEED_ENABLED,
                        PortInfo.LINK_SPEED_EXT_ENABLED,
                        PortInfo.LINK_SPEED_EXT_2_ENABLED,
                        PortInfo.LINK_WIDTH_ENABLED)
                .and(supported(node, port));
    }

    /** One speed and one width. */
    public static LinkModes active(FabricNode node, FabricPort port) {
        return read(
                        node,
                        port,
                        PortInfo.LINK_SPEED_ACTIVE,
                        PortInfo.LINK_SPEED_EXT_ACTIVE,
                        PortInfo.LINK_SPEED_EXT_2_ACTIVE,
                        PortInfo.LINK_WIDTH_ACTIVE)
                .best();
    }

    /** The best that both ends of a link have. FDR10 and QDR count alike. */
    public static LinkModes bestOfBoth(Link link, Fabric fabric, BiFunction<FabricNode, FabricPort, LinkModes> kind) {
        return at(link.a(), fabric, kind).and(at(link.b(), fabric, kind)).best();
    }

    private static LinkModes at(PortId id, Fabric fabric, BiFunction<FabricNode, FabricPort, LinkModes> kind) {
        return kind.apply(fabric.node(id.node()).orElseThrow(), fabric.port(id).orElseThrow());
    }

    private static LinkModes read(
            FabricNode node,
            FabricPort port,
            Field<PortInfo> basic,
            Field<PortInfo> extended,
            Field<PortInfo> extended2,
            Field<PortInfo> width) {
        PortInfo info = port.info();
        PortInfo capabilities = node.capabilities(port);
        LinkModes modes = ofCodes(
                info.get(basic),
                capabilities.has(Capability.EXTENDED_SPEEDS) ? info.get(extended) : 0,
                info.get(width));
        boolean xdr = capabilities.has(Capability.EXTENDED_SPEEDS_2) && (info.get(extended2) & 1) != 0;
        return xdr ? new LinkModes(modes.speeds | XDR, modes.widths) : modes;
    }

    public LinkModes and(LinkModes other) {
        return new LinkModes(speeds & other.speeds, widths & other.widths);
    }

    public LinkModes or(LinkModes other) {
        return new LinkModes(speeds | other.speeds, widths | other.widths);
    }

    public LinkModes best() {
        return new LinkModes(Integer.highestOneBit(speeds), Integer.highestOneBit(widths));
    }

    /** Whether a link could train at these. */
    public boolean isUsable() {
        return speeds != 0 && widths != 0;
    }

    /** Makes a Set enable these, in the fields in which they differ from those that the port has enabled. */
    public PortInfo enabledBy(PortInfo set, LinkModes present) {
        Editor<PortInfo> info = set.edit();
        if (((speeds ^ present.speeds) & BASIC_SPEEDS) != 0) {
            info.set(PortInfo.LINK_SPEED_ENABLED, speeds & BASIC_SPEEDS);
        }
        if (((speeds ^ present.speeds) & EXTENDED_SPEEDS) != 0) {
            int extended = (speeds & EXTENDED_SPEEDS) >> EXTENDED_SHIFT;
            info.set(PortInfo.LINK_SPEED_EXT_ENABLED, extended == 0 ? NO_EXTENDED_SPEEDS : extended);
        }
        if (widths != present.widths) {
            int codes = 0;
            for (int i = 0; i < WIDTHS.size(); i++) {
                codes |= (widths >> i & 1) == 0 ? 0 : WIDTHS.get(i).code();
            }
            info.set(PortInfo.LINK_WIDTH_ENABLED, codes);
        }
        return info.build();
    }
}
