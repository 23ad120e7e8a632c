package dev.heddle.sim;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Judges what the simulated hardware holds by moving packets through it. It knows nothing of what a manager meant, and
 * shares no code with the routing engines or the verifier. Its cost grows with the square of the end ports.
 */
public final class Audit {
    private static final int MAX_DEFECTS = 32;

    /** The SL that a source uses for a destination. */
    @FunctionalInterface
    public interface ServiceLevels {
        int of(Lid source, Lid destination);

        /** The SL that the source uses on a connection that the destination opened. */
        default int answering(Lid source, Lid destination) {
            return of(source, destination);
        }
    }

    /** A multicast group, with its members' port GUIDs. Send-only members may get its packets, but need not. */
    public record Group(Lid mlid, int sl, Set<Guid> receivers, Set<Guid> sendOnly) {}

    private final SimFabric fabric;
    private final PortId from;
    private final ServiceLevels sls;
    private final List<Group> groups;

    private Audit(SimFabric fabric, PortId from, ServiceLevels sls, List<Group> groups) {
        this.fabric = fabric;
        this.from = from;
        this.sls = sls;
        this.groups = groups;
    }

    /** An audit of the part of the fabric that is linked to {@link Simulator#defaultPort}. */
    public static Audit of(Simulator sim) {
        return of(sim, sim.defaultPort());
    }

    public static Audit of(Simulator sim, PortId from) {
        return new Audit(sim.fabric, from, (source, destination) -> 0, List.of());
    }

    /** The groups as the hosts believe them to be, for {@link #withGroups}. */
    public static List<Group> joinedGroups(Simulator sim) {
        SimFabric fabric = sim.fabric;
        return fabric.time.call(() -> {
            Map<Lid, Group> groups = new TreeMap<>();
            for (SimHost host : fabric.hosts.all()) {
                for (McMemberRecord record : host.joined().values()) {
                    Group group = groups.computeIfAbsent(
                            new Lid(record.get(McMemberRecord.MLID)),
                            mlid -> new Group(mlid, record.get(McMemberRecord.SL), new TreeSet<>(), new TreeSet<>()));
                    boolean receives = (record.get(McMemberRecord.JOIN_STATE) & HostRequests.FULL_MEMBER) != 0;
                    (receives ? group.receivers() : group.sendOnly()).add(host.port.guid);
                }
            }
            return List.copyOf(groups.values());
        });
    }

    /** Without this every path is taken to use SL 0. */
    public Audit withServiceLevels(ServiceLevels pathSls) {
        return new Audit(fabric, from, pathSls, groups);
    }

    public Audit withGroups(List<Group> multicastGroups) {
        return new Audit(fabric, from, sls, List.copyOf(multicastGroups));
    }

    /** Empty if all links are Active, every pair and group works, and credits form no cycle. At most 32 are listed. */
    public List<Defect> defects() {
        return collect((ports, report) -> {
            checkStates(ports, report);
            List<SimPort> ends = ports.stream().filter(SimPort::isEndPort).toList();
            checkAddresses(ends, report);
            CreditGraph credits = new CreditGraph(fabric.ports);
            new UnicastWalk(fabric, sls, credits, report).walkAllPairs(ends);
            groups.forEach(group -> new Flood(credits, report).check(group, ends));
            credits.findCycle().ifPresent(report);
        });
    }

    /** Only whether each adapter and router reaches every other. */
    public List<Defect> brokenHostPaths() {
        return collect((ports, report) -> new UnicastWalk(fabric, sls, new CreditGraph(fabric.ports), report)
                .walkAllPairs(
                        ports.stream().filter(port -> !port.node.isSwitch()).toList()));
    }

    /**
     * The ports of the groups' MFT entries that lead neither to a receiver nor to a switch that forwards the group
     * back. No host need notice such a port, but the copies waste its link.
     */
    public List<Defect> looseMftPorts() {
        return collect((ports, report) -> groups.forEach(group -> fabric.ports.stream()
                .filter(port -> forwards(port, group))
                .forEach(port -> {
                    SimPort far = port.number == 0 ? port : port.linked();
                    boolean isWanted = far != null
                            && (far.isEndPort() ? group.receivers().contains(far.guid) : forwards(far, group));
                    if (!isWanted) {
                        report.accept(new Defect(Defect.Kind.STRAY, port + " forwards " + group.mlid() + " in vain"));
                    }
                })));
    }

    private static boolean forwards(SimPort port, Group group) {
        return port.node.isSwitch() && port.node.tables().flood(group.mlid()).get(port.number);
    }

    /** A unicast forwarding loop over Active links that a Set has left at its switch, for use in a Set hook. */
    public Optional<Defect> loopAfter(AppliedSet set) {
        return fabric.time.call(() -> {
            SimNode node = fabric.node(set.node());
            if (!node.isSwitch()) {
                return Optional.empty();
            }
            int top = node.tables().linearTop();
            if (set.attributeId() == LftBlock.TYPE.id()) {
                int first = set.modifier() * LftBlock.ENTRIES;
                return UnicastWalk.loopThrough(
                        node, first, Math.min(top, first + LftBlock.ENTRIES - 1), fabric.nodes.size());
            }
            boolean opensPaths = set.attributeId() == SwitchInfo.TYPE.id() || set.attributeId() == PortInfo.TYPE.id();
            return opensPaths ? UnicastWalk.loopThrough(node, 1, top, fabric.nodes.size()) : Optional.empty();
        });
    }

    /** How many copies of one multicast packet each end port gets, by port GUID. A loop is followed once around. */
    public Map<Guid, Integer> flood(PortId source, Lid mlid) {
        return fabric.time.call(
                () -> new Flood(new CreditGraph(fabric.ports), defect -> {}).send(fabric.port(source), mlid, 0));
    }

    private List<Defect> collect(BiConsumer<List<SimPort>, Consumer<Defect>> checks) {
        return fabric.time.call(() -> {
            Set<Defect> defects = new LinkedHashSet<>();
            checks.accept(linkedPorts(), defect -> {
                if (defects.size() < MAX_DEFECTS) {
                    defects.add(defect);
                }
            });
            return List.copyOf(defects);
        });
    }

    /** The ports that an SMP could reach, were there no limit on its hops. */
    private List<SimPort> linkedPorts() {
        List<SimPort> found = new ArrayList<>(List.of(fabric.port(from)));
        BitSet seen = new BitSet();
        seen.set(found.get(0).index);
        for (int i = 0; i < found.size(); i++) {
            SimPort port = found.get(i);
            List<SimPort> next = new ArrayList<>(port.number == 0 ? port.node.ports() : List.of(port.endPort()));
            next.removeIf(candidate -> candidate.number != 0 && !answers(candidate.linked(), candidate));
            SimPort peer = port.linked();
            if (peer != null && answers(peer, port)) {
                next.add(peer);
            }
            for (SimPort candidate : next) {
                if (!seen.get(candidate.index)) {
                    seen.set(candidate.index);
                    found.add(candidate);
                }
            }
        }
        return found;
    }

    private static boolean answers(@Nullable SimPort peer, SimPort port) {
        return peer != null && !peer.node.silent && !peer.silent && !port.silent;
    }

    private static void checkStates(List<SimPort> ports, Consumer<Defect> report) {
        for (SimPort port : ports) {
            if (!port.isActive() && port.state != PortState.DOWN) {
                report.accept(new Defect(Defect.Kind.NOT_ACTIVE, port + " is " + port.state));
            }
        }
    }

    private static void checkAddresses(List<SimPort> ends, Consumer<Defect> report) {
        Map<Integer, SimPort> owners = new HashMap<>();
        for (SimPort port : ends) {
            for (int lid = port.lid; lid < port.lid + (1 << port.lmc); lid++) {
                SimPort other = owners.put(lid, port);
                if (lid == 0 || other != null) {
                    String problem = lid == 0 ? " has no LID" : " shares LID " + lid + " with " + other;
                    report.accept(new Defect(Defect.Kind.BAD_ADDRESS, port + problem));
                }
            }
        }
        for (SimPort port : ends) {
            SimPort manager = owners.get(port.info().get(PortInfo.MASTER_SM_LID));
            if (manager == null || manager.lid == 0) {
                report.accept(new Defect(Defect.Kind.BAD_ADDRESS, port + " has a MasterSMLID that no port has"));
            }
        }
    }
}
