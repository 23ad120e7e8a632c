package dev.heddle.model.topology;

import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A switch, adapter or router.
 *
 * @param description set by whoever owns the node, so never to be trusted
 * @param portCount its physical ports, cabled or not
 * @param ports the ports that are known, by ascending number: the cabled ones, and always a switch's port 0
 * @param switchTraits present on switches alone
 */
public record Node(
        Guid guid,
        NodeType type,
        String description,
        Hardware hardware,
        int portCount,
        List<Port> ports,
        @Nullable SwitchTraits switchTraits) {
    public static final int MAX_PORTS = 254;

    public Node {
        Port[] sorted = ports.toArray(new Port[0]);
        Arrays.sort(sorted, Comparator.comparingInt(Port::number));
        ports = List.of(sorted);
        boolean isSwitch = type == NodeType.SWITCH;
        if (isSwitch != (switchTraits != null)
                || (isSwitch && (ports.isEmpty() || ports.get(0).number() != 0))) {
            throw new IllegalArgumentException("node " + guid + ": switches, and only they, have traits and a port 0");
        }
        int previous = isSwitch ? -1 : 0;
        for (Port port : ports) {
            if (port.number() <= previous || port.number() > Math.min(portCount, MAX_PORTS)) {
                throw new IllegalArgumentException("node " + guid + " cannot have a port " + port.number());
            }
            previous = port.number();
        }
    }

    public boolean isSwitch() {
        return type == NodeType.SWITCH;
    }

    public Optional<Port> port(int number) {
        int low = 0;
        int high = ports.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            Port port = ports.get(middle);
            if (port.number() == number) {
                return Optional.of(port);
            } else if (port.number() < number) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return Optional.empty();
    }

    /** Its cables, by port. The list is made on each call. */
    public List<Link> links() {
        return ports.stream()
                .filter(port -> port.peer() != null)
                .map(port -> new Link(new PortId(guid, port.number()), Objects.requireNonNull(port.peer())))
                .toList();
    }

    /** The ports that take a LID: port 0 of a switch, every port of any other node. */
    public List<Port> endPorts() {
        return isSwitch() ? List.of(ports.get(0)) : ports;
    }

    /** The description's first word, which on Linux adapters is the host's name. */
    public String hostName() {
        return description.strip().split("\\s", 2)[0];
    }

    /** The host's name without its domain, as Slurm has it. */
    public String shortHostName() {
        return hostName().split("\\.", 2)[0];
    }

    /** What follows the host's name, such as {@code mlx5_0} or {@code HCA-1}. */
    public String adapterName() {
        return description.strip().substring(hostName().length()).strip();
    }

    /** Whether the description is still the firmware's, whose first word is a model and no host. */
    public boolean hasFactoryDescription() {
        return description.contains("Mellanox Technologies");
    }

    /** What people call it: a host's name, or the {@code leaf01} in a managed switch's {@code MF0;leaf01:MQM8700/U1}. */
    public String shortName() {
        return isSwitch() ? description.strip().replaceFirst("^MF0;([^:]*):[^/]*/U1$", "$1") : hostName();
    }

    /** Whether this is the SHARP engine inside a switch, which shows as an adapter but is no host. */
    public boolean isAggregationNode() {
        return !isSwitch() && description.contains("Aggregation Node");
    }

    public boolean isHost() {
        return !isSwitch() && !isAggregationNode();
    }

    public boolean isHostAdapter() {
        return type == NodeType.ADAPTER && !isAggregationNode();
    }

    public Node withDescription(String text) {
        return new Node(guid, type, text, hardware, portCount, ports, switchTraits);
    }

    public Node withPorts(List<Port> newPorts) {
        return new Node(guid, type, description, hardware, portCount, newPorts, switchTraits);
    }
}
