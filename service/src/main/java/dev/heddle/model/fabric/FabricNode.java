package dev.heddle.model.fabric;

import dev.heddle.ib.Guid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.Rate;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A node as it last answered.
 *
 * @param info as seen through one of its ports
 * @param ports by ascending number: all ports of a switch from 0, and the ports of other nodes that can be reached
 * @param forwarding present on switches alone
 */
public record FabricNode(
        Guid guid,
        NodeInfo info,
        String description,
        List<FabricPort> ports,
        @Nullable FabricSwitch forwarding) {
    public FabricNode(NodeInfo info, String description, List<FabricPort> ports, @Nullable FabricSwitch forwarding) {
        this(info.nodeGuid(), info, description, ports, forwarding);
    }

    public boolean isSwitch() {
        return forwarding != null;
    }

    /** Whether this is a switch with routes and an Active link. */
    public boolean carriesTraffic() {
        return isSwitch()
                && asSwitch().linearTop() > 0
                && ports.stream().anyMatch(port -> port.peer() != null && port.isActive());
    }

    public FabricSwitch asSwitch() {
        return Objects.requireNonNull(forwarding, "not a switch");
    }

    /** Whether packets that leave by a port pass an SL2VL table. Switches have one whether they say so or not. */
    public boolean mapsSls(FabricPort port) {
        return isSwitch() ? port.info().vlCap() > 1 : port.info().has(Capability.SL_MAPPING);
    }

    public PortId idOf(FabricPort port) {
        return new PortId(guid(), port.number());
    }

    public Optional<FabricPort> port(int number) {
        return Optional.ofNullable(portOrNull(number));
    }

    @Nullable
    FabricPort portOrNull(int number) {
        int index = position(number);
        FabricPort port = index < ports.size() ? ports.get(index) : null;
        return port != null && port.number() == number ? port : null;
    }

    /** Port 0 of a switch, every port of any other node. */
    public List<FabricPort> endPorts() {
        return isSwitch() && !ports.isEmpty() ? List.of(ports.get(0)) : ports;
    }

    public boolean isEndPort(FabricPort port) {
        return port.number() == 0 || !isSwitch();
    }

    /** The PortInfo whose capability masks hold for a port: on a switch, that of port 0. */
    public PortInfo capabilities(FabricPort port) {
        return isSwitch() ? ports.get(0).info() : port.info();
    }

    public LinkSpeed speed(FabricPort port) {
        LinkSpeed shown = port.info().speed(capabilities(port));
        return shown == LinkSpeed.QDR && port.fdr10() ? LinkSpeed.FDR10 : shown;
    }

    public Rate rate(FabricPort port) {
        return Rate.of(port.info().width(), speed(port));
    }

    /** The slots of a port's P_Key table; 0 on a switch port that cannot enforce partitions. */
    public int pKeyCapacity(FabricPort port) {
        return isEndPort(port)
                ? info.get(NodeInfo.PARTITION_CAP)
                : asSwitch().info().get(SwitchInfo.PARTITION_ENFORCEMENT_CAP);
    }

    /** Whether the two differ at most in a switch's forwarding state, whose capacities change only with a new reading. */
    public boolean isReadLike(FabricNode other) {
        return ports.equals(other.ports) && Objects.equals(info, other.info) && description.equals(other.description);
    }

    public FabricNode withForwarding(FabricSwitch tables) {
        return new FabricNode(guid, info, description, ports, tables);
    }

    public FabricNode withPorts(List<FabricPort> newPorts) {
        return new FabricNode(guid, info, description, List.copyOf(newPorts), forwarding);
    }

    /** Adds the port, or replaces the one with its number. */
    public FabricNode withPort(FabricPort port) {
        List<FabricPort> changed = new ArrayList<>(ports);
        if (portOrNull(port.number()) != null) {
            changed.set(position(port.number()), port);
        } else {
            changed.add(position(port.number()), port);
        }
        return withPorts(changed);
    }

    /** Where a port with this number is or would go. */
    private int position(int number) {
        if (number < ports.size() && ports.get(number).number() == number) {
            return number;
        }
        int index = 0;
        while (index < ports.size() && ports.get(index).number() < number) {
            index++;
        }
        return index;
    }

    @Override
    public String toString() {
        return guid().toString();
    }
}
