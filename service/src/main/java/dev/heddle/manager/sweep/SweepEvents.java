package dev.heddle.manager.sweep;

import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.event.Retention;
import dev.heddle.manager.snapshot.Assessment;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.discover.LocalPortException;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Plan;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.RoutingWarning;
import dev.heddle.plan.UnroutableException;
import dev.heddle.plan.routing.engine.EngineOptions;
import dev.heddle.policy.audit.Subject;
import dev.heddle.policy.job.Jobs;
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

/** Tells in events how each sweep went, and how its routes and problems differ from those before. */
final class SweepEvents {
    private static final Logger LOG = System.getLogger(SweepEvents.class.getName());
    private static final int MAX_PER_KIND = 50;

    private final EventLog events;
    private boolean announcementOwed;
    private List<RoutingWarning> warned = List.of();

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
            tell(before, after);
        }
        // A scheduler starts and ends jobs all day, which says nothing about the subnet.
        boolean forJobs = !report.changes().inCabling() && Jobs.CAUSES.containsAll(report.causes());
        announcementOwed |= report.changes().inCabling() || (report.sets() > 0 && !forJobs);
        if (announcementOwed
                && report.state() == SweepReport.State.SUCCEEDED
                && after.assessment().up()) {
            announcementOwed = false;
            subnetUp(after, report);
        }
        Event end = events.draft(
                EventType.SWEEP_FINISHED, "sweep " + report.id() + " ended as " + report.state(), Subject.NONE);
        events.add(report.wasQuiet() ? end : end.ending(report, forJobs ? Retention.JOB_SWEEPS : Retention.SWEEPS));
    }

    private void tell(Snapshot before, Snapshot after) {
        routing(before, after);
        after.plan().map(Plan::routes).ifPresent(routes -> warn(routes, before, after));
        Assessment now = after.assessment();
        added(before.assessment().problems(), now.problems(), problem -> List.of(problem.kind(), problem.port()))
                .stream()
                .filter(problem -> problem.kind() != Problem.Kind.TABLES_UNCONFIRMED)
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

    /** Hosts come and go all day, so a list of them is told of once, until it is complete again or is changed. */
    private void warn(RoutePlan routes, Snapshot before, Snapshot after) {
        EngineOptions options = routes.policy().options();
        boolean sameLists = before.plan()
                .filter(plan -> plan.routes().policy().options().equals(options))
                .isPresent();
        List<RoutingWarning> warnings = after.routingWarnings(options);
        added(
                        sameLists ? warned : List.of(),
                        warnings,
                        warning -> warning.setting().equals(RoutingWarning.ROOTS)
                                ? warning
                                : List.of(warning.kind(), warning.setting()))
                .forEach(warning -> events.add(EventType.ROUTING_WARNING, warning.detail()));
        warned = warnings;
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
