package dev.heddle.manager.diagnosis;

import dev.heddle.ib.Guid;
import dev.heddle.manager.diagnosis.Diagnosis.Exposure;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.verify.Verdict;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The whole fabric, which every link touches. */
final class AllPaths implements Paths {
    private final Evidence evidence;
    private final Question question;
    private final Map<Guid, BitSet> portsInUse = new HashMap<>();

    AllPaths(Evidence evidence, Question question) {
        this.evidence = evidence;
        this.question = question;
    }

    @Override
    public List<Node> nodes() {
        return List.of();
    }

    @Override
    public int[] jobs() {
        return IntStream.range(0, evidence.jobs().size()).toArray();
    }

    @Override
    public boolean hasJob(String id) {
        return false;
    }

    @Override
    public boolean hasNode(Guid node) {
        return false;
    }

    @Override
    public boolean hasSwitch(Guid node) {
        return true;
    }

    @Override
    public Optional<Contact> contact(Link link, Set<String> jobsAtStart) {
        Exposure exposure;
        if (!evidence.isBetweenSwitches(link)) {
            exposure = Exposure.ATTACHED;
        } else if (link.b().equals(evidence.snapshot().topology().peerOf(link.a()))
                && (isInUse(link.a()) || isInUse(link.b()))) {
            exposure = Exposure.ROUTED;
        } else {
            exposure = jobsAtStart.isEmpty() ? Exposure.POSSIBLE : Exposure.FORMERLY_ROUTED;
        }
        return Optional.of(new Contact(exposure, true));
    }

    @Override
    public boolean isOnTheirWay(Link link) {
        return true;
    }

    @Override
    public Optional<Fault> unrouted() {
        Verdict verdict = evidence.snapshot().assessment().verdict();
        return Optional.ofNullable(verdict)
                .filter(found -> found.affectsHosts() && !question.isPast())
                .map(found -> Undelivered.fault("the fabric", found.summary(evidence.whole()::name), 1, List.of()));
    }

    @Override
    public void forEachRoute(RouteSample.Visitor visitor) {
        // Nobody is asked about, so nobody is named as crossing a link.
    }

    @Override
    public void forEachOtherRoute(RouteSample.Visitor visitor) {
        // Likewise.
    }

    @Override
    public List<String> unknowns() {
        return List.of();
    }

    private boolean isInUse(PortId port) {
        return portsInUse.computeIfAbsent(port.node(), this::portsInUse).get(port.number());
    }

    private BitSet portsInUse(Guid sw) {
        LinearTable table = evidence.snapshot().fabric().lft(sw);
        BitSet ports = new BitSet();
        for (int lid = 1; lid <= table.top().value(); lid++) {
            ports.set(table.port(lid));
        }
        return ports;
    }
}
