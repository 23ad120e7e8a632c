package dev.heddle.plan.qos;

import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.VlArbitrationBlock;
import dev.heddle.ib.mad.VlArbitrationBlock.Entry;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.PortQos;
import dev.heddle.model.forwarding.PortVls;
import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.qos.QosTables;
import dev.heddle.policy.qos.QosTablesByType;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The QoS tables that ports should hold, given the operator's policy and the VLs of the routing.
 *
 * @param qosBit the routing's {@link SlToVlMap#qosBit} if hosts are told SLs that have it, and otherwise 0
 * @param vlLimit the most data VLs that a link is given when it comes up
 */
public record QosPlan(QosTablesByType policy, VlAssignment vls, SwitchGraph graph, int qosBit, int vlLimit) {
    /** Leaves every port's tables as they are. Routes that are sound on one VL stay so under any mapping. */
    public static final QosPlan NONE =
            new QosPlan(QosTablesByType.NONE, VlAssignment.SINGLE, SwitchGraph.of(Topology.EMPTY));

    private static final PortVls UNMAPPED = new PortVls(1, List.of());

    public QosPlan(QosTablesByType policy, VlAssignment vls, SwitchGraph graph) {
        this(policy, vls, graph, 0);
    }

    public QosPlan(QosTablesByType policy, VlAssignment vls, SwitchGraph graph, int qosBit) {
        this(policy, vls, graph, qosBit, PortInfo.MAX_DATA_VLS);
    }

    public QosPlan withVlLimit(int limit) {
        return new QosPlan(policy, vls, graph, qosBit, limit);
    }

    /** The data VLs of a link once it is up. An end that is past Init keeps its own, whatever the limit. */
    public int runningVls(FabricPort port, FabricPort peer) {
        int offered = Math.min(vlsOffered(port), vlsOffered(peer));
        return port.state() == PortState.INIT && peer.state() == PortState.INIT ? Math.min(offered, vlLimit) : offered;
    }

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

    /** The arbitration of a kind of node, and on one VL its SL2VL too. Empty if its tables are left alone. */
    public Optional<QosTables> tablesOf(NodeType type) {
        return Optional.ofNullable(policy.tables().get(type))
                .map(this::withEveryVl)
                .or(() -> vls.isSingle() ? Optional.empty() : Optional.of(QosTables.even(vls.count())));
    }

    /** Empty for a port that has no link, or whose tables are to be left alone. */
    public Optional<PortQos> tablesFor(FabricNode node, FabricPort port, Function<PortId, FabricPort> ports) {
        PortId peer = port.peer();
        if (peer == null || leavesAlone(node)) {
            return Optional.empty();
        }
        QosTables asked = policy.tables().get(node.info().nodeType());
        QosTables tables = asked == null ? QosTables.even(vls.count()) : withEveryVl(asked);
        int running = Math.min(port.info().operationalVls(), vlsOffered(ports.apply(peer)));
        return Optional.of(new PortQos(slToVl(node, port, running), arbitration(port.info(), tables)));
    }

    /**
     * The SL2VL tables of {@link #tablesFor}, foreseen before any write: a link at Init has yet to be given its VLs.
     * Empty for a port that has no link in this fabric.
     */
    public Optional<PortVls> vlsOnceUp(Fabric fabric, PortId id) {
        FabricNode node = fabric.nodes().get(id.node());
        if (node == null) {
            return Optional.empty();
        }
        if (leavesAlone(node)) {
            return Optional.of(UNMAPPED);
        }
        return node.port(id.number())
                .flatMap(port -> Optional.ofNullable(port.peer())
                        .flatMap(fabric::port)
                        .map(peer -> {
                            int running = runningVls(port, peer);
                            return new PortVls(running, slToVl(node, port, running));
                        }));
    }

    private static int vlsOffered(FabricPort port) {
        return port.state() == PortState.INIT
                ? port.info().vlCap()
                : port.info().operationalVls();
    }

    private boolean leavesAlone(FabricNode node) {
        return vls.isSingle() && !policy.tables().containsKey(node.info().nodeType());
    }

    private List<SlToVlTable> slToVl(FabricNode node, FabricPort port, int running) {
        if (!node.mapsSls(port)) {
            return List.of();
        }
        int inputs = node.isSwitch() ? node.info().numPorts() + 1 : 1;
        QosTables asked = policy.tables().get(node.info().nodeType());
        if (vls.isSingle() && asked != null) {
            return Collections.nCopies(inputs, table(fold(asked.slToVl()::get, running)));
        }
        if (!node.isSwitch() && qosBit != 0) {
            return List.of(table(fold(sl -> (sl & qosBit) == 0 ? 0 : 1, running)));
        }
        if (!node.isSwitch() || vls.map().equals(new SlToVlMap.ByServiceLevel(vls.count()))) {
            return Collections.nCopies(inputs, table(fold(sl -> sl % vls.count(), running)));
        }
        int sw = graph.indexOf(node.guid());
        Map<Long, SlToVlTable> distinct = new HashMap<>();
        return IntStream.range(0, inputs)
                .mapToObj(in -> distinct.computeIfAbsent(
                        fold(sl -> vls.map().vl(sw, in, port.number(), sl), running), QosPlan::table))
                .toList();
    }

    /**
     * The VLs of all SLs, four bits each, with SL 0 highest. VLs that a link does not run wrap round: the verifier has
     * shown that no route between switches needs them.
     */
    private static long fold(IntUnaryOperator vlOfSl, int running) {
        long packed = 0;
        for (int sl = 0; sl < SlToVlTable.SERVICE_LEVELS; sl++) {
            int vl = vlOfSl.applyAsInt(sl);
            packed = packed << 4 | (vl < running || vl == SlToVlTable.DROP ? vl : vl % running);
        }
        return packed;
    }

    private static SlToVlTable table(long packed) {
        return SlToVlTable.TYPE.zero().with(SlToVlTable.ALL_VLS, packed);
    }

    /** A VL of the routing would starve without an arbitration entry, so a policy that omits one yields to equal shares. */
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
