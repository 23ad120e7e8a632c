package dev.heddle.web.rpc;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.policy.partition.Exclusivity;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.Members;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.Partitions;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Holds a change of partitions against the caller's scope. A key in range is not enough: a partition that took in
 * another tenant's host would be a way into that tenant.
 */
public record PartitionScope(Partitions owner, String field) {

    /** Returns the key, unless the caller may not change its partition. */
    public PKey require(PKey key) {
        Caller.requireScope(field, key);
        return key;
    }

    /** A port has one entry for each service ID, so a confined caller must not take that of another tenant's port. */
    void requireMember(PKey key, Guid port) {
        require(key);
        if (Caller.scope().isPresent()
                && owner.knownPolicy()
                        .find(key)
                        .filter(partition -> partition.lists(port))
                        .isEmpty()) {
            throw Caller.outOfScope(field, "port " + port + ", which partition " + key.limited() + " does not list,");
        }
    }

    /** The same edit, which refuses what the caller may not do. It runs within the change, on the current policy. */
    public UnaryOperator<Partition> confining(UnaryOperator<Partition> edit) {
        return old -> {
            Partition edited = edit.apply(old);
            check(owner.policy(), edited);
            return edited;
        };
    }

    /** As {@link #confining}, for an edit of several partitions that deletes none. */
    UnaryOperator<PartitionPolicy> confiningAll(UnaryOperator<PartitionPolicy> edit) {
        return before -> {
            PartitionPolicy after = edit.apply(before);
            after.partitions().values().stream()
                    .filter(partition -> !before.find(partition.key()).equals(Optional.of(partition)))
                    .forEach(partition -> check(before, partition));
            return after;
        };
    }

    private void check(PartitionPolicy before, Partition edited) {
        if (Caller.scope().isEmpty()) {
            return;
        }
        require(edited.key());
        Optional<Partition> old = before.find(edited.key());
        if (old.filter(Partition::exclusive).isPresent() && !edited.exclusive()) {
            throw Caller.outOfScope(field, "making an exclusive partition shared");
        }
        // A second partition of one name would make the first unreachable by it.
        if (!edited.name().isEmpty()
                && old.filter(was -> was.name().equalsIgnoreCase(edited.name())).isEmpty()
                && before.partitions().values().stream()
                        .anyMatch(other ->
                                other.name().equalsIgnoreCase(edited.name()) && !Caller.mayChange(other.key()))) {
            throw Caller.outOfScope(field, "the name of another partition");
        }
        Members had = old.map(Partition::members).orElse(Members.NONE);
        for (Member keyword : edited.members().keywords()) {
            if (!had.find(keyword.ports()).equals(Optional.of(keyword))) {
                throw Caller.outOfScope(field, "the keyword " + keyword.ports());
            }
        }
        Exclusivity exclusivity = new Exclusivity(owner.seen());
        exclusivity
                .clashes(
                        Exclusivity.places(edited, edited.members().notIn(had)).toList(),
                        before,
                        other -> !Caller.mayChange(other.key()))
                .findFirst()
                .ifPresent(clash -> {
                    throw Caller.outOfScope(field, exclusivity.describe(clash) + ", which");
                });
    }
}
