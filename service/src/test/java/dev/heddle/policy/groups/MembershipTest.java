package dev.heddle.policy.groups;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static dev.heddle.policy.groups.GroupParameters.DEFAULT;
import static dev.heddle.policy.groups.JoinState.FULL;
import static dev.heddle.policy.groups.Membership.BROADCAST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.groups.GroupStore.StoredGroup;
import dev.heddle.util.change.HeadStore;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.RefusedException.Reason;
import dev.heddle.util.change.Replicas;
import dev.heddle.util.change.Resource;
import dev.heddle.util.change.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MembershipTest {
    private static final Gid A = Gid.parse("ff12::a");
    private static final Gid B = Gid.parse("ff12::b");
    private static final Gid C = Gid.parse("ff12::c");
    private static final Set<PKey> GOVERNED = Set.of(PKey.DEFAULT.limited());

    /** A store in memory, in which a test can make something happen during each write. */
    private static final class Memory implements GroupStore {
        private final GroupStore rows = GroupStore.inMemory();
        Runnable duringWrite = () -> {};

        @Override
        public List<StoredGroup> load() {
            return rows.load();
        }

        @Override
        public void save(GroupDefinition group, Map<Guid, JoinState> changed, long revision) {
            duringWrite.run();
            rows.save(group, changed, revision);
        }

        @Override
        public void delete(Gid mgid) {
            duringWrite.run();
            rows.delete(mgid);
        }
    }

    private final Memory store = new Memory();
    private final HeadStore head = HeadStore.inMemory();
    private final PolicyReplica other = Replicas.on(head);
    private final Membership membership = new Membership(store, Replicas.on(head), true);
    private final HostJoins hosts = membership.hosts();

    private static Applicant port(int number) {
        return new Applicant(new Guid(number), Mtu.BYTES_4096, Rate.GBPS_100, List.of(PKey.DEFAULT));
    }

    private Group createByHost(Gid mgid) {
        return hosts.create(mgid, 2, DEFAULT, port(1), FULL, false);
    }

    private Group group(Gid mgid) {
        return membership.groups().find(mgid).orElseThrow();
    }

    private static void assertRefused(Reason reason, String text, Runnable change) {
        assertThatThrownBy(change::run)
                .hasMessageContaining(text)
                .isInstanceOfSatisfying(
                        RefusedException.class, e -> assertThat(e.reason()).isEqualTo(reason));
    }

    @Test
    void theBroadcastGroupAlwaysExists() {
        hosts.join(BROADCAST, port(1), FULL, false);
        hosts.leave(BROADCAST, new Guid(1), FULL);
        assertRefused(Reason.NOT_ALLOWED, "partition", () -> membership.delete(BROADCAST, APPLY));
        assertThat(group(BROADCAST).mlid()).isEqualTo(new Lid(0xC000));
    }

    @Test
    void aHostsGroupEndsWithItsLastFullMemberAndItsMlidIsReused() {
        List<GroupChange.Kind> changes = new ArrayList<>();
        membership.onChange(change -> changes.add(change.kind()));
        Lid mlid = createByHost(A).mlid();
        hosts.join(A, port(2), JoinState.SEND_ONLY_FULL, false);
        hosts.join(A, port(3), JoinState.NON_MEMBER, false);
        hosts.leave(A, new Guid(1), FULL);
        Groups before = membership.groups();
        hosts.leave(A, new Guid(2), JoinState.SEND_ONLY_FULL);

        assertThat(membership.groups().find(A)).isEmpty();
        assertThat(before.find(A).orElseThrow().members()).hasSize(2);
        assertThat(changes).hasSize(5).startsWith(GroupChange.Kind.CREATED).endsWith(GroupChange.Kind.DELETED);
        assertThat(createByHost(B).mlid()).isEqualTo(mlid);
    }

    @Test
    void joinStatesAccumulateAndARepeatedJoinChangesNothing() {
        hosts.join(BROADCAST, port(1), FULL, false);
        Group joined = hosts.join(BROADCAST, port(1), JoinState.SEND_ONLY_FULL, false);
        Groups view = membership.groups();
        hosts.join(BROADCAST, port(1), FULL, false);
        assertThat(joined.members()).extracting(GroupMember::state).containsExactly(new JoinState(9));
        assertThat(membership.groups()).isSameAs(view);
        assertRefused(
                Reason.INVALID, "has not joined", () -> hosts.leave(BROADCAST, new Guid(1), JoinState.NON_MEMBER));
    }

    @Test
    void refusalsAreInRealUnits() {
        Guid guid = new Guid(1);
        List<PKey> keys = List.of(PKey.DEFAULT.limited());
        assertRefused(
                Reason.NOT_ALLOWED,
                "link runs at 2.5 Gb/s, group needs 10",
                () -> hosts.join(BROADCAST, new Applicant(guid, Mtu.BYTES_4096, Rate.GBPS_2_5, keys), FULL, false));
        assertRefused(
                Reason.NOT_ALLOWED,
                "MTU of 1024 bytes, group needs 2048",
                () -> hosts.join(BROADCAST, new Applicant(guid, Mtu.BYTES_1024, Rate.GBPS_10, keys), FULL, false));
        assertRefused(
                Reason.NOT_ALLOWED,
                "partition 0x7fff",
                () -> membership.join(
                        BROADCAST,
                        List.of(port(2), new Applicant(guid, Mtu.BYTES_4096, Rate.GBPS_10, List.of(new PKey(5)))),
                        FULL,
                        APPLY));
        assertThat(group(BROADCAST).members()).isEmpty();
    }

    @Test
    void mlidsStayWithinTheSmallestTableAndAvoidThoseInUseByAnEarlierManager() {
        membership.limitMlids(3);
        membership.avoidMlids(List.of(new Lid(0xC001)));
        assertThat(createByHost(A).mlid()).isEqualTo(new Lid(0xC002));
        assertThat(createByHost(B).mlid()).isEqualTo(new Lid(0xC001));
        assertRefused(Reason.EXHAUSTED, "all 3 multicast LIDs", () -> createByHost(C));
    }

    @Test
    void solicitedNodeGroupsOfOnePartitionShareAnMlidUntilTheLastEnds() {
        Gid first = Gid.parse("ff12:601b:ffff::1:ff00:1");
        Lid shared = createByHost(first).mlid();
        assertThat(createByHost(Gid.parse("ff12:601b:ffff::1:ff00:2")).mlid()).isEqualTo(shared);
        hosts.leave(first, new Guid(1), FULL);
        assertThat(createByHost(Gid.parse("ff12:601b:8001::1:ff00:2")).mlid()).isNotEqualTo(shared);
        assertThat(createByHost(Gid.parse("ff12:601b:ffff::1")).mlid()).isNotEqualTo(shared);

        HostJoins apart = new Membership(GroupStore.inMemory(), Replicas.inMemory(), false).hosts();
        assertThat(Stream.of(first, Gid.parse("ff12:601b:ffff::1:ff00:2"))
                        .map(mgid -> apart.create(mgid, 2, DEFAULT, port(1), FULL, false)
                                .mlid()))
                .doesNotHaveDuplicates();
    }

    @Test
    void whatOperatorsDidSurvivesARestart() {
        Lid hostsMlid = createByHost(A).mlid();
        Group made = membership.create(B, DEFAULT, List.of(port(2), port(3)), APPLY);
        membership.leave(B, List.of(new Guid(3)), APPLY);
        membership.join(A, List.of(port(4)), FULL, APPLY);
        membership.join(BROADCAST, List.of(port(5)), FULL, APPLY);
        membership.create(C, DEFAULT, List.of(), APPLY);
        membership.delete(C, APPLY);

        Membership restarted = new Membership(store, other, true);
        other.refresh();
        assertThat(restarted.groups().all())
                .extracting(
                        Group::mgid,
                        Group::mlid,
                        group -> group.members().stream()
                                .map(member -> member.port().value())
                                .toList())
                .containsExactly(
                        tuple(A, hostsMlid, List.of(4L)),
                        tuple(B, made.mlid(), List.of(2L)),
                        tuple(BROADCAST, new Lid(0xC000), List.of(5L)));
        Groups view = restarted.groups();
        other.invalidate(Resource.GROUPS);
        other.refresh();
        assertThat(restarted.groups()).isSameAs(view);
    }

    @Test
    void aReloadFollowsTheOtherManagerAndMovesGroupsThatAreInTheWay() {
        Membership standby = new Membership(store, other, true);
        standby.permanent().define(Map.of(C, DEFAULT), GOVERNED);
        Lid mlid = membership.create(A, DEFAULT, List.of(), APPLY).mlid();
        other.refresh();
        assertThat(standby.groups().all())
                .filteredOn(group -> group.mlid().equals(mlid))
                .extracting(Group::mgid)
                .containsExactly(A);
        membership.delete(A, APPLY);
        other.refresh();
        assertThat(standby.groups().all()).extracting(Group::mgid).containsExactly(C, BROADCAST);
    }

    @Test
    void aChangeThatIsNotStoredOrOnlyValidatedLeavesNoTrace() {
        Groups view = membership.groups();
        assertThat(membership
                        .create(A, DEFAULT, List.of(port(1)), ChangeOptions.VALIDATE)
                        .members())
                .hasSize(1);
        store.duringWrite = () -> {
            throw new StoreException("disk full");
        };
        assertThatThrownBy(() -> membership.create(A, DEFAULT, List.of(), APPLY))
                .isInstanceOf(StoreException.class);
        assertThat(membership.groups()).isSameAs(view);
        assertThat(createByHost(B).mlid()).isEqualTo(new Lid(0xC001));
    }

    @Test
    void hostsGoOnWhileAChangeIsBeingStoredWithoutTakingItsGroupOrMlid() {
        Lid mlid = createByHost(A).mlid();
        store.duringWrite = () -> CompletableFuture.runAsync(() -> {
                    hosts.leave(A, new Guid(1), FULL);
                    createByHost(B);
                })
                .orTimeout(30, TimeUnit.SECONDS)
                .join();
        membership.join(A, List.of(port(2)), FULL, APPLY);
        assertThat(group(A).members()).extracting(GroupMember::port).containsExactly(new Guid(2));
        assertThat(membership.groups().all())
                .filteredOn(group -> group.mlid().equals(mlid))
                .extracting(Group::mgid)
                .containsExactly(A);
    }

    @Test
    void hostsAndOperatorsCannotUndoEachOther() {
        String etag = membership.join(BROADCAST, List.of(port(1)), FULL, APPLY).etag();
        hosts.join(BROADCAST, port(2), FULL, false);
        assertRefused(
                Reason.NOT_ALLOWED, "only its host", () -> membership.leave(BROADCAST, List.of(new Guid(2)), APPLY));
        hosts.forget((group, port) -> true);
        assertThat(group(BROADCAST).members()).extracting(GroupMember::port).containsExactly(new Guid(1));

        membership.leave(BROADCAST, List.of(new Guid(1)), new ChangeOptions(false, etag));
        assertRefused(
                Reason.STALE,
                "etag",
                () -> membership.join(BROADCAST, List.of(port(1)), FULL, new ChangeOptions(false, etag)));
        assertThat(store.load()).isEmpty();
    }

    @Test
    void aPartitionsGroupKeepsItsMembersThroughAChangeAndEndsWithThePartition() {
        membership.permanent().define(Map.of(A, DEFAULT), GOVERNED);
        hosts.join(A, port(1), FULL, false);
        membership.join(A, List.of(port(2)), FULL, APPLY);
        membership
                .permanent()
                .define(Map.of(A, GroupParameters.ipoib(PKey.DEFAULT, Mtu.BYTES_4096, Rate.GBPS_40, 1)), GOVERNED);
        assertThat(group(A))
                .returns(1, group -> group.parameters().sl())
                .returns(2, group -> group.members().size());
        membership.permanent().define(Map.of(), GOVERNED);
        assertThat(group(A).members()).extracting(GroupMember::port).containsExactly(new Guid(2));
        membership.leave(A, List.of(new Guid(2)), APPLY);
        assertThat(membership.groups().find(A)).isEmpty();
    }
}
