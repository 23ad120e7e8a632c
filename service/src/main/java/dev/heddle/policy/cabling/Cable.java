package dev.heddle.policy.cabling;

import dev.heddle.ib.Rate;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;

/** A cable with the names of its ends, as one topology has it. */
public record Cable(End a, End b, Rate rate) {
    /** @param description untrusted text */
    public record End(PortId port, String description) {
        @Override
        public String toString() {
            return "'" + description + "' port " + port.number();
        }
    }

    static Cable in(Topology topology, Link link) {
        Rate rate = topology.port(link.a())
                .orElseThrow()
                .rate()
                .min(topology.port(link.b()).orElseThrow().rate());
        return new Cable(end(topology, link.a()), end(topology, link.b()), rate);
    }

    private static End end(Topology topology, PortId port) {
        return new End(port, topology.node(port.node()).orElseThrow().description());
    }

    @Override
    public String toString() {
        return a + " to " + b;
    }
}
