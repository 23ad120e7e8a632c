package dev.heddle.policy.groups;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static dev.heddle.policy.groups.GroupParameters.DEFAULT;
import static dev.heddle.policy.groups.JoinState.FULL;
import static dev.heddle.policy.groups.Membership.BROADCAST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.Replicas;
import dev.heddle.util.change.Resource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PermanentGroupsTest {
    private static final PKey BLUE = new PKey(0x10);
    private static final PKey RED = new PKey(0x11);
    private static final Gid BLUE_BROADCAST = Gid.ipoibBroadcast(BLUE);
    private static final Gid RED_BROADCAST = Gid.ipoibBroadcast(RED);
    private static final Gid A = Gid.parse("ff12::a");
    private static final Gid B = Gid.parse("ff12::b");
    private static final Set<PKey> ALL = Set.of(PKey.DEFAULT.limited(), BLUE, RED);

    private final PolicyReplica replica = Replicas.inMemory();
    private final Membership membership = new Membership(GroupStore.inMemory(), replica, false);
    private final PermanentGroups permanent = membership.permanent();
    private final HostJoins hosts = membership.hosts();

    private static GroupParameters usual(PKey key) {
        return GroupParameters.ipoib(key, DEFAULT.mtu(), DEFAULT.rate(), 0);
    }

    private static GroupParameters large(PKey key) {
        return GroupParameters.ipoib(key, Mtu.BYTES_4096, Rate.GBPS_40, 1);
    }

    private static Applicant port(int number, PKey key) {
        return new Applicant(new Guid(number), Mtu.BYTES_4096, Rate.GBPS_100, List.of(PKey.DEFAULT, key));
    }

    private Group group(Gid mgid) {
        return membership.groups().find(mgid).orElseThrow();
    }

    private List<Gid> mgids() {
        return membership.groups().all().stream().map(Group::mgid).toList();
    }

    @Test
    void whileThePolicyIsInDoubtItsGroupsStayAsTheyAre() {
        permanent.define(Map.of(BROADCAST, large(PKey.DEFAULT), BLUE_BROADCAST, large(BLUE)), ALL);
        Groups before = membership.groups();

        permanent.define(Map.of(BROADCAST, DEFAULT), Set.of());
        permanent.inherit(Map.of(BROADCAST, DEFAULT, BLUE_BROADCAST, usual(BLUE)));
        hosts.findOrSupply(BLUE_BROADCAST, new Applicant(new Guid(1), Mtu.BYTES_256, Rate.GBPS_2_5, List.of(BLUE)));

        assertThat(membership.groups()).isSameAs(before);
    }

    @Test
    void inheritedParametersHoldUntilThePartitionIsGoverned() {
        hosts.findOrSupply(BLUE_BROADCAST, port(1, BLUE));
        permanent.inherit(
                Map.of(BROADCAST, large(PKey.DEFAULT), BLUE_BROADCAST, large(BLUE), RED_BROADCAST, large(RED)));
        Map<Gid, GroupParameters> inherited = permanent.inherited();
        permanent.inherit(Map.of(BROADCAST, DEFAULT, A, DEFAULT));
        permanent.define(Map.of(BROADCAST, DEFAULT), Set.of());

        assertThat(permanent.inherited()).isSameAs(inherited);
        assertThat(group(BROADCAST).parameters()).isEqualTo(large(PKey.DEFAULT));
        assertThat(group(BLUE_BROADCAST).parameters()).isEqualTo(large(BLUE));
        assertThat(hosts.findOrSupply(RED_BROADCAST, port(2, RED)).map(Group::parameters))
                .contains(large(RED));

        permanent.define(Map.of(BROADCAST, DEFAULT, BLUE_BROADCAST, usual(BLUE)), ALL);

        assertThat(permanent.inherited()).isEmpty();
        assertThat(membership.groups().all()).extracting(Group::parameters).containsExactly(usual(BLUE), DEFAULT);
        assertThat(hosts.findOrSupply(RED_BROADCAST, port(2, RED))).isEmpty();
    }

    @Test
    void whatIsInheritedIsBounded() {
        permanent.inherit(IntStream.rangeClosed(1, 5000)
                .mapToObj(PKey::new)
                .collect(Collectors.toMap(Gid::ipoibBroadcast, PermanentGroupsTest::usual)));

        assertThat(permanent.inherited()).hasSize(PermanentGroups.MAX_INHERITED);
    }

    @Test
    void anOperatorsIpGroupFollowsItsBroadcastGroupThroughReloads() {
        Gid stored = Gid.parse("ff12:401b:8010::99");
        permanent.define(Map.of(BLUE_BROADCAST, usual(BLUE)), ALL);
        membership.create(stored, usual(BLUE), List.of(port(2, BLUE)), APPLY);
        membership.create(A, usual(BLUE), List.of(), APPLY);
        hosts.join(stored, port(1, BLUE), FULL, false);

        permanent.define(Map.of(BLUE_BROADCAST, large(BLUE)), ALL);

        assertThat(group(stored).parameters()).isEqualTo(large(BLUE));
        assertThat(group(A).parameters()).isEqualTo(usual(BLUE));
        assertThat(hosts.takeDisplaced()).containsExactly(new Guid(1));

        Groups before = membership.groups();
        replica.invalidate(Resource.GROUPS);
        replica.refresh();
        assertThat(membership.groups()).isSameAs(before);
        assertThat(hosts.anyDisplaced()).isFalse();
    }

    @Test
    void thePolicysGroupTakesTheMlidOfTheSmallestGroupThatHostsMade() {
        membership.limitMlids(3);
        hosts.create(A, 2, DEFAULT, port(1, BLUE), FULL, false);
        hosts.join(A, port(2, BLUE), FULL, false);
        Lid mlid = hosts.create(B, 2, DEFAULT, port(3, BLUE), FULL, false).mlid();
        Map<Gid, GroupParameters> policy = Map.of(BLUE_BROADCAST, usual(BLUE));

        permanent.requireRoomFor(policy);
        permanent.define(policy, ALL);

        assertThat(mgids()).containsExactly(A, BLUE_BROADCAST, BROADCAST);
        assertThat(group(BLUE_BROADCAST).mlid()).isEqualTo(mlid);
        assertThat(hosts.takeDisplaced()).containsExactly(new Guid(3));
    }

    @Test
    void aGroupWithoutAnMlidIsListedAndPlacedWhenRoomAppears() {
        membership.create(A, DEFAULT, List.of(), APPLY);
        Map<Gid, GroupParameters> policy = Map.of(BLUE_BROADCAST, usual(BLUE), RED_BROADCAST, usual(RED));
        permanent.define(policy, ALL);

        membership.limitMlids(2);
        assertThat(permanent.unplaced()).containsExactly(BLUE_BROADCAST, RED_BROADCAST);
        permanent.requireRoomFor(policy);
        assertThatThrownBy(() -> permanent.requireRoomFor(Map.of(B, DEFAULT)))
                .isInstanceOfSatisfying(
                        RefusedException.class,
                        e -> assertThat(e.reason()).isEqualTo(RefusedException.Reason.EXHAUSTED));

        membership.delete(A, APPLY);
        assertThat(permanent.unplaced()).containsExactly(RED_BROADCAST);

        membership.limitMlids(3);
        assertThat(permanent.unplaced()).isEmpty();
        assertThat(mgids()).containsExactly(BLUE_BROADCAST, RED_BROADCAST, BROADCAST);
    }

    @Test
    void anOperatorsGroupGainsNoMemberFromTheOldTreeOfItsMlid() {
        Lid mlid = membership.create(A, DEFAULT, List.of(port(1, BLUE)), APPLY).mlid();

        membership.takeover().begin(Map.of(mlid, List.of(port(1, BLUE), port(2, BLUE))), port -> false);
        membership.leave(A, List.of(new Guid(1)), APPLY);

        assertThat(group(A).members()).isEmpty();
        assertThat(membership.takeover().keptTrees()).isEmpty();
    }

    @Test
    void onlyABroadcastGroupThatExistedBeforeEndsAnotherGroup() {
        membership.limitMlids(2);
        hosts.create(A, 2, DEFAULT, port(1, BLUE), FULL, false);
        permanent.inherit(Map.of(RED_BROADCAST, usual(RED)));

        assertThatThrownBy(() -> hosts.findOrSupply(BLUE_BROADCAST, port(2, BLUE)))
                .isInstanceOf(RefusedException.class);
        hosts.findOrSupply(RED_BROADCAST, port(3, RED));

        assertThat(mgids()).containsExactly(RED_BROADCAST, BROADCAST);
    }
}
