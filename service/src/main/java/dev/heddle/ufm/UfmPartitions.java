package dev.heddle.ufm;

import dev.heddle.change.ChangeOptions;
import dev.heddle.change.RefusedException;
import dev.heddle.ib.PKey;
import dev.heddle.partition.Member;
import dev.heddle.partition.Partition;
import dev.heddle.partition.Partitions;
import dev.heddle.partition.Selector;
import dev.heddle.rpc.Edits;
import dev.heddle.rpc.Errors;
import dev.heddle.rpc.View;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** UFM's changes, made to our partitions. */
record UfmPartitions(View view) {
    /** How UFM names a partition that came into being with its first member, and ends with its last. */
    private static final String PASSING = "api_pkey_";

    UfmPartitions {
        view.subnet().requireMaster();
    }

    void create(PKey key, UfmBody body) {
        UnaryOperator<Partition> content = empty ->
                body.applyQos(empty.withName("pkey_" + UfmJson.key(key)).withIpoib(body.ipoib()));
        Errors.checking(
                "pkey", () -> owner().create(Optional.of(key), content, view.disputedKeys(), ChangeOptions.APPLY));
        record(key, "created");
    }

    /** One job's request may turn IPoIB on, but never off under the other members. */
    void add(PKey key, List<Member> members, UfmBody body) {
        boolean ipoib = body.ipoib();
        Errors.checking(
                "pkey",
                () -> owner().createOrUpdate(
                                key,
                                partition -> {
                                    boolean isNew = owner().policy().find(key).isEmpty();
                                    Partition named =
                                            isNew ? partition.withName(PASSING + UfmJson.key(key)) : partition;
                                    return body.applyQos(named.withIpoib(ipoib || partition.hasIpoib())
                                            .plus(members));
                                },
                                view.disputedKeys()));
        record(key, "gained or changed " + members.size() + " of its members");
    }

    /** Clients repeat a removal until it succeeds, so one that finds nothing to remove does. */
    void remove(PKey key, Predicate<Member> leaves) {
        Set<Selector> leaving = owner().storedPolicy().find(key).stream()
                .flatMap(partition -> partition.members().stream())
                .filter(leaves)
                .map(Member::ports)
                .collect(Collectors.toSet());
        if (leaving.isEmpty()) {
            return;
        }
        try {
            Partition rest = owner().update(
                            key, partition -> partition.minus(leaving), view.disputedKeys(), ChangeOptions.APPLY);
            record(key, "lost " + leaving.size() + " of its members");
            if (rest.members().isEmpty() && rest.name().startsWith(PASSING)) {
                owner().delete(key, new ChangeOptions(false, rest.etag()));
                record(key, "deleted with its last member");
            }
        } catch (RefusedException overtaken) {
            // Another caller has deleted the partition meanwhile, or has given it a new member.
            if (overtaken.reason() != RefusedException.Reason.NOT_FOUND
                    && overtaken.reason() != RefusedException.Reason.STALE) {
                throw overtaken;
            }
        }
    }

    void setQos(PKey key, UfmBody body) {
        Errors.checking("pkey", () -> owner().update(key, body::applyQos, view.disputedKeys(), ChangeOptions.APPLY));
        record(key, "had its MTU, rate and SL set");
    }

    void delete(PKey key) {
        Errors.checking("pkey", () -> owner().delete(key, ChangeOptions.APPLY));
        record(key, "deleted");
    }

    private Partitions owner() {
        return view.subnet().partitions();
    }

    private void record(PKey key, String what) {
        Edits.record(
                view.subnet(),
                ChangeOptions.APPLY,
                "partition " + key + " " + what + ", through the UFM routes",
                List.of());
    }
}
