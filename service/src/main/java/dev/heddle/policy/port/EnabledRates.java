package dev.heddle.policy.port;

import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.LinkModes;
import dev.heddle.model.topology.PortId;
import java.util.function.ToIntFunction;

/**
 * The speeds and widths that a port is to have enabled: the forced ones, as far as its link is sure to train again.
 *
 * @param next what to write now. It is more than {@code wanted} while that would leave nothing in common with the far end.
 * @param withheld whether {@code wanted} differs from what is forced, for the link's sake
 */
public record EnabledRates(LinkModes present, LinkModes wanted, LinkModes next, boolean withheld) {

    /** For a port of the fabric other than a switch's port 0. */
    public static EnabledRates of(PortId id, Fabric fabric, ForcedRates forced) {
        FabricNode node = fabric.node(id.node()).orElseThrow();
        FabricPort port = fabric.port(id).orElseThrow();
        LinkModes present = LinkModes.enabled(node, port);
        LinkModes supported = LinkModes.supported(node, port);
        PortId peer = port.peer();
        if (peer == null) {
            // The far end is not known, so nothing is taken away. What is added may bring a link back.
            LinkModes wider = present.or(forced.applyTo(present, supported, true));
            return new EnabledRates(present, wider, wider, false);
        }
        FabricNode farNode = fabric.node(peer.node()).orElseThrow();
        FabricPort farPort = fabric.port(peer).orElseThrow();
        LinkModes farPresent = LinkModes.enabled(farNode, farPort);
        LinkModes farSupported = LinkModes.supported(farNode, farPort);
        boolean extended = (supported.and(farSupported).speeds() & LinkModes.EXTENDED_SPEEDS) != 0;
        Ends ends = new Ends(
                present,
                forced.applyTo(present, supported, extended),
                forced.applyTo(farPresent, farSupported, extended),
                LinkModes.active(node, port).and(supported),
                id.equals(fabric.local()) || peer.equals(fabric.local()));
        boolean hasBasicSpeed = (ends.asked.speeds() & LinkModes.BASIC_SPEEDS) != 0
                && (ends.farAsked.speeds() & LinkModes.BASIC_SPEEDS) != 0;
        LinkModes wanted = new LinkModes(
                hasBasicSpeed ? ends.safe(LinkModes::speeds) : present.speeds(), ends.safe(LinkModes::widths));
        return new EnabledRates(
                present,
                wanted,
                wanted.and(farPresent).isUsable() ? wanted : wanted.or(present),
                !wanted.equals(ends.asked));
    }

    private record Ends(LinkModes present, LinkModes asked, LinkModes farAsked, LinkModes active, boolean isManagers) {
        /**
         * A cable has shown only that it carries the running mode. So that mode stays enabled where all the forced ones
         * are faster, and on the manager's own link, over which no mistake could be undone.
         */
        int safe(ToIntFunction<LinkModes> mask) {
            int common = mask.applyAsInt(asked.and(farAsked));
            if (common == 0 || mask.applyAsInt(asked) == mask.applyAsInt(present)) {
                return mask.applyAsInt(present);
            }
            int running = mask.applyAsInt(active);
            boolean risky = isManagers || Integer.lowestOneBit(common) > running;
            return mask.applyAsInt(asked) | (risky ? running : 0);
        }
    }
}
