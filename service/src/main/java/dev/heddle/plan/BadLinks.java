package dev.heddle.plan;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Link;
import java.util.List;

/**
 * The links between switches that count too many errors, and how many of them routing may avoid.
 *
 * @param worstFirst may include links that are not in the fabric
 * @param maxUplinkShare of the uplinks that a switch has in use
 * @param maxFabricShare of all links between switches that are in use
 */
public record BadLinks(List<Link> worstFirst, double maxUplinkShare, double maxFabricShare) {
    public static final BadLinks NONE = new BadLinks(List.of(), 0, 0);

    /** Why a bad link stays in use. */
    public sealed interface Reprieve {
        record OnlyWay() implements Reprieve {}

        record UplinkCap(Guid sw, int allowed, int uplinks) implements Reprieve {}

        record FabricCap(int allowed, int links) implements Reprieve {}
    }
}
