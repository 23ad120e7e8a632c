package dev.heddle.ib.umad;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.PhysicalState;
import dev.heddle.ib.port.PortException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The devices that serve a port's two queue pairs. They differ only on split devices, such as those for XDR. */
record PortChoice(DevicePort smi, DevicePort gsi) {
    /** Takes the first usable port that is wanted, or says why there is none. A null wish leaves the choice open. */
    static PortChoice among(List<DevicePort> all, @Nullable String device, @Nullable Integer number) {
        if (all.isEmpty()) {
            throw new PortException(
                    "No InfiniBand device found: load the adapter's driver and ib_umad (modprobe ib_umad); a container also needs /dev/infiniband");
        }
        List<DevicePort> wanted = all.stream()
                .filter(port -> device == null || port.device().equals(device))
                .filter(port -> number == null || port.number() == number)
                .toList();
        if (wanted.isEmpty()) {
            throw new PortException("There is no port " + device + (number == null ? "" : ":" + number)
                    + " on this host: choose one of " + names(all));
        }
        List<DevicePort> infiniBand =
                wanted.stream().filter(DevicePort::isInfiniBand).toList();
        if (infiniBand.isEmpty()) {
            throw new PortException(
                    "The link layer of " + names(wanted)
                            + " is Ethernet, which has no subnet manager: choose an InfiniBand port, or change the adapter's link type");
        }
        List<PortChoice> capable = infiniBand.stream()
                .flatMap(port -> pair(port, all).stream())
                .distinct()
                .toList();
        if (capable.isEmpty()) {
            throw new PortException("Subnet management is disabled on " + names(infiniBand)
                    + ", as it is on virtual functions: choose the physical function's port");
        }
        return capable.stream().filter(choice -> choice.smi.isUp()).findFirst().orElseThrow(() -> down(capable));
    }

    static PortChoice withGuid(List<DevicePort> all, Guid guid) {
        List<DevicePort> wanted =
                all.stream().filter(port -> port.guid().equals(guid)).toList();
        if (wanted.isEmpty() && !all.isEmpty()) {
            throw new PortException("There is no port " + guid + " on this host: choose one of " + names(all));
        }
        return among(wanted, null, null);
    }

    boolean isSplit() {
        return !smi.equals(gsi);
    }

    /** The halves of a split device show one port GUID. */
    private static Optional<PortChoice> pair(DevicePort port, List<DevicePort> all) {
        Optional<DevicePort> otherHalf = all.stream()
                .filter(other -> other.isInfiniBand()
                        && other.guid().equals(port.guid())
                        && other.refusesSmps() != port.refusesSmps())
                .findFirst();
        return port.refusesSmps()
                ? otherHalf.map(smi -> new PortChoice(smi, port))
                : Optional.of(new PortChoice(port, otherHalf.orElse(port)));
    }

    private static PortException down(List<PortChoice> choices) {
        List<DevicePort> ports = choices.stream().map(PortChoice::smi).toList();
        boolean disabled = ports.stream().allMatch(port -> port.physicalState() == PhysicalState.DISABLED.code());
        return new PortException(
                disabled
                        ? "The link of " + names(ports) + " is disabled: enable it with ibportstate"
                        : "The link of " + names(ports) + " is down: check the cable and the port at its other end");
    }

    private static String names(List<DevicePort> ports) {
        return ports.stream().map(DevicePort::toString).collect(Collectors.joining(", "));
    }
}
