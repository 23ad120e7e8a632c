package dev.heddle.manager.mkey;

import dev.heddle.ib.Guid;
import dev.heddle.manager.mkey.HeldKeys.Held;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Which M_Keys the end ports hold.
 *
 * @param current how many hold their rightful key
 * @param pending the others, by state and port
 * @param complete false before the fabric and the record of what is missing have been read
 */
public record KeyCensus(int current, List<Pending> pending, boolean complete) {
    /** The names are part of the API. */
    public enum State {
        /** It holds a previous key, or the one from {@code guid2mkey-file}. */
        OLD,
        /** It holds none of the keys that are configured, or its link is up and it does not answer. */
        UNKNOWN,
        /** It is missing, and was not seen with its rightful key before it went. */
        ABSENT,
        /** It holds no key, and should. */
        OPEN
    }

    /** @param port for one that does not answer, the port that leads to it */
    public record Pending(PortId port, State state) {}

    /** @param missing the end ports that have been in the fabric, of which those count that are not now */
    public static KeyCensus of(HeldKeys keys, Fabric fabric, Collection<PortId> missing, boolean knowsMissing) {
        ManagementKey settings = keys.settings();
        List<Pending> pending = new ArrayList<>();
        int current = 0;
        for (FabricNode node : fabric.nodes().values()) {
            for (FabricPort port : node.endPorts()) {
                Held held = settings.isOff() ? null : keys.all().get(port.guid());
                if (settings.isOff()
                        || (held != null && held.holds(settings.current().keyOf(port.guid())))) {
                    current++;
                } else {
                    pending.add(new Pending(
                            node.idOf(port), held == null ? State.UNKNOWN : stateOf(held, port.guid(), settings)));
                }
            }
        }
        if (settings.hasOldKeys()) {
            fabric.deadEnds().values().stream()
                    .filter(problem -> problem.kind() == Problem.Kind.SILENT_NEIGHBOUR)
                    .forEach(problem -> pending.add(new Pending(problem.port(), State.UNKNOWN)));
            absent(keys, fabric, missing).forEach(port -> pending.add(new Pending(port, State.ABSENT)));
        }
        pending.sort(Comparator.comparing(Pending::state).thenComparing(Pending::port));
        return new KeyCensus(
                current, List.copyOf(pending), knowsMissing && !fabric.nodes().isEmpty());
    }

    private static State stateOf(Held held, Guid port, ManagementKey settings) {
        if (held.holds(0)) {
            return State.OPEN;
        }
        return settings.keysOf(port).stream().anyMatch(held::holds) ? State.OLD : State.UNKNOWN;
    }

    private static List<PortId> absent(HeldKeys keys, Fabric fabric, Collection<PortId> missing) {
        Set<PortId> moved = new HashSet<>();
        keys.all().forEach((guid, held) -> {
            if (fabric.port(held.agent()).isEmpty()
                    && held.holds(keys.settings().current().keyOf(guid))) {
                moved.add(held.agent());
            }
        });
        return missing.stream()
                .filter(end -> fabric.port(end).isEmpty() && !moved.contains(end))
                .distinct()
                .toList();
    }

    public int count(State state) {
        return (int) pending.stream().filter(port -> port.state() == state).count();
    }

    /** Whether no port needs a previous key or {@code guid2mkey-file}. */
    public boolean needsNoOldKey() {
        return complete && pending.stream().allMatch(port -> port.state() == State.OPEN);
    }
}
