package dev.heddle.manager.sweep;

import dev.heddle.ib.Guid;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.snapshot.Assessment;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.discover.LocalPortException;
import dev.heddle.manager.sweep.schedule.Changes;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Plan;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.UnroutableException;
import dev.heddle.verify.Verdict;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Tells in events how each sweep went, and how its snapshot differs from the one before. */
final class SweepEvents {
    private static final Logger LOG = System.getLogger(SweepEvents.class.getName());
    private static final int MAX_PER_KIND = 50;

    private final EventLog events;
    private final RateWatch rates = new RateWatch();
    private boolean announcementOwed;

    SweepEvents(EventLog events) {
        this.events = events;
    }

    void begin(SweepReport report) {
        events.add(EventType.SWEEP_STARTED, "sweep " + report.id() + " started: " + String.join("; ", report.causes()));
    }

    /** A new master says that the subnet is up even if it had nothing to change. */
    void beginTerm() {
        announcementOwed = true;
    }

    /** Returns the reason for the sweep's report. */
    String fail(Sweep sweep, Throwable failure) {
        if (failure instanceof CancellationException) {
            return String.valueOf(failure.getMessage());
        }
        boolean expected = failure instanceof LocalPortException || failure instanceof UnroutableException;
        String reason = expected ? String.valueOf(failure.getMessage()) : failure.toString();
        events.add(EventType.SWEEP_FAILED, "sweep " + sweep.id() + " failed: " + reason);
        if (!expected) {
            LOG.log(Level.ERROR, "Sweep " + sweep.id() + " met a defect in Heddle", failure);
        }
        return reason;
    }

    void end(SweepReport report, Snapshot before, Snapshot after) {
        if (after.revision() != before.revision()) {
            tell(before, after, report.changes());
        }
        announcementOwed |= report.changes().inCabling() || report.sets() > 0;
        if (announcementOwed
                && report.state() == SweepReport.State.SUCCEEDED
                && after.assessment().up()) {
            announcementOwed = false;
            subnetUp(after, report);
        }
        events.add(EventType.SWEEP_FINISHED, "sweep " + report.id() + " ended as " + report.state());
    }

    private void tell(Snapshot before, Snapshot after, Changes changes) {
        // The first look finds everything new, which is no news.
        if (!before.topology().nodes().isEmpty()) {
            links(EventType.LINK_DOWN, changes.linksRemoved(), before.topology(), "went down");
            nodes(EventType.NODE_REMOVED, changes.nodesRemoved(), before.topology(), "is gone");
            nodes(EventType.NODE_ADDED, changes.nodesAdded(), after.topology(), "has appeared");
            links(EventType.LINK_UP, changes.linksAdded(), after.topology(), "came up");
            retrainings(rates.between(before.topology(), after.topology()), after.topology());
        }
        routing(before, after);
        Assessment now = after.assessment();
        added(before.assessment().problems(), now.problems(), problem -> List.of(problem.kind(), problem.port()))
                .forEach(problem -> events.add(
                        EventType.FABRIC_PROBLEM,
                        name(after.topology(), problem.port()) + ": " + problem.detail(),
                        problem.port()));
        added(before.assessment().kept(), now.kept(), KeptSetting::kind)
                .forEach(kept -> events.add(
                        EventType.SETTINGS_KEPT,
                        "another manager's settings are kept until they are imported or confirmed: " + kept.detail(),
                        kept.ports(),
                        ""));
    }

    private void subnetUp(Snapshot snapshot, SweepReport report) {
        int switches = snapshot.graph().switchCount();
        events.add(
                EventType.SUBNET_UP,
                "SUBNET UP: " + switches + " switches, "
                        + (snapshot.topology().endPorts().size() - switches)
                        + " adapter ports, routed by "
                        + snapshot.plan().orElseThrow().routes().engine() + "; "
                        + report.kind().name().toLowerCase(Locale.ROOT) + " sweep " + report.id() + " took "
                        + report.duration().toMillis() + " ms, " + report.gets() + " Gets and " + report.sets()
                        + " Sets");
    }

    private void routing(Snapshot before, Snapshot after) {
        added(before.assessment().refusals(), after.assessment().refusals())
                .forEach(refusal -> events.add(EventType.ROUTING_REFUSED, "refused " + refusal));
        Optional<RoutePlan> earlier = before.plan().map(Plan::routes);
        after.plan()
                .map(Plan::routes)
                .filter(routes -> !earlier.equals(Optional.of(routes)))
                .filter(routes -> routes.origin() != RoutePlan.Origin.REPAIRED)
                .ifPresent(routes -> events.add(
                        EventType.ROUTING_CHANGED,
                        "routed by " + routes.engine() + ": "
                                + routes.routing().rationale().explanation()));
        Verdict verdict = after.assessment().verdict();
        if (verdict != null
                && (verdict.outcome() == Verdict.Outcome.UNSOUND || verdict.affectsHosts())
                && !verdict.equals(before.assessment().verdict())) {
            events.add(
                    verdict.affectsHosts() ? EventType.ROUTING_UNSOUND : EventType.SWITCH_ROUTES_UNSOUND,
                    verdict.summary(after.topology()::name));
        }
    }

    private void nodes(EventType type, Changes.Sample<Guid> nodes, Topology topology, String verb) {
        nodes.first().stream()
                .limit(MAX_PER_KIND)
                .forEach(guid -> events.add(type, topology.name(guid) + " " + verb, new PortId(guid, 0)));
        rest(type, nodes.count(), "nodes");
    }

    private void links(EventType type, Changes.Sample<Link> links, Topology topology, String verb) {
        links.first().stream()
                .limit(MAX_PER_KIND)
                .forEach(link -> events.add(
                        type,
                        "the link from " + name(topology, link.a()) + " to " + name(topology, link.b()) + " " + verb,
                        link.a(),
                        link.b()));
        rest(type, links.count(), "links");
    }

    private void retrainings(List<RateWatch.Retraining> retrained, Topology topology) {
        retrained.stream()
                .limit(MAX_PER_KIND)
                .forEach(change -> events.add(
                        EventType.LINK_RATE_CHANGED,
                        "the link from " + name(topology, change.link().a()) + " to "
                                + name(topology, change.link().b()) + " went from " + rate(change.before()) + " to "
                                + rate(change.now()),
                        change.link().a(),
                        change.link().b()));
        rest(EventType.LINK_RATE_CHANGED, retrained.size(), "links");
    }

    private static String rate(Port port) {
        return String.format(Locale.ROOT, "%dx %s (%.0f Gb/s)", port.width().lanes(), port.speed(), port.dataGbps());
    }

    private void rest(EventType type, int count, String noun) {
        if (count > MAX_PER_KIND) {
            events.add(type, "and so for " + (count - MAX_PER_KIND) + " more " + noun);
        }
    }

    private static <T> List<T> added(List<T> before, List<T> after) {
        return added(before, after, item -> item);
    }

    private static <T> List<T> added(List<T> before, List<T> after, Function<T, Object> identity) {
        Set<Object> known = before.stream().map(identity).collect(Collectors.toSet());
        return after.stream()
                .filter(item -> !known.contains(identity.apply(item)))
                .limit(MAX_PER_KIND)
                .toList();
    }

    private static String name(Topology topology, PortId port) {
        return topology.name(port.node()) + " port " + port.number();
    }
}
