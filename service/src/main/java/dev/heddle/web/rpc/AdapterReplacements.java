package dev.heddle.web.rpc;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.heddle.api.v1.AdapterReplacement;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.PortRef;
import dev.heddle.api.v1.ReplaceAdaptersRequest;
import dev.heddle.ib.Guid;
import dev.heddle.manager.history.SeenNode;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.policy.audit.AuditEntry;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.partition.MemberEdits;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.Partitions;
import dev.heddle.policy.partition.PortSelector;
import dev.heddle.policy.partition.Replacement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The members of one policy whose adapters have been replaced, and the change that mends them. */
final class AdapterReplacements {
    private static final int SHOWN_IN_AUDIT = 16;

    private final View view;
    private final PartitionPolicy policy;
    private final Partitions owner;
    private final Map<Guid, Replacement> byOldPort = new TreeMap<>();

    AdapterReplacements(View view, PartitionPolicy policy) {
        this.view = view;
        this.policy = policy;
        owner = view.subnet().partitions();
        List<Node> missing = view.subnet().history().missingNodes().stream()
                .map(SeenNode::node)
                .toList();
        Replacement.in(policy, view.topology(), missing)
                .forEach(replacement -> byOldPort.put(replacement.old().guid(), replacement));
    }

    Optional<Replacement> of(PortSelector member) {
        return Optional.ofNullable(member instanceof PortSelector.Port port ? byOldPort.get(port.guid()) : null);
    }

    /** Those that a request names, by the old ports alone: the new ones can call themselves anything. */
    List<Replacement> named(ReplaceAdaptersRequest request) {
        List<Replacement> named = new PartitionMembers(view)
                        .among(
                                byOldPort.values().stream()
                                        .map(one -> one.member(policy))
                                        .toList(),
                                "ports",
                                request.getPortsList(),
                                "is no absent member of a partition with another port in its place")
                        .stream()
                        .flatMap(port -> of(port).stream())
                        .toList();
        Set<Guid> found = named.stream().map(one -> one.successor().guid()).collect(toSet());
        Set<Guid> expected = Set.copyOf(Fields.each(
                "new_port_guids",
                request.getNewPortGuidsList(),
                (field, text) -> Errors.checking(field, () -> Guid.parse(text))));
        if (!expected.isEmpty() && !expected.equals(found)) {
            throw Errors.of(
                    ErrorReason.NOT_ALLOWED,
                    "new_port_guids",
                    "the ports in those places are "
                            + found.stream().sorted().map(Guid::toString).collect(joining(", ")));
        }
        return named;
    }

    void apply(List<Replacement> replacements, ChangeOptions options) {
        Map<Guid, Guid> successors = replacements.stream()
                .collect(toMap(one -> one.old().guid(), one -> one.successor().guid()));
        String what = replacements.stream()
                .limit(SHOWN_IN_AUDIT)
                .map(one -> one.describe(policy, view.topology(), owner.seen()) + ". ")
                .collect(joining());
        owner.updateAll(
                new PartitionScope(owner, "ports").confiningAll(now -> {
                    options.requireCurrent(now::etag);
                    return new MemberEdits(owner.seen()).replace(now, successors);
                }),
                options.rewording((names, entry) -> new AuditEntry(what + entry.message(), entry.subject())));
    }

    AdapterReplacement message(Replacement replacement) {
        EndPort old = replacement.old();
        return AdapterReplacement.newBuilder()
                .setOldPort(PortRef.newBuilder()
                        .setNodeGuid(old.node().guid().toString())
                        .setDescription(old.node().description())
                        .setPort(old.port().number())
                        .setPortGuid(old.guid().toString())
                        .setLabel(view.refs().port(old.id()).getLabel()))
                .setNewPort(view.refs().port(replacement.successor().id()))
                .setSwitchPort(view.refs().port(replacement.place()))
                .addAllPkeys(PartitionMessages.spelled(replacement.partitions()))
                .build();
    }
}
