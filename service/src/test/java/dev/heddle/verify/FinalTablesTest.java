package dev.heddle.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.forwarding.PortSet;
import dev.heddle.model.forwarding.PortVls;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.lid.LidRange;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.Plan;
import dev.heddle.plan.Planners;
import dev.heddle.plan.qos.QosPlan;
import dev.heddle.policy.qos.QosTables;
import dev.heddle.policy.qos.QosTablesByType;
import dev.heddle.sim.Defect;
import dev.heddle.sim.SimSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The verifier reads tables and the audit moves packets. They share no code, so each checks the other. */
class FinalTablesTest {
    private static final int TRIALS = Integer.getInteger("heddle.trials", 40);

    private final Random random = new Random(Long.getLong("heddle.seed", 1));

    @ParameterizedTest
    @CsvSource({
        "updn,       torus:3x4:1,     0, false",
        "ftree,      fattree3:4,      1, true",
        "lash,       torus:5x3:1,     0, false",
        "dfsssp,     torus:5x3:1,     0, false",
        "nue,        torus:4x3:2,     0, false",
        "torus-2QoS, torus:5x5:1,     0, false"
    })
    void agreesWithTheAuditOnEachCorruptedEntry(String engine, String spec, int lmc, boolean mixedHardware) {
        SimSettings hardware = mixedHardware ? SimSettings.simulated(1).withMixedHardware() : SimSettings.simulated(1);
        InstalledTables tables = new InstalledTables(
                new Bench(FabricSpec.parse(spec).topology(), hardware),
                Bench.routed(Bench.withQos(4), Planners.policy(engine).withLmc(lmc)),
                random);
        assertThat(tables.plan.routes().engine()).isEqualTo(engine);
        assertThat(tables.plan.routing().vls().isSingle())
                .isEqualTo(Set.of("updn", "ftree").contains(engine));
        assertThat(tables.verdict().findings()).isEmpty();
        assertThat(tables.defects()).isEmpty();

        assertThat(outcomes(tables, () -> corruptLft(tables))).containsOnly(true, false);
        assertThat(outcomes(tables, () -> corruptSlToVl(tables))).containsOnly(true, false);
        // A tree has no spare port, so it stays sound only if both ends of a cable change.
        assertThat(outcomes(tables, () -> corruptMft(tables))).containsOnly(false);
        assertThat(outcomes(tables, () -> corruptMftsOfCable(tables))).containsOnly(true, false);
        assertThat(tables.defects()).isEmpty();
        if (!tables.plan.routing().vls().isSingle()) {
            assertThat(closesCreditLoopByMergingVls(tables)).isTrue();
        }
    }

    @Test
    void theSecondQosLevelOfATorusIsJudgedOnceAPolicyUsesIt() {
        InstalledTables tables = new InstalledTables(
                new Bench("torus:5x5:1"), Bench.routed(Bench.withQos(4), Planners.policy("torus-2QoS")), random);
        assertThat(tables.verdict(8).findings()).isEmpty();
        assertThat(tables.defects(8)).isEmpty();

        Corruption discard = remap(tables, tables.bench.hosts().get(0), 0, 8, SlToVlTable.DROP);
        assertThat(tables.verdict(8).totals().missingVls()).isOne();
        assertThat(tables.defects(8)).isNotEmpty();
        assertThat(tables.verdict().isSound()).isTrue();
        discard.undo().run();

        // All of the second level on one VL has no datelines.
        for (PortId out : ends(tables.bench.trunks())) {
            for (int in = 0; in < tables.portVls.get(out).slToVl().size(); in++) {
                long vls = tables.portVls.get(out).slToVl().get(in).get(SlToVlTable.ALL_VLS);
                tables.setSlToVl(
                        out, in, SlToVlTable.TYPE.zero().with(SlToVlTable.ALL_VLS, (vls >>> 32 << 32) | 0x4444_4444L));
            }
        }
        assertThat(tables.verdict(8).totals().creditLoops()).isPositive();
        assertThat(tables.defects(8)).isNotEmpty();
        assertThat(tables.verdict().isSound()).isTrue();
    }

    private record Corruption(String what, Runnable undo) {}

    /** Whether the corrupted tables were sound. */
    private static Set<Boolean> outcomes(InstalledTables tables, Supplier<Corruption> corrupt) {
        Set<Boolean> outcomes = new HashSet<>();
        for (int trial = 0; trial < TRIALS; trial++) {
            Corruption corruption = corrupt.get();
            outcomes.add(agreedOutcome(tables, corruption));
            corruption.undo().run();
        }
        return outcomes;
    }

    private static boolean agreedOutcome(InstalledTables tables, Corruption corruption) {
        Verdict verdict = tables.verdict();
        List<Defect> defects = tables.defects();
        assertThat(verdict.isSound())
                .as("%s: the verifier says %s, and the audit %s", corruption.what(), verdict.summary(), defects)
                .isEqualTo(defects.isEmpty());
        return verdict.isSound();
    }

    /** Most ports of a switch lead nowhere, so half of the wrong entries name a cable to another switch. */
    private Corruption corruptLft(InstalledTables tables) {
        PortId trunk = pick(ends(tables.bench.trunks()));
        Guid sw = trunk.node();
        LidRange range =
                tables.plan.lids().ranges().get(pick(tables.topology.endPorts()).guid());
        int lid = range.base().value() + random.nextInt(range.size());
        int was = tables.lfts.get(sw).port(lid);
        int any = random.nextInt(tables.topology.node(sw).orElseThrow().portCount() + 1);
        int port = random.nextBoolean() ? trunk.number() : random.nextInt(4) > 0 ? any : UnicastTables.NO_ROUTE;
        if (port == was) {
            return corruptLft(tables);
        }
        tables.setLft(sw, lid, port);
        return new Corruption("LFT of " + sw + ", LID " + lid + " to " + port, () -> tables.setLft(sw, lid, was));
    }

    private Corruption corruptSlToVl(InstalledTables tables) {
        PortId port = pick(ends(tables.topology.links()));
        PortVls vls = tables.portVls.get(port);
        if (vls.slToVl().isEmpty()) {
            return corruptSlToVl(tables);
        }
        Node node = tables.topology.node(port.node()).orElseThrow();
        int in = node.isSwitch()
                ? pick(node.ports().stream()
                                .filter(each -> each.number() == 0 || each.peer() != null)
                                .toList())
                        .number()
                : 0;
        int sl = random.nextInt(2);
        int vl = random.nextBoolean()
                ? SlToVlTable.DROP
                : random.nextInt(Math.min(4, tables.bench.sim.portInfo(port).vlCap()));
        return vl == vls.slToVl().get(in).vl(sl) ? corruptSlToVl(tables) : remap(tables, port, in, sl, vl);
    }

    /** One entry on another VL seldom closes a credit loop, so entries move to VL 0 one by one until they do. */
    private static boolean closesCreditLoopByMergingVls(InstalledTables tables) {
        UnicastTables routes = tables.plan.routing().tables();
        SwitchGraph graph = routes.graph();
        for (int source = 0; source < graph.switchCount(); source++) {
            for (int last = 0; last < graph.switchCount(); last++) {
                int sl = tables.plan.routing().vls().serviceLevel(source, last);
                int destination = routes.destinations().ofSwitch(last);
                int in = 0;
                for (int sw = source; sw != last && routes.length(source, destination) == 2; ) {
                    int channel = routes.channel(sw, destination);
                    PortId out = graph.sourcePort(channel);
                    if (tables.portVls.get(out).slToVl().get(in).vl(sl) != 0
                            && !agreedOutcome(tables, remap(tables, out, in, sl, 0))) {
                        return tables.verdict().totals().creditLoops() > 0;
                    }
                    in = graph.targetPort(channel);
                    sw = graph.target(channel);
                }
            }
        }
        return false;
    }

    private static Corruption remap(InstalledTables tables, PortId out, int in, int sl, int vl) {
        SlToVlTable was = tables.portVls.get(out).slToVl().get(in);
        tables.setSlToVl(out, in, was.with(SlToVlTable.VL.element(sl), vl));
        return new Corruption(
                "SL2VL of " + out + " from " + in + ", SL " + sl + " to VL " + vl,
                () -> tables.setSlToVl(out, in, was));
    }

    private Corruption corruptMft(InstalledTables tables) {
        Node sw = pick(tables.topology.switches());
        return toggle(tables, List.of(new PortId(sw.guid(), random.nextInt(Math.min(sw.portCount(), 7) + 1))));
    }

    private Corruption corruptMftsOfCable(InstalledTables tables) {
        return toggle(tables, ends(List.of(pick(tables.bench.trunks()))));
    }

    private Corruption toggle(InstalledTables tables, List<PortId> ports) {
        Lid mlid = pick(tables.groups).mlid();
        Runnable toggle = () -> ports.forEach(port -> {
            PortSet was = tables.mft(port.node()).ports(mlid);
            int position = port.number() / PortSet.PORTS_PER_MASK;
            int mask = was.mask(position) ^ 1 << port.number() % PortSet.PORTS_PER_MASK;
            tables.setMft(port.node(), mlid, was.withMask(position, mask));
        });
        toggle.run();
        return new Corruption("MFT of " + mlid + " at " + ports, toggle);
    }

    @Test
    void foreseesTheSlToVlTablesOfLinksThatAreStillAtInit() {
        Bench bench = new Bench(
                FabricSpec.parse("fattree3:4").topology(),
                SimSettings.simulated(1).withMixedHardware());
        Subnet observer = bench.start(
                bench.sim.defaultPort(), TestSettings.observing(SubnetSettings.DEFAULT), SubnetStores.none());
        bench.await(observer, () -> !observer.snapshot().fabric().nodes().isEmpty());
        Fabric before = observer.snapshot().fabric();
        bench.kill(observer);
        SubnetSettings settings = Bench.withQos(8);
        Subnet master = bench.bringUp(settings);
        QosPlan qos = InstalledTables.qosOf(master.snapshot().plan().orElseThrow(), settings);

        assertThat(ends(bench.sim.topology().links())).allSatisfy(id -> {
            assertThat(before.port(id).orElseThrow().state()).isEqualTo(PortState.INIT);
            assertThat(qos.vlsOnceUp(before, id))
                    .contains(new PortVls(
                            bench.sim.portInfo(id).operationalVls(),
                            master.snapshot()
                                    .fabric()
                                    .port(id)
                                    .orElseThrow()
                                    .qos()
                                    .slToVl()));
        });
    }

    @Test
    void aLinkWhoseEndsRunDifferentVlsIsWrittenAsItWasProved() {
        Bench bench = new Bench("fattree2:4");
        Snapshot snapshot = bench.bringUp(Bench.withQos(4)).snapshot();
        PortId host = bench.hosts().get(3);
        FabricPort port = snapshot.fabric().port(host).orElseThrow();
        Map<Guid, FabricNode> nodes = new HashMap<>(snapshot.fabric().nodes());
        nodes.put(
                host.node(),
                nodes.get(host.node())
                        .withPort(port.withInfo(port.info().with(PortInfo.OPERATIONAL_VLS, PortInfo.vlCode(2)))));
        Fabric fabric = new Fabric(snapshot.fabric().local(), nodes, Map.of());
        QosPlan qos = snapshot.subnetPlan().orElseThrow().qos();

        List<SlToVlTable> written = qos.tablesFor(
                        nodes.get(port.peer().node()),
                        fabric.port(port.peer()).orElseThrow(),
                        id -> fabric.port(id).orElseThrow())
                .orElseThrow()
                .slToVl();

        assertThat(written)
                .isEqualTo(qos.vlsOnceUp(fabric, port.peer()).orElseThrow().slToVl());
        assertThat(written.get(1).vl(3)).isOne();
    }

    @Test
    void aPortThatIsGivenMoreLidsThanWereRoutedIsUnreachable() {
        Bench bench = new Bench("fattree2:4");
        Plan plan = bench.bringUp().snapshot().plan().orElseThrow();
        Guid last = plan.lids().portOf(plan.lids().top()).orElseThrow();
        Map<Guid, LidRange> ranges = new HashMap<>(plan.lids().ranges());
        ranges.put(last, new LidRange(plan.lids().top(), 1));

        assertThat(verdictWith(plan, ranges).totals().unreachablePairs()).isPositive();
    }

    @Test
    void aPolicyThatDiscardsSl0IsNotPlanned() {
        Snapshot snapshot = new Bench("fattree2:4").bringUp().snapshot();
        Plan plan = snapshot.plan().orElseThrow();
        QosTables discarding = new QosTables(Collections.nCopies(16, SlToVlTable.DROP), List.of(), List.of(), 0);
        QosPlan qos = new QosPlan(
                new QosTablesByType(Map.of(NodeType.SWITCH, discarding)),
                plan.routing().vls(),
                plan.routing().tables().graph());

        assertThat(plan.verifyFinal(snapshot.fabric(), qos).isSound()).isFalse();
    }

    @Test
    void findsTheCreditLoopsOfRoutesWhoseSlToVlTablesAreNotWritten() {
        Subnet subnet = new Bench("torus:5x5:1").bringUp(Bench.routed(SubnetSettings.DEFAULT, Planners.policy("lash")));
        Plan plan = subnet.snapshot().plan().orElseThrow();

        assertThat(plan.verifyFinal(Fabric.EMPTY, QosPlan.NONE)).isSameAs(plan.verdict());
        assertThat(plan.verifyFinal(subnet.snapshot().fabric(), QosPlan.NONE)
                        .totals()
                        .creditLoops())
                .isPositive();
    }

    @Test
    void readsLftsByTheLidsThatPortsAreGivenAndExcusesAPortWithNone() {
        Bench bench = new Bench("fattree3:4");
        Plan plan = bench.bringUp().snapshot().plan().orElseThrow();
        List<Guid> ports = List.copyOf(plan.lids().ranges().keySet());
        Map<Guid, LidRange> ranges = new HashMap<>(plan.lids().ranges());
        LidRange freed = ranges.remove(ports.get(0));
        assertThat(verdictWith(plan, ranges).isSound()).isTrue();

        ranges.put(ports.get(0), ranges.put(ports.get(1), freed));
        assertThat(verdictWith(plan, ranges).totals().unreachablePairs()).isPositive();
    }

    private static Verdict verdictWith(Plan plan, Map<Guid, LidRange> ranges) {
        return new FinalTables(new LidMap(ranges), plan::lft, port -> Optional.empty()).verify(plan.proof());
    }

    @Test
    void findsTheEntriesOfAGroupThatIsGone() {
        InstalledTables tables = new InstalledTables(new Bench("fattree3:4"), SubnetSettings.DEFAULT, random);
        Plan plan = tables.plan;
        MftTrees left = plan.mftTrees().after(List.of(), plan.multicast().tables());

        assertThat(plan.proof().withTrees(left.trees()).verdict().totals().brokenTrees())
                .isEqualTo(plan.multicast().trees().size());
        assertThat(left.after(List.of(), Map.of()).trees()).isEmpty();
    }

    private static List<PortId> ends(List<Link> links) {
        List<PortId> ends = new ArrayList<>();
        links.forEach(link -> ends.addAll(List.of(link.a(), link.b())));
        return ends;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
