package dev.heddle.web.rpc;

import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.MovePartitionMembersRequest;
import dev.heddle.api.v1.MovePartitionMembersResponse;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.plan.keys.PartitionReport;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.partition.MemberEdits;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.Partitions;
import dev.heddle.policy.partition.PortSelector;
import java.util.Set;
import java.util.function.UnaryOperator;

/** One request to move members between two partitions, with its names looked up. */
final class MemberMove {
    private final Partitions owner;
    private final Guid manager;
    private final PKey from;
    private final PKey to;
    private final String destinationEtag;
    private final Set<PortSelector> ports;

    /** The policy that the move was applied to. */
    private PartitionPolicy before;

    MemberMove(View view, PKey from, MovePartitionMembersRequest request) {
        owner = view.subnet().partitions();
        manager = view.subnet().localPort().guid();
        this.from = from;
        to = PartitionNames.key(view.subnet(), "destination", request.getDestination());
        Caller.requireScope("destination", to);
        destinationEtag = request.getDestinationEtag();
        before = owner.knownPolicy();
        ports = new PartitionMembers(view).in(source(before), "ports", request.getPortsList());
    }

    PartitionPolicy apply(ChangeOptions options) {
        UnaryOperator<PartitionPolicy> move = new PartitionScope(owner, "ports").confiningAll(now -> {
            before = now;
            Partition source = source(now);
            Partition destination = Errors.checking("destination", () -> now.require(to));
            options.requireCurrent(source::etag);
            if (!destinationEtag.isEmpty() && !destinationEtag.equals(destination.etag())) {
                throw Errors.of(ErrorReason.STALE_ETAG, "destination_etag", "is out of date: read the partition again");
            }
            return new MemberEdits(owner.seen()).move(now, source, destination, ports, manager);
        });
        return Errors.checking("ports", () -> owner.updateAll(move, options));
    }

    MovePartitionMembersResponse answer(PartitionMessages messages, PartitionPolicy moved) {
        PartitionReport report = messages.report(moved);
        return MovePartitionMembersResponse.newBuilder()
                .setSource(messages.changed(before.require(from), moved.require(from), report))
                .setDestination(messages.changed(before.require(to), moved.require(to), report))
                .build();
    }

    private Partition source(PartitionPolicy policy) {
        return Errors.checking("name", () -> policy.require(from));
    }
}
