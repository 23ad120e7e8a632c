package dev.heddle.manager.whatif;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.util.change.RefusedException;

/** What twins take up. They share one allowance, since it is their sum that must fit beside the live subnets. */
public record TwinSize(int twins, int switches, int adapters, int ports) {
    public static final TwinSize ALLOWED = new TwinSize(8, 2_500, 16_000, 150_000);

    public static TwinSize of(Topology topology) {
        int switches = topology.switches().size();
        return new TwinSize(
                1,
                switches,
                topology.nodes().size() - switches,
                topology.nodes().stream().mapToInt(Node::portCount).sum());
    }

    /** As much as is known before the fabric is built. */
    public static TwinSize atLeast(FabricSpec spec) {
        return new TwinSize(1, spec.switchCount(), spec.adapterCount(), 0);
    }

    public TwinSize plus(TwinSize other) {
        return new TwinSize(
                twins + other.twins, switches + other.switches, adapters + other.adapters, ports + other.ports);
    }

    /** @throws RefusedException if this is more than is allowed */
    public void requireAllowed() {
        require(twins, ALLOWED.twins, "twins");
        require(switches, ALLOWED.switches, "switches in twins");
        require(adapters, ALLOWED.adapters, "adapters in twins");
        require(ports, ALLOWED.ports, "ports in twins");
    }

    private static void require(int wanted, int allowed, String what) {
        if (wanted > allowed) {
            throw new RefusedException(
                    RefusedException.Reason.EXHAUSTED,
                    "that would make " + wanted + " " + what + ", and the limit is " + allowed);
        }
    }
}
