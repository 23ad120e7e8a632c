package dev.heddle.verify;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.MftBlock;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.Role;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.MulticastTable;
import dev.heddle.model.forwarding.MulticastTree;
import dev.heddle.model.forwarding.PortSet;
import dev.heddle.model.forwarding.PortVls;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Plan;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.plan.SubnetPlanner;
import dev.heddle.plan.multicast.TreeRequest;
import dev.heddle.plan.qos.QosPlan;
import dev.heddle.sim.Audit;
import dev.heddle.sim.Defect;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A plan's final tables, held both here and by a simulated fabric whose manager is gone. A change goes to both. */
final class InstalledTables {
    private static final int PLANNED_GROUPS = 3;

    final Bench bench;
    final Topology topology;
    final Plan plan;
    final List<MulticastTree> groups;
    final Map<Guid, LinearTable> lfts = new HashMap<>();
    final Map<PortId, PortVls> portVls = new HashMap<>();

    private final Map<Guid, MulticastTable> mfts = new HashMap<>();
    private final Map<Guid, DirectedPath> paths = new HashMap<>();
    private final MadPort port;
    private MftTrees mftTrees;
    private int transaction;

    InstalledTables(Bench bench, SubnetSettings settings, Random random) {
        this.bench = bench;
        topology = bench.sim.topology();
        Subnet subnet = bench.bringUp(settings);
        SubnetPlan routed = subnet.snapshot().subnetPlan().orElseThrow();
        Fabric fabric = subnet.snapshot().fabric();
        bench.kill(subnet);
        port = bench.sim.open(bench.sim.defaultPort(), Role.MANAGER);
        findPaths();

        plan = SubnetPlanner.unobserved().regroup(routed, requests(random)).forwarding();
        QosPlan qos = qosOf(plan, settings);
        assertThat(plan.verifyFinal(fabric, qos)).isSameAs(plan.verdict());
        mftTrees = plan.mftTrees();
        MulticastTree flood = floodGroup();
        groups = Stream.concat(plan.multicast().forwarding().stream(), Stream.of(flood))
                .toList();
        for (Node sw : topology.switches()) {
            lfts.put(sw.guid(), plan.lft(sw.guid()));
            mfts.put(sw.guid(), plan.mft(sw.guid()));
            setMft(sw.guid(), flood.mlid(), flood.portsOf(sw.guid()));
        }
        topology.links().stream()
                .flatMap(link -> Stream.of(link.a(), link.b()))
                .forEach(id -> portVls.put(id, qos.vlsOnceUp(fabric, id).orElseThrow()));
    }

    static QosPlan qosOf(Plan plan, SubnetSettings settings) {
        return new QosPlan(
                settings.sweeps().qos(),
                plan.routing().vls(),
                plan.routing().tables().graph());
    }

    /** Each has two receivers and a member that only sends. */
    private List<TreeRequest> requests(Random random) {
        List<Guid> members = new ArrayList<>(topology.endPorts().stream()
                .filter(end -> !end.node().isSwitch())
                .map(EndPort::guid)
                .toList());
        List<TreeRequest> requests = new ArrayList<>();
        for (int group = 0; group < PLANNED_GROUPS; group++) {
            Collections.shuffle(members, random);
            requests.add(new TreeRequest(
                    new Lid(Lid.FIRST_MULTICAST + group),
                    0,
                    Set.copyOf(members.subList(0, 2)),
                    Set.of(members.get(2))));
        }
        return requests;
    }

    /** The proof keeps room for the routing's flood tree, and the audit sees that tree only if a group uses it. */
    private MulticastTree floodGroup() {
        Destinations destinations = plan.routing().tables().destinations();
        SwitchGraph graph = destinations.graph();
        Map<Guid, PortSet> ports = new HashMap<>();
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            BitSet out = new BitSet();
            IntStream.range(destinations.ofSwitch(sw), destinations.end(sw))
                    .map(destinations::portOf)
                    .forEach(out::set);
            IntStream.range(graph.firstChannel(sw), graph.endChannel(sw))
                    .filter(plan.routing().floodTree()::contains)
                    .map(graph::port)
                    .forEach(out::set);
            ports.put(graph.node(sw).guid(), PortSet.of(out));
        }
        Set<Guid> all = topology.endPorts().stream().map(EndPort::guid).collect(toSet());
        return new MulticastTree(new Lid(Lid.FIRST_MULTICAST + PLANNED_GROUPS), 0, ports, all, Set.of());
    }

    Verdict verdict() {
        return verdict(0);
    }

    Verdict verdict(int qosBit) {
        mftTrees = mftTrees.after(groups, Map.copyOf(mfts));
        return new FinalTables(plan.lids(), lfts::get, id -> Optional.of(portVls.get(id)))
                .verify(plan.proof().withTrees(mftTrees.trees()), qosBit);
    }

    List<Defect> defects() {
        return defects(0);
    }

    /** @param qosBit is added to the SL of every path */
    List<Defect> defects(int qosBit) {
        Destinations destinations = plan.routing().tables().destinations();
        int[] switchOf = new int[plan.lids().top().value() + 1];
        plan.lids()
                .ranges()
                .forEach((guid, range) -> Arrays.fill(
                        switchOf,
                        range.base().value(),
                        range.end(),
                        destinations.switchOf(destinations.indexOf(guid))));
        Audit audit = Audit.of(bench.sim)
                .withServiceLevels(new Audit.ServiceLevels() {
                    @Override
                    public int of(Lid source, Lid destination) {
                        return qosBit
                                | plan.routing()
                                        .vls()
                                        .serviceLevel(switchOf[source.value()], switchOf[destination.value()]);
                    }

                    @Override
                    public int answering(Lid answerer, Lid opener) {
                        return of(opener, answerer);
                    }
                })
                .withGroups(groups.stream()
                        .map(group -> new Audit.Group(group.mlid(), 0, group.receivers(), group.sendOnly()))
                        .toList());
        return Stream.concat(audit.defects().stream(), audit.looseMftPorts().stream())
                .toList();
    }

    MulticastTable mft(Guid sw) {
        return mfts.get(sw);
    }

    void setLft(Guid sw, int lid, int out) {
        byte[] ports = lfts.get(sw).copyUpTo(lfts.get(sw).top().value());
        ports[lid] = (byte) out;
        lfts.put(sw, new LinearTable(ports));
        set(sw, lfts.get(sw).block(LftBlock.blockOf(lid)), LftBlock.blockOf(lid));
    }

    void setMft(Guid sw, Lid mlid, PortSet ports) {
        SortedMap<Lid, PortSet> entries = new TreeMap<>(mft(sw).entries());
        entries.put(mlid, ports);
        mfts.put(sw, new MulticastTable(entries));
        int lastPosition = topology.node(sw).orElseThrow().portCount() / MftBlock.PORTS_PER_POSITION;
        for (int position = 0; position <= lastPosition; position++) {
            set(sw, mft(sw).block(position, 0), MftBlock.modifier(position, 0));
        }
    }

    void setSlToVl(PortId out, int in, SlToVlTable table) {
        List<SlToVlTable> byInput = new ArrayList<>(portVls.get(out).slToVl());
        byInput.set(in, table);
        portVls.put(out, new PortVls(portVls.get(out).running(), byInput));
        set(out.node(), table, lfts.containsKey(out.node()) ? SlToVlTable.modifier(in, out.number()) : 0);
    }

    /** SMPs go by directed route, which corrupted tables cannot stop. */
    private void set(Guid node, Attribute<?> value, int modifier) {
        port.send(Address.DIRECTED, Smp.set(paths.get(node), value, modifier).toBytes(++transaction), 100, 0);
        Mad answer = Mad.wrap(port.receive(Duration.ofSeconds(1).toNanos()).mad());
        assertThat(answer.method().isResponse()).isTrue();
        assertThat(answer.status()).as("%s", bench.sim.refusals()).isEqualTo(MadStatus.OK);
    }

    private void findPaths() {
        Queue<Guid> queue = new ArrayDeque<>(List.of(bench.sim.defaultPort().node()));
        paths.put(queue.element(), DirectedPath.LOCAL);
        while (!queue.isEmpty()) {
            Guid node = queue.remove();
            for (Port exit : topology.node(node).orElseThrow().ports()) {
                PortId peer = exit.peer();
                if (peer != null
                        && paths.putIfAbsent(peer.node(), paths.get(node).then(exit.number())) == null) {
                    queue.add(peer.node());
                }
            }
        }
    }
}
