package dev.heddle.web.rpc;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.acknowledgement.Acknowledgement;
import dev.heddle.policy.acknowledgement.Acknowledgement.Target;
import dev.heddle.policy.drain.Drain;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Acknowledgements to messages and back. What they name may be missing from the fabric. */
record AcknowledgementMessages(View view) {
    private static final String PATH = "acknowledgement.";

    private record Named(Target target, String subject, List<PortId> places) {}

    dev.heddle.api.v1.Acknowledgement message(Acknowledgement known) {
        var message = dev.heddle.api.v1.Acknowledgement.newBuilder()
                .setName(view.name() + "/acknowledgements/" + ResourceName.idOf(known.id()))
                .setReason(known.reason())
                .setExpireTime(Replies.timestamp(known.expireTime()))
                .addAllPorts(known.places().stream().map(view.refs()::port).toList())
                .setCreator(known.creator())
                .setCreateTime(Replies.timestamp(known.createTime()))
                .setEtag(known.etag());
        return switch (known.target()) {
            case LINK -> message.setLink(known.subject()).build();
            case SWITCH -> message.setSwitch(known.subject()).build();
            case HOST -> message.setHost(known.subject()).build();
        };
    }

    Acknowledgement read(dev.heddle.api.v1.Acknowledgement asked) {
        Named named =
                switch (asked.getTargetCase()) {
                    case LINK -> link(PATH + "link", asked.getLink());
                    case SWITCH -> aSwitch(PATH + "switch", asked.getSwitch());
                    case HOST -> hosts(PATH + "host", asked.getHost());
                    case TARGET_NOT_SET ->
                        throw Errors.invalid("acknowledgement", "must name a link, a switch or a host");
                };
        String reason = asked.getReason().strip();
        if (reason.isEmpty()
                || reason.length() > Drain.MAX_REASON
                || reason.chars().anyMatch(Character::isISOControl)) {
            throw Errors.invalid(PATH + "reason", "must be one line of 1 to " + Drain.MAX_REASON + " characters");
        }
        if (!asked.hasTtl() && !asked.hasExpireTime()) {
            throw Errors.invalid(PATH + "ttl", "an acknowledgement needs an end: give ttl or expireTime");
        }
        Instant now = JobReader.now(view);
        Instant end = JobReader.leaseEnd(
                PATH,
                asked.hasExpireTime() ? asked.getExpireTime() : null,
                asked.hasTtl() ? asked.getTtl() : null,
                now);
        // A host chooses its own name, and PostgreSQL stores no NUL in a text.
        String subject = named.subject().replaceAll("\\p{Cc}", "?");
        return new Acknowledgement(named.target(), subject, named.places(), reason, Caller.name(), now, end, 0);
    }

    /** An acknowledgement may outlive all memory of its subject, so its name is not looked up in the fabric. */
    Acknowledgement find(ResourceName name) {
        List<Acknowledgement> all = view.subnet().acknowledgements().known();
        Optional<PortId> place = NameSyntax.numberedPort(name.id())
                .flatMap(port -> Names.asGuid(port.node()).map(node -> new PortId(node, port.number())));
        return all.stream()
                .filter(known -> place.filter(known.places()::contains).isPresent())
                .findFirst()
                .orElseThrow(() -> Errors.notFound("name", "there is no acknowledgement '" + name.id() + "'"));
    }

    /** A port that never had a link will do too, for a cable that the expected topology misses. */
    private Named link(String field, String text) {
        Names names = view.namesWithMissing();
        List<PortId> ends =
                NameSyntax.ends(text.strip()).map(both -> List.of(both.a(), both.b())).orElse(List.of(text)).stream()
                        .map(end -> names.port(field, end))
                        .toList();
        if (ends.get(0).number() == 0) {
            throw Errors.invalid(field, "a switch has many links; name one of its ports, or acknowledge the switch");
        }
        Optional<Link> link = view.lastLinkAt(ends.get(0));
        List<PortId> places = link.map(cable -> List.of(cable.a(), cable.b())).orElse(ends.subList(0, 1));
        if (!places.containsAll(ends)) {
            throw Errors.notFound(field, "no link joins those ports, and none is missing there");
        }
        return new Named(Target.LINK, link.map(labels()::of).orElseGet(() -> labels().of(ends.get(0))), places);
    }

    private Named aSwitch(String field, String text) {
        Guid sw = view.namesWithMissing().aSwitch(field, text);
        return new Named(Target.SWITCH, labels().of(sw), List.of(new PortId(sw, 0)));
    }

    private Named hosts(String field, String text) {
        List<Node> adapters = view.namesWithMissing().nodes(field, text);
        if (adapters.isEmpty() || adapters.stream().anyMatch(Node::isSwitch)) {
            throw Errors.invalid(field, "must name hosts or adapters, and no switch");
        }
        List<Guid> guids = adapters.stream().map(Node::guid).toList();
        return new Named(
                Target.HOST,
                guids.size() == 1
                        ? labels().of(guids.get(0))
                        : view.subnet().history().names().hosts(guids),
                guids.stream().map(guid -> new PortId(guid, 0)).toList());
    }

    private Labels labels() {
        return view.subnet().history().withMissingNodes().labels();
    }
}
