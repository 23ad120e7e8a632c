package dev.heddle.manager.sweep;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import dev.heddle.manager.counters.BadLinkSettings;
import dev.heddle.manager.counters.ErrorWatch;
import dev.heddle.manager.counters.LinkHold;
import dev.heddle.manager.counters.LinkHold.Cause;
import dev.heddle.manager.counters.LinkHold.State;
import dev.heddle.manager.history.Episode;
import dev.heddle.manager.history.Episode.Kind;
import dev.heddle.manager.history.History;
import dev.heddle.manager.history.LinkRecord;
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
import java.util.TreeSet;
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

    /** The links that may have a hold in their record. */
    private final Set<Link> recorded = new TreeSet<>();

    /** As the term found it, until the link records have been read. */
    private @Nullable Fabric found;

    private @Nullable BadLinks standIns;
    private @Nullable Topology cabling;
    private Set<Link> listedUnreliable = Set.of();
    private volatile Map<Link, LinkHold> holds = Map.of();

    LinkHolds(SweepContext context, Fabric found) {
        clock = context.clock();
        history = context.history();
        settings = context.badLinks();
        unreliable = new UnreliableLinks(context.ticker());
        errors = new ErrorWatch(context.ticker(), clock, settings);
        events = new HoldEvents(context.events(), history, clock);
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
        return holds.values().stream().filter(LinkHold::isHeld).map(LinkHold::link).collect(toSet());
    }

    /** @param interrupted the links that have been down since the last sweep */
    void noteCabling(Topology topology, Set<Link> interrupted) {
        unreliable.noteInterruptions(interrupted);
        Topology before = Objects.requireNonNullElse(cabling, topology);
        Stream<Link> added = topology.nodesUnlike(before).stream()
                .flatMap(node -> node.links().stream())
                .filter(link -> !before.has(link));
        Stream.concat(interrupted.stream(), added).filter(topology::joinsSwitches).forEach(errors::noteTraining);
        cabling = topology;
    }

    void noteFailures(Collection<PortId> ports) {
        unreliable.noteFailures(ports);
    }

    /** The time until the first hold on a flapping link runs out, or those of an earlier master are known. */
    long nanosUntilUpdate() {
        if (found != null && history.knowsLinkRecords()) {
            return 0;
        }
        return listedUnreliable.stream()
                .filter(link -> !unreliable.isStubborn(link))
                .mapToLong(unreliable::nanosUntilSteady)
                .min()
                .orElse(Batching.NEVER);
    }

    /** Takes over the holds of an earlier master, as soon as the link records are known. It comes before each capture. */
    void restore(Topology topology) {
        Fabric fabric = found;
        if (fabric == null) {
            return;
        }
        if (!history.knowsLinkRecords()) {
            standIns = standIns == null ? unusedIn(fabric, topology) : standIns;
            return;
        }
        found = null;
        standIns = null;
        errors.restore(history.linkRecords());
        Map<Link, LinkHold> earlier = new TreeMap<>(holds);
        for (LinkRecord record : history.linkRecords()) {
            record.current(Kind.HELD).ifPresent(hold -> {
                unreliable.restore(record.link(), (int) hold.amount(), Duration.between(hold.last(), clock.instant()));
                earlier.putIfAbsent(record.link(), inherit(record, hold, Cause.FLAPPING));
            });
            record.current(Kind.HELD_FOR_ERRORS)
                    .ifPresent(hold -> earlier.put(record.link(), inherit(record, hold, Cause.ERRORS)));
        }
        recorded.addAll(earlier.keySet());
        holds = earlier;
    }

    private static LinkHold inherit(LinkRecord record, Episode hold, Cause cause) {
        return new LinkHold(record.link(), cause, State.HELD, hold.detail(), hold.start(), null);
    }

    /** A held link is Active and carries no route, so links of that kind stay unused while the records are unknown. */
    private BadLinks unusedIn(Fabric fabric, Topology topology) {
        BadLinkSettings caps = settings.get();
        List<Link> unused = new UnusedLinks(fabric).in(topology).stream()
                .filter(link -> caps.hold() && fabric.port(link.a()).filter(FabricPort::isActive).isPresent())
                .toList();
        return unused.isEmpty() ? BadLinks.NONE : new BadLinks(unused, caps.maxUplinkShare(), caps.maxFabricShare());
    }

    Set<Link> unreliable(Topology topology) {
        return unreliable.in(topology);
    }

    BadLinks bad() {
        BadLinks known = errors.badLinks();
        if (standIns == null || standIns.worstFirst().isEmpty()) {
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
            links.unreliable().forEach(link -> others.put(link, describe(link, !plan.usable().has(link))));
            links.bad().worstFirst().stream().filter(topology::has).forEach(link -> errors.suspect(link)
                    .ifPresent(suspect -> forErrors.put(
                            link, describe(link, suspect, plan.reprieves().get(link), topology.labels()))));
        }
        errors.noteHeld(Maps.filterValues(forErrors, LinkHold::isHeld).keySet());
        record(forErrors, others, topology);
        Map<Link, LinkHold> next = new TreeMap<>(others);
        next.putAll(forErrors);
        events.announce(holds, next, topology);
        listedUnreliable = links.unreliable();
        holds = next;
    }

    private LinkHold describe(Link link, boolean held) {
        boolean stubborn = unreliable.isStubborn(link);
        String cause = stubborn ? "its ports cannot be configured" : "it has gone down " + unreliable.downs(link) + " times";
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

    private static LinkHold describe(Link link, ErrorWatch.Suspect suspect, @Nullable Reprieve reprieve, Labels labels) {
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
        recorded.addAll(forErrors.keySet());
        recorded.addAll(others.keySet());
        for (Link link : recorded) {
            Optional<ErrorWatch.Suspect> suspect = errors.suspect(link);
            record(link, Kind.HELD, others.get(link), unreliable.isStubborn(link) ? 0 : unreliable.downs(link));
            if (topology.has(link) || suspect.isEmpty()) {
                record(link, Kind.HELD_FOR_ERRORS, forErrors.get(link), suspect.map(ErrorWatch.Suspect::errorRate).orElse(0.0));
            }
        }
        recorded.removeIf(link -> current(link, Kind.HELD).or(() -> current(link, Kind.HELD_FOR_ERRORS)).isEmpty());
    }

    private void record(Link link, Kind kind, @Nullable LinkHold hold, double amount) {
        Optional<Episode> current = current(link, kind);
        if (hold == null || !hold.isHeld()) {
            current.ifPresent(episode -> history.end(link, kind));
        } else if (current.filter(episode -> episode.amount() == amount).isEmpty()) {
            history.note(link, kind, amount, hold.detail());
        }
    }

    private Optional<Episode> current(Link link, Kind kind) {
        return history.linkRecord(link).flatMap(record -> record.current(kind));
    }
}
