package dev.heddle.web.rpc;

import dev.heddle.manager.history.Missing;
import dev.heddle.manager.snapshot.DrainState;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.drain.Drains;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Drains to messages and back, and their resource names. */
record DrainMessages(View view) {
    dev.heddle.api.v1.Drain.Builder message(Drain drain, Set<Link> avoided) {
        var message = dev.heddle.api.v1.Drain.newBuilder()
                .setName(view.name() + "/drains/" + ResourceName.idOf(drain.place()))
                .setForce(drain.forced())
                .setReason(drain.reason())
                .setState(
                        Enums.like(DrainState.of(drain, avoided, view.snapshot()), dev.heddle.api.v1.Drain.State.class))
                .setPort(view.refs().port(drain.place()))
                .setCreator(drain.creator())
                .setEtag(drain.etag());
        drain.knownCreateTime().map(Replies::timestamp).ifPresent(message::setCreateTime);
        for (Link link : Drains.linksOf(drain, view.topology())) {
            if (avoided.contains(link)) {
                message.addAvoidedLinks(view.refs().link(link));
            } else {
                message.addKeptLinks(view.refs().link(link));
            }
        }
        return drain.isSwitch()
                ? message.setSwitch(drain.place().node().toString())
                : message.setLink(ResourceName.idOf(drain.place()));
    }

    Drain read(dev.heddle.api.v1.Drain asked) {
        Names names = view.names();
        PortId place =
                switch (asked.getTargetCase()) {
                    case LINK -> names.link("drain.link", asked.getLink()).a();
                    case SWITCH -> new PortId(names.aSwitch("drain.switch", asked.getSwitch()), 0);
                    case TARGET_NOT_SET -> throw Errors.invalid("drain", "must name a link or a switch");
                };
        String reason = asked.getReason();
        if (reason.length() > Drain.MAX_REASON || reason.chars().anyMatch(Character::isISOControl)) {
            throw Errors.invalid("drain.reason", "must be one line of at most " + Drain.MAX_REASON + " characters");
        }
        return new Drain(
                place,
                asked.getForce(),
                reason,
                Caller.name(),
                view.subnet().clock().instant().truncatedTo(ChronoUnit.MILLIS),
                0);
    }

    /** A drain outlives what it drains, so it is also found by the last names of its switch, or of either end of its link. */
    Drain find(ResourceName name) {
        Drains drains = view.subnet().drains();
        return drains.known().stream()
                .filter(drain -> ResourceName.idOf(drain.place()).equalsIgnoreCase(name.id()))
                .findFirst()
                .or(() -> withFarEnd(place(name.id()))
                        .flatMap(end -> drains.find(end, view.topology()).stream())
                        .findFirst())
                .orElseThrow(() -> Errors.notFound("name", "there is no drain '" + name.id() + "'"));
    }

    private PortId place(String id) {
        Names names = view.namesWithMissing();
        return Names.isPortId(id) && names.find(id).isEmpty() ? names.portById("name", id) : names.port("name", id);
    }

    private Stream<PortId> withFarEnd(PortId place) {
        Stream<PortId> ofMissingLink = view.subnet().history().missing().links().stream()
                .filter(missing -> missing.state() != Missing.State.REPLACED)
                .map(missing -> List.of(missing.link().a(), missing.link().b()))
                .filter(ends -> ends.contains(place))
                .flatMap(List::stream);
        return Stream.concat(Stream.of(place), ofMissingLink);
    }
}
