package dev.heddle.web.rpc;

import com.google.common.base.Ascii;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.acknowledgement.Acknowledgement;
import dev.heddle.policy.acknowledgement.Acknowledgement.Target;
import dev.heddle.policy.drain.Drain;
import java.time.Instant;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Acknowledgements to messages and back. What they name may be missing from the fabric. */
record AcknowledgementMessages(View view) {
    private static final String PATH = "acknowledgement.";
    private static final int MAX_SUBJECT_LENGTH = 1000;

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
                    case LINK -> links(PATH + "link", asked.getLink());
                    case SWITCH -> switches(PATH + "switch", asked.getSwitch());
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
        String subject =
                Ascii.truncate(named.subject(), MAX_SUBJECT_LENGTH, "...").replaceAll("\\p{Cc}", "?");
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

    /** Any of its ports finds an acknowledgement, so a caller who means one host must not end that of many unawares. */
    static void requireMeantWhole(Acknowledgement known, String etag) {
        if (etag.isEmpty() && known.isOfSeveral()) {
            throw Errors.of(
                    ErrorReason.NOT_ALLOWED,
                    "etag",
                    "this would end the whole acknowledgement of " + known.describe()
                            + "; give its etag to do so, and acknowledge again what is to stay");
        }
    }

    /** What all names in a list stand for. */
    private Target kind(String field, String list) {
        Names names = view.namesWithMissing();
        Set<Target> kinds = EnumSet.noneOf(Target.class);
        for (String name : new LinkedHashSet<>(names.expand(field, list))) {
            if (names.namesLink(field, name)) {
                kinds.add(Target.LINK);
            } else {
                names.nodes(field, name).forEach(node -> kinds.add(node.isSwitch() ? Target.SWITCH : Target.HOST));
            }
        }
        if (kinds.size() != 1) {
            throw Errors.invalid(field, "links, switches and hosts each need an acknowledgement of their own");
        }
        return kinds.iterator().next();
    }

    private Named links(String field, String list) {
        if (kind(field, list) == Target.SWITCH) {
            throw Errors.invalid(field, "a switch has many links; name one of its ports, or acknowledge the switch");
        }
        List<Named> links = view.namesWithMissing().expand(field, list).stream()
                .distinct()
                .map(name -> link(field, name))
                .distinct()
                .toList();
        return new Named(
                Target.LINK,
                links.stream().map(Named::subject).collect(Collectors.joining(",")),
                links.stream().flatMap(link -> link.places().stream()).toList());
    }

    /** A port that never had a link will do too, for a cable that the expected topology misses. */
    private Named link(String field, String text) {
        Names names = view.namesWithMissing();
        List<PortId> ends =
                NameSyntax.ends(text.strip()).map(both -> List.of(both.a(), both.b())).orElse(List.of(text)).stream()
                        .map(end -> names.port(field, end))
                        .toList();
        Optional<Link> link = view.lastLinkAt(ends.get(0));
        List<PortId> places = link.map(cable -> List.of(cable.a(), cable.b())).orElse(ends.subList(0, 1));
        if (!places.containsAll(ends)) {
            throw Errors.notFound(field, "no link joins those ports, and none is missing there");
        }
        return new Named(Target.LINK, link.map(labels()::of).orElseGet(() -> labels().of(ends.get(0))), places);
    }

    private Named switches(String field, String list) {
        if (kind(field, list) != Target.SWITCH) {
            throw Errors.invalid(field, "must name switches, and no host or port");
        }
        List<Guid> guids = view.namesWithMissing().nodes(field, list).stream()
                .map(Node::guid)
                .toList();
        return new Named(
                Target.SWITCH,
                guids.stream().map(labels()::of).collect(Collectors.joining(",")),
                guids.stream().map(guid -> new PortId(guid, 0)).toList());
    }

    private Named hosts(String field, String list) {
        if (kind(field, list) != Target.HOST) {
            throw Errors.invalid(field, "must name hosts or adapters, and no switch or port");
        }
        List<Node> adapters = view.namesWithMissing().nodes(field, list);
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
