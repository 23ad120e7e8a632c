package dev.heddle.manager.sweep.takeover;

import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.VlArbitrationBlock;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.PortQos;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.qos.QosPlan;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what an earlier manager set. An adapter keeps that while its link is down, as when its switch restarts. */
public final class ForeignSettings {
    private static final int ENOUGH_EXAMPLES = 16;

    private ForeignSettings() {}

    /** The subnet prefix that most adapter ports were given. */
    public static OptionalLong prefixInUse(Mirror mirror) {
        return commonest(managedAdapterPorts(mirror)
                        .map(info -> info.get(PortInfo.GID_PREFIX))
                        .filter(prefix -> prefix != 0))
                .map(OptionalLong::of)
                .orElse(OptionalLong.empty());
    }

    /** The LMC that most adapter ports were given. */
    public static OptionalInt lmcInUse(Mirror mirror) {
        return commonest(managedAdapterPorts(mirror).map(PortInfo::lmc))
                .map(OptionalInt::of)
                .orElse(OptionalInt.empty());
    }

    private static Stream<PortInfo> managedAdapterPorts(Mirror mirror) {
        return mirror.nodes().stream()
                .filter(node -> !node.isSwitch())
                .flatMap(node -> node.ports().stream())
                .filter(FabricPort::isManaged)
                .map(FabricPort::info);
    }

    private static <T extends Comparable<T>> Optional<T> commonest(Stream<T> values) {
        return values
                .collect(Collectors.groupingBy(value -> value, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    /** Some of the ports in use whose QoS tables the plan would change. One input of each switch port is compared. */
    public static List<PortId> portsWithOtherQos(SmpSession session, Mirror mirror, QosPlan plan) {
        Set<PortId> differing = new LinkedHashSet<>();
        session.forEach(mirror.nodes(), node -> {
            for (FabricPort port : node.ports()) {
                boolean inUse = port.isActive() || (!node.isSwitch() && port.isManaged());
                if (inUse && differing.size() < ENOUGH_EXAMPLES) {
                    plan.tablesFor(node, port, mirror::port)
                            .ifPresent(wanted ->
                                    compare(session, node, port, wanted, () -> differing.add(node.idOf(port))));
                }
            }
        });
        return differing.stream().limit(ENOUGH_EXAMPLES).toList();
    }

    private static void compare(
            SmpSession session, FabricNode node, FabricPort port, PortQos wanted, Runnable differs) {
        PortId id = node.idOf(port);
        int out = node.isSwitch() ? port.number() : 0;
        if (!wanted.slToVl().isEmpty()) {
            int in = node.isSwitch() ? port.number() % node.info().numPorts() + 1 : 0;
            session.get(id, SlToVlTable.TYPE, SlToVlTable.modifier(in, out), table -> {
                if (!table.equals(wanted.slToVl().get(in))) {
                    differs.run();
                }
            });
        }
        wanted.arbitration()
                .forEach((block, turns) ->
                        session.get(id, VlArbitrationBlock.TYPE, VlArbitrationBlock.modifier(out, block), table -> {
                            if (!table.equals(turns)) {
                                differs.run();
                            }
                        }));
    }
}
