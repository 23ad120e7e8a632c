package dev.heddle.manager.sweep;

import dev.heddle.manager.counters.BadLinkSettings;
import dev.heddle.manager.counters.LinkHold;
import dev.heddle.manager.counters.LinkHold.Cause;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.history.History;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.BadLinks.Reprieve;
import dev.heddle.policy.audit.Subject;
import dev.heddle.util.text.Counted;
import dev.heddle.util.text.TimeSpans;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Tells in events which links are held, which return, and which are bad and stay in use. */
record HoldEvents(EventLog events, History history, InstantSource clock, Supplier<BadLinkSettings> settings) {
    static final String ONLY_WAY = "it is the only way to some switch";

    /** At one time. The others share one event. */
    private static final int MAX_REFUSALS_NAMED = 20;

    static String words(Reprieve reprieve, Labels labels) {
        if (reprieve instanceof Reprieve.UplinkCap cap) {
            return "bad-links.max-uplink-share lets " + cap.allowed() + " of the " + Counted.of(cap.uplinks(), "uplink")
                    + " of " + labels.of(cap.sw()) + " be held";
        }
        return reprieve instanceof Reprieve.FabricCap cap
                ? "bad-links.max-fabric-share lets " + cap.allowed() + " of the " + Counted.of(cap.links(), "link")
                        + " between switches be held"
                : ONLY_WAY;
    }

    void announce(Map<Link, LinkHold> before, Map<Link, LinkHold> after, Topology topology) {
        Labels labels = topology.labels();
        List<LinkHold> refused = new ArrayList<>();
        for (LinkHold hold : after.values()) {
            LinkHold last = before.get(hold.link());
            if (last != null
                    && last.state() == hold.state()
                    && (last.cause() == hold.cause() || hold.cause() != Cause.ERRORS)) {
                continue;
            }
            if (hold.isHeld()) {
                add(
                        EventType.LINK_HELD,
                        hold.link(),
                        labels,
                        "is kept out of routing" + term(hold) + ", as " + hold.detail());
            } else if (hold.cause() == Cause.ERRORS) {
                refused.add(hold);
            }
        }
        for (LinkHold last : before.values()) {
            LinkHold hold = after.get(last.link());
            if (last.isHeld() && topology.has(last.link()) && (hold == null || !hold.isHeld())) {
                add(
                        EventType.LINK_RELEASED,
                        last.link(),
                        labels,
                        "is no longer held" + (hold == null ? ", as " + relief(last) : ", although " + hold.detail()));
            }
        }
        announceRefusals(refused, labels);
    }

    private void announceRefusals(List<LinkHold> refused, Labels labels) {
        refused.stream()
                .limit(MAX_REFUSALS_NAMED)
                .forEach(hold -> add(
                        EventType.LINK_HOLD_REFUSED, hold.link(), labels, "stays in use, although " + hold.detail()));
        if (refused.size() > MAX_REFUSALS_NAMED) {
            List<PortId> rest = refused.stream()
                    .skip(MAX_REFUSALS_NAMED)
                    .flatMap(hold -> Stream.of(hold.link().a(), hold.link().b()))
                    .toList();
            String words = "and so for " + Counted.of(refused.size() - MAX_REFUSALS_NAMED, "more link");
            events.add(events.draft(EventType.LINK_HOLD_REFUSED, words, Subject.of(rest)));
        }
    }

    private String relief(LinkHold ended) {
        return switch (ended.cause()) {
            case FLAPPING -> "it has stayed up";
            case UNCONFIGURABLE -> "its ports have taken their settings";
            case ERRORS -> settings.get().hold() ? "it has counted no error on probation" : "holds for errors are off";
        };
    }

    private String term(LinkHold hold) {
        Instant release = hold.release();
        if (release == null) {
            return "";
        }
        String span = TimeSpans.of(
                Duration.between(clock.instant(), release).plusMillis(500).truncatedTo(ChronoUnit.SECONDS));
        return hold.cause() == Cause.ERRORS ? " for at least " + span : " for " + span;
    }

    private void add(EventType type, Link link, Labels labels, String words) {
        Event event = events.draft(
                type, "the link " + labels.of(link) + " " + words, Subject.of(List.of(link.a(), link.b())));
        events.add(history.expectedFaults().covers(link) ? event.expected() : event);
    }
}
