package dev.heddle.manager.sweep;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.transport.Request;
import dev.heddle.manager.election.Manager;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.discover.Discovery;
import dev.heddle.manager.sweep.discover.DiscoveryDepth;
import dev.heddle.manager.sweep.discover.DiscoveryScope;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.PortId;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verdict;
import dev.heddle.verify.Verifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * How far a standby's last survey can be relied on when it takes over. The survey itself is the published snapshot. The
 * sweep's thread owns it, but for the callers.
 */
final class StandbyCopy {
    private static final Duration MAX_AGE = Duration.ofMinutes(5);
    private static final int MAX_CALLERS = 16;

    private final SweepContext context;
    private final SpotChecks spotChecks = new SpotChecks();

    /** When each port last asked for SMInfo. Every manager asks all others before it decides who leads. */
    private final Map<Guid, Long> callers = new ConcurrentHashMap<>();

    private boolean present;
    private long readAt;
    private boolean soundOnOneVl;

    StandbyCopy(SweepContext context) {
        this.context = context;
    }

    /** Any thread may call it. The zero GUID stands for a port that is not known. */
    void noteCaller(Guid port) {
        boolean fits = callers.size() < MAX_CALLERS || callers.containsKey(port);
        callers.put(fits ? port : Guid.ZERO, context.ticker().nanos());
    }

    void noteSurvey(Snapshot survey, long begunAt) {
        callers.values().removeIf(at -> at - begunAt < 0);
        present = true;
        readAt = begunAt;
        Verdict verdict = survey.assessment().verdict();
        soundOnOneVl = verdict != null && (verdict.isSound() || lacksCreditLoops(survey));
    }

    private static boolean lacksCreditLoops(Snapshot survey) {
        return Verifier.verify(survey.installedTables(), VlAssignment.SINGLE, Scope.ADAPTERS)
                        .totals()
                        .creditLoops()
                == 0;
    }

    void discard() {
        present = false;
    }

    boolean isRecent() {
        return present && context.ticker().nanos() - readAt < MAX_AGE.toNanos();
    }

    /** Discovery drops the table of a switch whose LinearFDBTop has changed, as it does when LIDs are added or given anew. */
    boolean hasTablesOf(Mirror mirror) {
        return isRecent()
                && mirror.switches().stream()
                        .filter(FabricNode::carriesTraffic)
                        .map(FabricNode::asSwitch)
                        .allMatch(sw -> sw.lft().top().value() == sw.linearTop());
    }

    /** Whether the routes between hosts were free of credit loops on one VL, and so are on any SL. */
    boolean allowsAnySl() {
        return isRecent() && soundOnOneVl;
    }

    /** Whether no manager but these can have joined the election since the survey. */
    boolean knowsAll(List<Manager> managers) {
        return managers.stream().map(Manager::guid).toList().containsAll(callers.keySet());
    }

    /**
     * Asks every switch for changes, which no master has been there to clear, and reads the managers' ports and a few others.
     * Returns whether an election among the known managers is then as good as one after a whole discovery.
     */
    boolean refresh(SweepRun run, Snapshot survey, List<Manager> managers) {
        Mirror mirror = run.mirror();
        Set<PortId> ports = spotChecks.addTo(Set.of(), survey, managers);
        run.noteInterrupted(
                new Discovery(run.session(), mirror, false).run(new DiscoveryScope(DiscoveryDepth.SWITCH_INFO, ports)));
        Fabric found = mirror.freeze();
        // A manager may be at work behind a switch that is out of sight, or by way of one that is new.
        return mirror.port(mirror.local()).isActive()
                && isCabledAsKnown(run)
                && hasTablesOf(mirror)
                && switchesOf(found).equals(switchesOf(survey.fabric()))
                && found.changedSince(survey.fabric()).stream().noneMatch(node -> hasNewMaster(node, survey.fabric()))
                && managers.stream().noneMatch(manager -> hasMoved(manager, mirror));
    }

    /** The last master has cleared the switch's notice of a move, and another host may be on the port that was this one's. */
    private static boolean isCabledAsKnown(SweepRun run) {
        Mirror mirror = run.mirror();
        PortId facing = mirror.peerOf(mirror.local());
        if (facing == null) {
            return true;
        }
        List<PortId> found = new ArrayList<>();
        run.session()
                .forEach(
                        List.of(facing),
                        port -> run.session()
                                .get(
                                        port,
                                        NodeInfo.TYPE,
                                        0,
                                        node -> found.add(new PortId(node.nodeGuid(), node.localPortNum()))));
        return found.contains(facing);
    }

    private static Set<Guid> switchesOf(Fabric fabric) {
        return fabric.nodes().values().stream()
                .filter(FabricNode::isSwitch)
                .map(FabricNode::guid)
                .collect(Collectors.toSet());
    }

    private static boolean hasNewMaster(FabricNode node, Fabric survey) {
        return node.endPorts().stream()
                .anyMatch(port -> port.isManaged()
                        && survey.port(node.idOf(port))
                                .filter(was -> !was.info().agrees(port.info(), PortInfo.MASTER_SM_LID))
                                .isPresent());
    }

    /** A master whose cable was moved has cleared the switches' notice of that, but still answers at its LID. */
    private boolean hasMoved(Manager manager, Mirror mirror) {
        return mirror.findPort(manager.port()).isEmpty()
                && manager.lid().isUnicast()
                && context.transport()
                        .exchange(Request.get(manager.lid(), SmInfo.TYPE, 0)
                                .withMKey(context.keys().keyFor(manager.guid()))
                                .withRetries(0))
                        .attribute(SmInfo.TYPE)
                        .isPresent();
    }
}
