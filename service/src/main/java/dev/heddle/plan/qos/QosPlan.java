package dev.heddle.plan.qos;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.VlArbitrationBlock;
import dev.heddle.ib.mad.VlArbitrationBlock.Entry;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.PortQos;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.qos.QosPolicy;
import dev.heddle.policy.qos.QosTables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** The QoS tables that ports should hold, given the operator's policy and the VLs of the routing. */
public record QosPlan(QosPolicy policy, VlAssignment vls, SwitchGraph graph) {
    /** Leaves every port's tables as they are. Routes that are sound on one VL stay so under any mapping. */
    public static final QosPlan NONE = new QosPlan(QosPolicy.NONE, VlAssignment.SINGLE, SwitchGraph.of(Topology.EMPTY));

    public boolean writesTables() {
        return !vls.isSingle() || !policy.tables().isEmpty();
    }

    /** The SL of paths between two switches; 0 if either is none. */
    public int serviceLevel(Guid fromSwitch, Guid toSwitch) {
        int from = graph.indexOf(fromSwitch);
        int to = graph.indexOf(toSwitch);
        return from == SwitchGraph.NONE || to == SwitchGraph.NONE ? 0 : vls.serviceLevel(from, to);
    }

    public OptionalInt highLimit(FabricNode node) {
        QosTables asked = policy.tables().get(node.info().nodeType());
        return asked == null ? OptionalInt.empty() : OptionalInt.of(asked.highLimit());
    }

    /** Empty for a port that has no link, or whose tables are to be left alone. */
    public Optional<PortQos> tablesFor(FabricNode node, FabricPort port) {
        QosTables asked = policy.tables().get(node.info().nodeType());
        if (port.peer() == null || (asked == null && vls.isSingle())) {
            return Optional.empty();
        }
        QosTables tables = asked == null ? QosTables.even(vls.count()) : asked;
        return Optional.of(new PortQos(slToVl(node, port, tables), arbitration(port.info(), withEveryVl(tables))));
    }

    private List<SlToVlTable> slToVl(FabricNode node, FabricPort port, QosTables tables) {
        int running = port.info().operationalVls();
        QosTables fixed = vls.isSingle() ? tables : QosTables.even(vls.count());
        if (!node.isSwitch()) {
            return port.info().has(Capability.SL_MAPPING) ? List.of(fold(fixed.slToVl()::get, running)) : List.of();
        }
        if (port.info().vlCap() == 1) {
            return List.of();
        }
        int inputs = node.info().numPorts() + 1;
        if (vls.isSingle()) {
            return Collections.nCopies(inputs, fold(fixed.slToVl()::get, running));
        }
        int sw = graph.indexOf(node.guid());
        List<SlToVlTable> byInput = new ArrayList<>();
        for (int each = 0; each < inputs; each++) {
            int in = each;
            SlToVlTable table = fold(sl -> vls.map().vl(sw, in, port.number(), sl), running);
            byInput.add(in > 0 && table.equals(byInput.get(in - 1)) ? byInput.get(in - 1) : table);
        }
        return List.copyOf(byInput);
    }

    /** VLs that a link does not run wrap round. The verifier has shown that no route between switches needs them. */
    private static SlToVlTable fold(IntUnaryOperator vlOfLevel, int running) {
        return SlToVlTable.of(sl -> {
            int vl = vlOfLevel.applyAsInt(sl);
            return vl == SlToVlTable.DROP ? vl : vl % running;
        });
    }

    /** A VL of the routing that had no turn would starve, so the policy's arbitration gives way to equal shares. */
    private QosTables withEveryVl(QosTables tables) {
        long served = Stream.concat(tables.high().stream(), tables.low().stream())
                .filter(turn -> turn.weight() > 0 && turn.vl() < vls.count())
                .map(Entry::vl)
                .distinct()
                .count();
        return vls.isSingle() || served == vls.count() ? tables : QosTables.even(vls.count());
    }

    private static Map<Integer, VlArbitrationBlock> arbitration(PortInfo port, QosTables tables) {
        Map<Integer, VlArbitrationBlock> blocks = new TreeMap<>();
        if (port.vlCap() > 1) {
            int running = port.operationalVls();
            addBlocks(
                    blocks,
                    VlArbitrationBlock.FIRST_LOW_BLOCK,
                    tables.low(),
                    port.get(PortInfo.VL_ARBITRATION_LOW_CAP),
                    running);
            addBlocks(
                    blocks,
                    VlArbitrationBlock.FIRST_HIGH_BLOCK,
                    tables.high(),
                    port.get(PortInfo.VL_ARBITRATION_HIGH_CAP),
                    running);
        }
        return Collections.unmodifiableMap(blocks);
    }

    private static void addBlocks(
            Map<Integer, VlArbitrationBlock> blocks, int firstBlock, List<Entry> turns, int capacity, int running) {
        for (int block = 0; block < 2 && block * VlArbitrationBlock.ENTRIES < capacity; block++) {
            blocks.put(
                    firstBlock + block,
                    VlArbitrationBlock.of(turns.stream()
                            .limit(capacity)
                            .skip((long) block * VlArbitrationBlock.ENTRIES)
                            .limit(VlArbitrationBlock.ENTRIES)
                            .map(turn -> new Entry(turn.vl() % running, turn.weight()))
                            .toList()));
        }
    }
}
