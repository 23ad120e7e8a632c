package dev.heddle.manager.history;

import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import java.util.ArrayList;
import java.util.List;

/** How the nodes and links of a fabric differ from those that were known. */
record CablingChange(List<Link> down, List<Node> gone, List<Node> appeared, List<Link> up, List<Retraining> retrained) {
    /** @param intended whether its ports allow no better rate */
    record Retraining(Link link, LinkMode before, LinkMode now, boolean intended) {}

    static CablingChange none() {
        return new CablingChange(
                new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }
}
