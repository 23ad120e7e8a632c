package dev.heddle.web.ufm;

import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.Node;
import dev.heddle.policy.audit.AuditEntry;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.groups.Applicant;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.Partitions;
import dev.heddle.policy.partition.PathLimits;
import dev.heddle.web.rpc.Edits;
import dev.heddle.web.rpc.Errors;
import dev.heddle.web.rpc.PartitionScope;
import dev.heddle.web.rpc.View;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** UFM's changes, made to our partitions. */
record UfmPartitions(View view) {
    /** How UFM names a partition that came into being with its first member, and ends with its last. */
    private static final String PASSING = "api_pkey_";

    UfmPartitions {
        view.subnet().requireMaster();
    }

    void create(PKey key, UfmBody body) {
        UnaryOperator<Partition> content = scope().confining(empty ->
                applyQos(body, empty.withName("pkey_" + UfmJson.key(key)).withIpoib(body.ipoib())));
        change(key, options -> owner().create(Optional.of(key), content, view.disputedKeys(), options));
    }

    /** One job's request may turn IPoIB on, but never off under the other members. */
    void add(PKey key, List<Member> members, UfmBody body) {
        boolean ipoib = body.ipoib();
        createOrUpdate(
                key,
                body,
                partition -> partition.withIpoib(ipoib || partition.hasIpoib()).plus(members));
    }

    /**
     * Makes these the members that have a GUID, in one change. Clients send back what they have read, so what a listing
     * cannot show stays: the keywords, and of a member that stays its second key and its host's name.
     */
    void set(PKey key, List<Member> members, UfmBody body) {
        boolean ipoib = body.ipoib();
        createOrUpdate(key, body, partition -> {
            Stream<Member> listed = members.stream()
                    .map(member -> partition
                            .members()
                            .find(member.ports())
                            .map(old -> restated(old, member, body))
                            .orElse(member));
            return partition
                    .withIpoib((body.has("ip_over_ib") || isNew(key)) ? ipoib : partition.hasIpoib())
                    .withMembers(Stream.concat(partition.members().keywords().stream(), listed)
                            .toList());
        });
    }

    private static Member restated(Member old, Member given, UfmBody body) {
        return new Member(
                old.ports(),
                old.access() == Access.BOTH && given.access() == Access.FULL ? Access.BOTH : given.access(),
                body.has("index0") ? given.index0() : old.index0(),
                old.host().isEmpty() ? given.host() : old.host());
    }

    private void createOrUpdate(PKey key, UfmBody body, UnaryOperator<Partition> edit) {
        UnaryOperator<Partition> confined = scope().confining(partition ->
                applyQos(body, edit.apply(isNew(key) ? partition.withName(PASSING + UfmJson.key(key)) : partition)));
        change(key, options -> owner().createOrUpdate(key, confined, view.disputedKeys(), options));
    }

    /** For use within a change, where the policy is the current one. */
    private boolean isNew(PKey key) {
        return owner().policy().find(key).isEmpty();
    }

    /** Clients repeat a removal until it succeeds, so one that finds nothing to remove does. */
    void remove(PKey key, Predicate<Member> leaves) {
        change(
                key,
                options -> owner().removeMembers(
                                key, leaves, rest -> rest.name().startsWith(PASSING), view.disputedKeys(), options));
    }

    void setQos(PKey key, UfmBody body) {
        change(
                key,
                options -> owner().update(key, partition -> applyQos(body, partition), view.disputedKeys(), options));
    }

    void delete(PKey key) {
        change(key, options -> owner().delete(key, options));
    }

    /** Every change passes here, to be held against the caller's scope and audited. */
    private void change(PKey key, Function<ChangeOptions, ?> change) {
        scope().require(key);
        ChangeOptions options = Edits.begin(view.subnet(), false, "")
                .rewording((names, entry) ->
                        new AuditEntry(entry.message() + ", through the UFM routes", entry.subject()));
        Errors.checking("pkey", () -> change.apply(options));
    }

    private PartitionScope scope() {
        return new PartitionScope(owner(), "pkey");
    }

    /**
     * UFM's values are limits, and a group's are what every member must reach. So the broadcast group gets the largest
     * MTU that all hosts can carry, and keeps the rate that any link has.
     */
    private Partition applyQos(UfmBody body, Partition partition) {
        Optional<Mtu> mtu = body.mtuLimit();
        Optional<Rate> rate = body.rateLimit();
        PathLimits limits = new PathLimits(
                mtu.orElse(partition.limits().mtu()),
                rate.orElse(partition.limits().rate()));
        GroupParameters group = partition.parameters();
        return partition
                .withLimits(limits)
                .withQos(
                        mtu.isPresent() ? limits.cap(smallestHostMtu()) : group.mtu(),
                        rate.isPresent() ? limits.cap(GroupParameters.DEFAULT.rate()) : group.rate(),
                        body.serviceLevel().orElse(group.sl()));
    }

    /** No less than the usual group's, or one odd port would lower it for all. */
    private Mtu smallestHostMtu() {
        Mtu usual = GroupParameters.DEFAULT.mtu();
        return view.topology().nodes().stream()
                .filter(Node::isHost)
                .map(view::device)
                .flatMap(host -> host.ports().stream()
                        .filter(FabricPort::isActive)
                        .map(port -> Applicant.of(host, port).mtu()))
                .filter(mtu -> mtu.compareTo(usual) >= 0)
                .min(Comparator.naturalOrder())
                .orElse(usual);
    }

    private Partitions owner() {
        return view.subnet().partitions();
    }
}
