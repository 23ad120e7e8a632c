package dev.heddle.plan.multicast;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.MulticastTree;
import java.util.List;

/**
 * The plan for one MLID.
 *
 * @param forwarding its SL is the one asked for, unless the routing uses several VLs
 * @param components one for each connected component of the fabric that has members; usually one
 * @param unserved the members that are absent or uncabled, or behind switches that cannot forward this MLID
 */
public record GroupTree(MulticastTree forwarding, List<RootedTree> components, List<Guid> unserved) {
    public GroupTree {
        components = List.copyOf(components);
        unserved = List.copyOf(unserved);
    }
}
