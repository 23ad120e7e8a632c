package dev.heddle.manager.sweep;

import dev.heddle.analysis.PathTracer;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.transport.Request;
import dev.heddle.ib.transport.Transport;
import dev.heddle.manager.election.Manager;
import dev.heddle.manager.snapshot.Layout;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verdict;
import dev.heddle.verify.Verifier;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Judges tables that another manager wrote. Tables without a credit loop on one VL have none on any. Where they have
 * one, VLs may break it, so the master's SA is asked whether it gives different paths different SLs.
 */
final class ForeignVerdict {
    private static final int PATHS_SAMPLED = 128;

    private ForeignVerdict() {}

    static Verdict of(Fabric fabric, Layout layout, Transport transport, List<Manager> managers, List<Guid> adaptive) {
        UnicastTables tables = layout.tables(fabric::lft);
        Verdict onOneVl = Verifier.verify(tables, VlAssignment.SINGLE, Scope.ALL_PORTS);
        boolean vlsMayHelp = onOneVl.totals().creditLoops() > 0
                && runsSeveralVls(layout.graph())
                && managers.stream()
                        .filter(Manager::isMaster)
                        .map(master ->
                                sampleServiceLevels(layout, transport, Address.gsi(master.lid(), slToSa(fabric))))
                        .noneMatch(sls -> sls.size() == 1);
        Verdict verdict = vlsMayHelp ? Verifier.verifyWithUnknownVls(tables, Scope.ALL_PORTS) : onOneVl;
        // OpenSM's ftree leaves spines unable to reach each other, which no host notices.
        return verdict.withHosts(() -> {
            if (!adaptive.isEmpty()) {
                List<Guid> masters = managers.stream()
                        .filter(Manager::isMaster)
                        .map(master -> master.port().node())
                        .toList();
                return Verifier.verifyBeforeAdaptive(tables, masters, adaptive);
            }
            if (!reachMaster(fabric, layout, managers)) {
                return verdict;
            }
            Verdict adapters = Verifier.verify(tables, VlAssignment.SINGLE, Scope.ADAPTERS);
            return vlsMayHelp && !adapters.isSound() ? Verifier.verifyWithUnknownVls(tables, Scope.ADAPTERS) : adapters;
        });
    }

    /** Whether every adapter has a path to the master's SA and back. A master on a switch is at no adapter's LID. */
    private static boolean reachMaster(Fabric fabric, Layout layout, List<Manager> managers) {
        PathTracer tracer = new PathTracer(layout.graph(), layout.lids(), fabric::lft, VlAssignment.SINGLE);
        return managers.stream()
                .filter(manager -> manager.isMaster()
                        && manager.port().number() == 0
                        && manager.lid().isUnicast())
                .allMatch(master -> adapterLids(layout).stream()
                        .allMatch(lid -> tracer.summarizeBothWays(
                                        lid.value(), master.lid().value())
                                .isDelivered()));
    }

    private static List<Lid> adapterLids(Layout layout) {
        return layout.topology().endPorts().stream()
                .filter(endPort -> !endPort.node().isSwitch())
                .map(endPort -> endPort.port().lid())
                .filter(Lid::isUnicast)
                .toList();
    }

    static boolean runsSeveralVls(SwitchGraph graph) {
        return IntStream.range(0, graph.channelCount()).anyMatch(channel -> graph.virtualLanes(channel) > 1);
    }

    private static int slToSa(Fabric fabric) {
        return Optional.ofNullable(fabric.local())
                .flatMap(fabric::port)
                .map(port -> port.info().get(PortInfo.MASTER_SM_SL))
                .orElse(0);
    }

    /** Empty if the SA does not tell. */
    private static Set<Integer> sampleServiceLevels(Layout layout, Transport transport, Address master) {
        List<Lid> lids = adapterLids(layout);
        Set<Integer> sls = new HashSet<>();
        if (lids.isEmpty() || !master.lid().isUnicast()) {
            return sls;
        }
        Random random = new Random(0);
        transport.exchange(
                ManagementClass.SUBNET_ADMINISTRATION,
                IntStream.range(0, PATHS_SAMPLED).iterator(),
                sample -> query(master, lids.get(random.nextInt(lids.size())), lids.get(random.nextInt(lids.size()))),
                (sample, outcome) ->
                        outcome.attribute(PathRecord.TYPE).ifPresent(path -> sls.add(path.get(PathRecord.SL))));
        return sls;
    }

    private static Request query(Address master, Lid source, Lid destination) {
        PathRecord path =
                PathRecord.TYPE.zero().with(PathRecord.SLID, source.value()).with(PathRecord.DLID, destination.value());
        long mask = PathRecord.COMPONENTS.mask(PathRecord.SLID) | PathRecord.COMPONENTS.mask(PathRecord.DLID);
        return new Request(master, Sa.request(Method.GET, path, mask)).withRetries(0);
    }
}
