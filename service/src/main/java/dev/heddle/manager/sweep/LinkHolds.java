package dev.heddle.manager.sweep;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.heddle.manager.counters.BadLinkSettings;
import dev.heddle.manager.counters.ErrorWatch;
import dev.heddle.manager.counters.LinkHold;
import dev.heddle.manager.counters.LinkHold.Cause;
import dev.heddle.manager.counters.LinkHold.State;
import dev.heddle.manager.history.Episode;
import dev.heddle.manager.history.Episode.Kind;
import dev.heddle.manager.history.History;
import dev.heddle.manager.history.LinkHistory;
import dev.heddle.manager.sweep.schedule.Batching;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.BadLinks;
import dev.heddle.plan.BadLinks.Reprieve;
import dev.heddle.plan.HeldLinks;
import dev.heddle.plan.SubnetPolicy;
import dev.heddle.policy.drain.UnusedLinks;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the planner which links between switches are bad, and tells the operator and the link records what became of
 * them. It lasts for one term as master. The sweep's thread owns it, and any thread may call what is public.
 */
public final class LinkHolds {
    private final InstantSource clock;
    private final History history;
    private final Supplier<BadLinkSettings> settings;
    private final UnreliableLinks unreliable;
    private final ErrorWatch errors;
    private final HoldEvents events;
    private final HoldRecords records;

    /** As the term found it, until its first capture. */
    private @Nullable Fabric found;

    private BadLinks standIns = BadLinks.NONE;
    private Set<Link> held = Set.of();
    private @Nullable Topology cabling;
    private Set<Link> listedUnreliable = Set.of();
    private volatile Map<Link, LinkHold> holds = Map.of();

    LinkHolds(SweepContext context, Fabric found) {
        clock = context.clock();
        history = context.history();
        settings = context.badLinks();
        unreliable = new UnreliableLinks(context.ticker());
        errors = new ErrorWatch(context.ticker(), clock, settings);
        events = new HoldEvents(context.events(), history, clock, settings);
        records = new HoldRecords(history, context.ticker());
        this.found = found;
    }

    public ErrorWatch errorWatch() {
        return errors;
    }

    /** Held links first. Each new error puts off a release, and takes no sweep to do so. */
    public List<LinkHold> all() {
        return holds.values().stream()
                .map(hold -> errors.suspect(hold.link())
                        .filter(suspect -> hold.cause() == Cause.ERRORS)
                        .map(suspect -> hold.withRelease(suspect.release()))
                        .orElse(hold))
                .sorted(Comparator.comparing(LinkHold::state))
                .toList();
    }

    Set<Link> held() {
        return held;
    }

    /** @param interrupted the links that have been down since the last sweep */
    void noteCabling(Topology topology, Set<Link> interrupted) {
        unreliable.noteInterruptions(interrupted);
        Topology before = Objects.requireNonNullElse(cabling, topology);
        Stream<Link> added = topology.nodesUnlike(before).stream()
                .flatMap(node -> node.links().stream())
                .filter(link -> !before.has(link));
        Stream.concat(interrupted.stream(), added)
                .filter(topology::joinsSwitches)
                .forEach(errors::noteTraining);
        cabling = topology;
    }

    void noteFailures(Collection<PortId> ports) {
        unreliable.noteFailures(ports);
    }

    /** The time until the first hold on a flapping link runs out, or the link records call for a sweep. */
    long nanosUntilUpdate() {
        if (records.differFrom(held, this::isAwayOnProbation)) {
            return 0;
        }
        return listedUnreliable.stream()
                .filter(link -> !unreliable.isStubborn(link))
                .mapToLong(unreliable::nanosUntilSteady)
                .min()
                .orElse(Batching.NEVER);
    }

    private boolean isAwayOnProbation(Link link) {
        return !holds.containsKey(link) && errors.suspect(link).isPresent();
    }

    /** Takes over the holds of other masters, as far as their records have come in. It comes before each capture. */
    void restore(Topology topology) {
        if (history.knowsLinkRecords()) {
            standIns = BadLinks.NONE;
        } else if (found != null) {
            standIns = unusedIn(found, topology);
        }
        found = null;
        List<LinkHistory> news = records.takeNews();
        if (news.isEmpty()) {
            return;
        }
        errors.restore(news);
        Map<Link, LinkHold> earlier = new TreeMap<>(holds);
        for (LinkHistory record : news) {
            record.current(Kind.HELD).ifPresent(hold -> {
                unreliable.restore(record.link(), (int) hold.amount(), Duration.between(hold.last(), clock.instant()));
                earlier.putIfAbsent(record.link(), inherit(record, hold, Cause.FLAPPING));
            });
            record.current(Kind.HELD_FOR_ERRORS)
                    .ifPresent(hold -> earlier.put(record.link(), inherit(record, hold, Cause.ERRORS)));
        }
        holds = earlier;
    }

    private static LinkHold inherit(LinkHistory record, Episode hold, Cause cause) {
        return new LinkHold(record.link(), cause, State.HELD, hold.detail(), hold.start(), null);
    }

    /** A held link is Active and carries no route, so links of that kind stay unused while the records are unknown. */
    private BadLinks unusedIn(Fabric fabric, Topology topology) {
        BadLinkSettings caps = settings.get();
        List<Link> unused = new UnusedLinks(fabric)
                .in(topology).stream()
                        .filter(link -> caps.hold()
                                && fabric.port(link.a())
                                        .filter(FabricPort::isActive)
                                        .isPresent())
                        .toList();
        return unused.isEmpty() ? BadLinks.NONE : new BadLinks(unused, caps.maxUplinkShare(), caps.maxFabricShare());
    }

    Set<Link> unreliable(Topology topology) {
        return unreliable.in(topology);
    }

    BadLinks bad() {
        BadLinks known = errors.badLinks();
        if (standIns.worstFirst().isEmpty()) {
            return known;
        }
        List<Link> all = Stream.concat(standIns.worstFirst().stream(), known.worstFirst().stream())
                .distinct()
                .toList();
        return new BadLinks(all, settings.get().maxUplinkShare(), settings.get().maxFabricShare());
    }

    /** Announces and records what the planner will make of these links. */
    void review(Topology topology, SubnetPolicy.Links links) {
        Map<Link, LinkHold> forErrors = new TreeMap<>();
        Map<Link, LinkHold> others = new TreeMap<>();
        if (!links.unreliable().isEmpty() || !links.bad().worstFirst().isEmpty()) {
            HeldLinks plan = HeldLinks.of(topology, links);
            links.unreliable()
                    .forEach(link ->
                            others.put(link, describe(link, !plan.usable().has(link))));
            links.bad().worstFirst().stream()
                    .filter(topology::has)
                    .forEach(link -> errors.suspect(link)
                            .ifPresent(suspect -> forErrors.put(
                                    link,
                                    describe(link, suspect, plan.reprieves().get(link), topology.labels()))));
        }
        errors.noteHeld(Maps.filterValues(forErrors, LinkHold::isHeld).keySet());
        record(forErrors, others, topology);
        Map<Link, LinkHold> next = new TreeMap<>(others);
        next.putAll(forErrors);
        events.announce(holds, next, topology);
        listedUnreliable = links.unreliable();
        holds = next;
        held = Set.copyOf(Maps.filterValues(next, LinkHold::isHeld).keySet());
    }

    private LinkHold describe(Link link, boolean held) {
        boolean stubborn = unreliable.isStubborn(link);
        String cause =
                stubborn ? "its ports cannot be configured" : "it has gone down " + unreliable.downs(link) + " times";
        LinkHold before = holds.get(link);
        Instant now = clock.instant();
        return new LinkHold(
                link,
                stubborn ? Cause.UNCONFIGURABLE : Cause.FLAPPING,
                held ? State.HELD : State.NEEDED,
                held ? cause : cause + "; " + HoldEvents.ONLY_WAY,
                before == null ? now : before.start(),
                stubborn ? null : now.plusNanos(unreliable.nanosUntilSteady(link)));
    }

    private static LinkHold describe(
            Link link, ErrorWatch.Suspect suspect, @Nullable Reprieve reprieve, Labels labels) {
        return new LinkHold(
                link,
                Cause.ERRORS,
                reprieve == null ? State.HELD : reprieve instanceof Reprieve.OnlyWay ? State.NEEDED : State.CAPPED,
                reprieve == null ? suspect.detail() : suspect.detail() + "; " + HoldEvents.words(reprieve, labels),
                suspect.start(),
                suspect.release());
    }

    /** A bad link that is down keeps its hold, so that the next master does not use it when it returns. */
    private void record(Map<Link, LinkHold> forErrors, Map<Link, LinkHold> others, Topology topology) {
        for (Link link :
                ImmutableSortedSet.copyOf(Iterables.concat(records.open(), forErrors.keySet(), others.keySet()))) {
            Optional<ErrorWatch.Suspect> suspect = errors.suspect(link);
            records.write(link, Kind.HELD, others.get(link), unreliable.isStubborn(link) ? 0 : unreliable.downs(link));
            if (topology.has(link) || suspect.isEmpty()) {
                double rate = suspect.map(ErrorWatch.Suspect::errorRate).orElse(0.0);
                records.write(link, Kind.HELD_FOR_ERRORS, forErrors.get(link), rate);
            }
        }
    }
}
