package dev.heddle.manager.sa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.sa.Selector;
import dev.heddle.policy.groups.Group;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.groups.Membership;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What hosts ask about IPoIB's groups while partitions change hands or parameters. */
class IpGroupRequestsTest {
    private static final PKey TENANT = new PKey(0x8044);
    private static final Gid BROADCAST = Gid.ipoibBroadcast(TENANT);
    private static final Gid ALL_HOSTS = Gid.parse("ff12:401b:8044::1");
    private static final Gid ALL_NODES = Gid.parse("ff12:601b:8044::1");

    private final Desk desk = new Desk(Lab.UP);

    private Ask<McMemberRecord> join(String port, Gid group) {
        return Ask.of(McMemberRecord.TYPE, McMemberRecord.COMPONENTS)
                .with(McMemberRecord.MGID, group)
                .with(McMemberRecord.PORT_GID, desk.gid(port))
                .with(McMemberRecord.JOIN_STATE, 1);
    }

    private Ask<McMemberRecord> create(String port, Gid group, PKey key, Mtu mtu) {
        return join(port, group)
                .with(McMemberRecord.P_KEY, key.value())
                .with(McMemberRecord.Q_KEY, GroupParameters.IPOIB_Q_KEY)
                .with(McMemberRecord.SL, 0)
                .with(McMemberRecord.FLOW_LABEL, 0)
                .with(McMemberRecord.TRAFFIC_CLASS, 0)
                .with(McMemberRecord.MTU_SELECTOR, Selector.EXACTLY.code())
                .with(McMemberRecord.MTU, mtu.code());
    }

    private Mad set(String from, Ask<McMemberRecord> request) {
        return desk.ask(from, request.by(Method.SET));
    }

    private void define(Mtu mtu) {
        desk.membership
                .permanent()
                .define(
                        Map.of(BROADCAST, GroupParameters.ipoib(TENANT, mtu, Rate.GBPS_10, 0)),
                        Set.of(TENANT.limited()));
    }

    @Test
    void aPortOutsideThePartitionNeitherMakesItsGroupsNorTakesTheirMgids() {
        desk.setKeys("b", 0xFFFF, 0x8044);

        assertThat(Stream.of(
                        join("a", BROADCAST),
                        join("b", BROADCAST),
                        create("a", BROADCAST, TENANT, Mtu.BYTES_2048),
                        create("a", BROADCAST, PKey.DEFAULT, Mtu.BYTES_2048),
                        create("a", ALL_HOSTS, PKey.DEFAULT, Mtu.BYTES_2048)))
                .noneMatch(request -> set("a", request).status().isOk());
        assertThat(desk.membership.groups().all()).extracting(Group::mgid).containsExactly(Membership.BROADCAST);
    }

    @Test
    void aGroupMadeOnDemandOutlastsItsMembersButNotTheLastKey() {
        desk.setKeys("a", 0xFFFF, 0x0044);
        desk.setKeys("b", 0xFFFF, 0x8044);
        assertThat(set("a", join("a", BROADCAST)).status()).isEqualTo(MadStatus.OK);

        desk.setKeys("a", 0xFFFF);
        desk.run();
        assertThat(desk.membership.groups().find(BROADCAST).orElseThrow().members())
                .isEmpty();

        desk.setKeys("b", 0xFFFF);
        desk.run();
        assertThat(desk.membership.groups().find(BROADCAST)).isEmpty();
    }

    @Test
    void aLimitedMemberJoinsTheDefaultBroadcastGroupWhileThePolicyIsInDoubt() {
        desk.membership.permanent().define(Map.of(), Set.of());
        desk.setKeys("a", 0x7FFF);

        assertThat(set("a", join("a", Membership.BROADCAST).with(McMemberRecord.P_KEY, 0xFFFF))
                        .status())
                .isEqualTo(MadStatus.OK);
    }

    @Test
    void aHostWithOldValuesIsToldTheNewOnesUntilItHasJoinedTheBroadcastGroupAgain() {
        desk.setKeys("a", 0xFFFF, 0x8044);
        define(Mtu.BYTES_2048);
        set("a", join("a", BROADCAST));
        define(Mtu.BYTES_1024);

        for (int time = 0; time < 2; time++) {
            Mad reply = set("a", create("a", ALL_HOSTS, TENANT, Mtu.BYTES_2048));
            assertThat(reply.attribute(McMemberRecord.TYPE).get(McMemberRecord.MTU))
                    .isEqualTo(Mtu.BYTES_1024.code());
        }

        set("a", join("a", BROADCAST));
        assertThat(Stream.of(ALL_HOSTS, ALL_NODES)
                        .map(mgid -> set("a", create("a", mgid, TENANT, Mtu.BYTES_2048))
                                .status()))
                .containsOnly(Sa.INVALID_REQUEST);
    }

    @Test
    void aKeyThatIsBeingWrittenCountsUntilItsWriteHasFailed() {
        define(Mtu.BYTES_2048);
        desk.setKeys("b", 0xFFFF, 0x8044);
        Ask<PathRecord> path = Ask.of(PathRecord.TYPE, PathRecord.COMPONENTS)
                .with(PathRecord.SGID, desk.gid("a"))
                .with(PathRecord.DGID, desk.gid("b"))
                .with(PathRecord.P_KEY, TENANT.value());

        desk.newKeys = Map.of(desk.port("a").id(), List.of(TENANT));
        assertThat(desk.table("a", path)).hasSize(1);
        assertThat(set("a", join("a", BROADCAST)).status()).isEqualTo(MadStatus.OK);

        desk.newKeys = Map.of();
        assertThat(desk.table("a", path)).isEmpty();
        assertThat(desk.membership.groups().find(BROADCAST).orElseThrow().members())
                .isEmpty();
    }
}
