package dev.heddle.manager.diagnosis;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.heddle.manager.diagnosis.Diagnosis.Impact;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.event.Retention;
import dev.heddle.manager.sweep.schedule.Changes;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tells the events that touch some paths from all others. */
final class PathChanges implements Predicate<Event> {
    /** These concern everybody, and name no port. */
    private static final Set<EventType> GENERAL = EnumSet.of(
            EventType.MANAGER_STATE_CHANGED,
            EventType.SWEEP_FAILED,
            EventType.ROUTING_CHANGED,
            EventType.ROUTING_UNSOUND,
            EventType.POLICY_IN_DOUBT,
            EventType.CHANGE);

    private static final Set<EventType> COMING_AND_GOING =
            EnumSet.of(EventType.LINK_DOWN, EventType.LINK_UP, EventType.NODE_REMOVED, EventType.NODE_ADDED);

    private final Evidence evidence;
    private final Question question;
    private final Paths paths;
    private final Set<Link> faulty = new HashSet<>();
    private final Set<String> jobsHit = new HashSet<>();
    private final ListMultimap<PortId, Fault> outages = ArrayListMultimap.create();
    private final Map<PortId, Boolean> known = new HashMap<>();

    /** @param felt the findings that matter, some of whose links the paths no longer take */
    PathChanges(Evidence evidence, Question question, Paths paths, List<Impact> felt) {
        this.evidence = evidence;
        this.question = question;
        this.paths = paths;
        for (Impact finding : felt) {
            Fault fault = finding.fault();
            faulty.addAll(fault.links());
            jobsHit.addAll(finding.jobs());
            if (fault.kind() == Fault.Kind.MISSING_SWITCH) {
                fault.links().forEach(link -> Stream.of(link.a(), link.b()).forEach(end -> outages.put(end, fault)));
                fault.cutOff().forEach(node -> outages.put(new PortId(node.guid(), 0), fault));
            }
        }
    }

    @Override
    public boolean test(Event event) {
        if (!question.includes(event)) {
            return false;
        }
        SweepReport sweep = event.sweep();
        if (sweep != null) {
            return sweep.changes().lftEntries() > 0
                    && event.retention() != Retention.JOB_SWEEPS
                    && touches(sweep.changes());
        }
        // The sweep's own report tells more than that the subnet is up again.
        if (event.severity() == EventType.Severity.DEBUG
                || event.type() == EventType.SUBNET_UP
                || isPartOfOutage(event)) {
            return false;
        }
        String job = event.subject().job();
        if (!job.isEmpty()) {
            return paths.hasJob(job)
                    || jobsHit.contains(job)
                    || event.ports().stream().anyMatch(port -> paths.hasNode(port.node()));
        }
        if (question.isAboutAll()) {
            return true;
        }
        return event.ports().isEmpty()
                ? GENERAL.contains(event.type()) && event.subject().partitions().isEmpty()
                : event.ports().stream().anyMatch(this::touches);
    }

    /** The event of a switch that goes or returns stands for those of its links and hosts, which would push out all else. */
    private boolean isPartOfOutage(Event event) {
        return COMING_AND_GOING.contains(event.type())
                && !event.ports().isEmpty()
                && event.ports().stream()
                        .allMatch(port -> outages.get(port).stream()
                                .flatMap(outage -> Stream.of(outage.start(), outage.end()))
                                .anyMatch(time -> time != null && Outages.areTogether(time, event.time())));
    }

    /** A sweep that moved routes for no change of cabling did so for a drain, a hold or an order, anywhere. */
    private boolean touches(Changes changes) {
        return !changes.inCabling()
                || Stream.of(changes.linksAdded(), changes.linksRemoved())
                        .anyMatch(links -> links.count() > links.first().size()
                                || links.first().stream().anyMatch(this::touches));
    }

    private boolean touches(PortId port) {
        return known.computeIfAbsent(
                port,
                id -> paths.hasNode(id.node())
                        || (id.number() == 0 && paths.hasSwitch(id.node()))
                        || linksAt(id).anyMatch(this::touches));
    }

    private boolean touches(Link link) {
        return faulty.contains(link) || paths.isOnTheirWay(link);
    }

    /** Port 0 stands for all ports of its node. */
    private Stream<Link> linksAt(PortId id) {
        return evidence.whole().node(id.node()).stream()
                .flatMap(node -> node.links().stream())
                .filter(link ->
                        id.number() == 0 || link.a().equals(id) || link.b().equals(id));
    }
}
