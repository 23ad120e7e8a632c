package dev.heddle.format;

import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;

/**
 * A topology and the place from which it is seen.
 *
 * @param origin the end port where a manager attaches: an adapter's port, or port 0 of a switch
 */
public record RootedTopology(Topology topology, PortId origin) {}
