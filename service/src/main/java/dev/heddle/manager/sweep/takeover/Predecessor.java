package dev.heddle.manager.sweep.takeover;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricPort;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The manager that was master before this one, as the ports remember it.
 *
 * @param lid the master's LID in most switches, or else in most end ports; not assigned on a fabric that no manager has set up
 * @param holder the port that has that LID now; zero if none has
 */
public record Predecessor(Lid lid, Guid holder) {

    public static Predecessor of(Fabric fabric) {
        List<FabricPort> ports = fabric.nodes().values().stream()
                .flatMap(node -> node.endPorts().stream())
                .toList();
        Lid own = Optional.ofNullable(fabric.local())
                .flatMap(fabric::port)
                .map(port -> port.info().lid())
                .orElse(Lid.UNASSIGNED);
        // A new master points hosts at itself at once, and switches only when it writes their tables.
        Lid lid = commonestMaster(ports.stream().filter(port -> port.number() == 0))
                .filter(ofSwitches -> !ofSwitches.equals(own))
                .or(() -> commonestMaster(ports.stream()))
                .orElse(Lid.UNASSIGNED);
        Guid holder = ports.stream()
                .filter(port -> port.isManaged() && port.info().lid().equals(lid))
                .map(FabricPort::guid)
                .findFirst()
                .orElse(Guid.ZERO);
        return new Predecessor(lid, holder);
    }

    private static Optional<Lid> commonestMaster(Stream<FabricPort> ports) {
        return ports
                .filter(FabricPort::isManaged)
                .collect(Collectors.groupingBy(port -> port.info().masterSmLid(), TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    /**
     * Its port GUID, which is zero if that is not known; nothing if there was no predecessor.
     *
     * @param storedOwner who was last given a LID, for a port that has restarted or is gone
     */
    public Optional<Guid> port(Function<Lid, Optional<Guid>> storedOwner) {
        if (!lid.isUnicast()) {
            return Optional.empty();
        }
        return Optional.of(holder.isZero() ? storedOwner.apply(lid).orElse(Guid.ZERO) : holder);
    }
}
