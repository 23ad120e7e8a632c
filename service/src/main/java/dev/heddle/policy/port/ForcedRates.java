package dev.heddle.policy.port;

import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.LinkModes;
import dev.heddle.model.topology.Link;

/**
 * The speeds and widths at which links may train, as the masks of PortInfo. 0 leaves a port's mask as it is.
 *
 * @param extendedSpeeds FDR and faster
 */
public record ForcedRates(int speeds, int extendedSpeeds, int widths, Fdr10 fdr10) {
    public static final int ALL_SPEEDS = 15;
    public static final int NO_EXTENDED_SPEEDS = 30;
    public static final int ALL_EXTENDED_SPEEDS = 31;
    public static final int ALL_WIDTHS = 255;

    public static final ForcedRates NONE = new ForcedRates(0, 0, 0, Fdr10.UNCHANGED);

    /** In the order of OpenSM's numbers for them. */
    public enum Fdr10 {
        UNCHANGED,
        ENABLED,
        DISABLED
    }

    /** Whether a link runs as fast as these allow, and no faster for that reason. Ports that someone else has slowed are a fault. */
    public boolean slows(Link link, Fabric fabric) {
        if (equals(NONE)
                || fabric.port(link.a()).isEmpty()
                || fabric.port(link.b()).isEmpty()) {
            return false;
        }
        LinkModes allowed = LinkModes.bestOfBoth(link, fabric, (node, port) -> {
            LinkModes supported = LinkModes.supported(node, port);
            return applyTo(supported, supported, true);
        });
        return allowed.equals(LinkModes.bestOfBoth(link, fabric, LinkModes::active))
                && (fdr10 == Fdr10.DISABLED
                        || !allowed.equals(LinkModes.bestOfBoth(link, fabric, LinkModes::supported)));
    }

    /**
     * What these make of a port's enabled modes. The result may be none at all.
     *
     * @param extended whether extended speeds are forced too
     */
    LinkModes applyTo(LinkModes enabled, LinkModes supported, boolean extended) {
        LinkModes asked = LinkModes.ofCodes(speeds, extendedSpeeds, widths).and(supported);
        int forcedSpeeds = (speeds == 0 ? 0 : LinkModes.BASIC_SPEEDS)
                | (extendedSpeeds == 0 || !extended ? 0 : LinkModes.EXTENDED_SPEEDS);
        return new LinkModes(
                (asked.speeds() & forcedSpeeds) | (enabled.speeds() & ~forcedSpeeds),
                widths == 0 ? enabled.widths() : asked.widths());
    }
}
