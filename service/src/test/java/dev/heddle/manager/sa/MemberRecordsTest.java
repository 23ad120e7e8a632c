package dev.heddle.manager.sa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.manager.event.Event;
import dev.heddle.policy.groups.Membership;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemberRecordsTest {
    private static final Ask<McMemberRecord> MEMBERS = Ask.of(McMemberRecord.TYPE, McMemberRecord.COMPONENTS);
    private static final Gid GROUP = Gid.parse("ff12::1");

    private final Desk desk = new Desk(Lab.UP);

    private Ask<McMemberRecord> join(String port, Gid group) {
        return MEMBERS.with(McMemberRecord.MGID, group)
                .with(McMemberRecord.PORT_GID, desk.gid(port))
                .with(McMemberRecord.JOIN_STATE, 1);
    }

    private Ask<McMemberRecord> create(String port, Gid group, int pKey) {
        return join(port, group)
                .with(McMemberRecord.P_KEY, pKey)
                .with(McMemberRecord.Q_KEY, 7)
                .with(McMemberRecord.SL, 0)
                .with(McMemberRecord.FLOW_LABEL, 0)
                .with(McMemberRecord.TRAFFIC_CLASS, 0);
    }

    private MadStatus set(String from, Ask<McMemberRecord> request) {
        return desk.ask(from, request.by(Method.SET)).status();
    }

    private List<String> refusals() {
        return desk.events.after(0, 100).stream().map(Event::message).toList();
    }

    @Test
    void aRefusalIsAnEventInRealUnitsOnceAMinute() {
        assertThat(set("slow", join("slow", Membership.BROADCAST))).isEqualTo(Sa.INVALID_REQUEST);
        set("slow", join("slow", Membership.BROADCAST));
        assertThat(refusals())
                .singleElement()
                .asString()
                .contains(desk.port("slow").guid().toString(), "slow", "link runs at 2.5 Gb/s, group needs 10");
        desk.now = desk.now.plusSeconds(60);
        set("slow", join("slow", Membership.BROADCAST));
        assertThat(desk.events.after(1, 9))
                .extracting(Event::ports)
                .containsExactly(List.of(desk.port("slow").id()));
    }

    @Test
    void aJoinMustAgreeWithTheGroup() {
        Ask<McMemberRecord> join = join("a", Membership.BROADCAST);
        assertThat(Stream.of(
                                join.with(McMemberRecord.Q_KEY, 1),
                                join.with(McMemberRecord.P_KEY, 0x8001),
                                join.with(McMemberRecord.MTU_SELECTOR, 2).with(McMemberRecord.MTU, 5),
                                join.with(McMemberRecord.RATE_SELECTOR, 0).with(McMemberRecord.RATE, 3),
                                join.with(McMemberRecord.JOIN_STATE, 0),
                                join.with(McMemberRecord.PORT_GID, Gid.parse("fe80::99")))
                        .map(request -> set("a", request)))
                .containsOnly(Sa.INVALID_REQUEST);
        assertThat(refusals()).anyMatch(message -> message.endsWith("an MTU of 4096 bytes, group has 2048"));
        assertThat(set("a", join.with(McMemberRecord.P_KEY, 0x7FFF))).isEqualTo(MadStatus.OK);
    }

    @Test
    void onlyFullMembersCreateAndOnlyWhatTheFabricCanHold() {
        assertThat(set("a", create("a", GROUP, 0xFFFF).with(McMemberRecord.JOIN_STATE, 2)))
                .isEqualTo(Sa.INVALID_REQUEST);
        assertThat(set("a", create("a", GROUP, 0x8001))).isEqualTo(Sa.INVALID_REQUEST);
        assertThat(set("a", create("a", Gid.parse("fe80::1"), 0xFFFF))).isEqualTo(Sa.INVALID_REQUEST);
        desk.membership.limitMlids(1);
        assertThat(set("a", create("a", GROUP, 0xFFFF))).isEqualTo(Sa.NO_RESOURCES);
    }

    @Test
    void onlyTrustedRequestsLearnWhoIsAMember() {
        set("a", join("a", Membership.BROADCAST));
        set("b", join("b", Membership.BROADCAST));
        assertThat(desk.table("c", MEMBERS))
                .extracting(found -> found.get(McMemberRecord.PORT_GID), found -> found.get(McMemberRecord.JOIN_STATE))
                .containsExactly(tuple(Gid.ZERO, 0));
        assertThat(desk.table("c", MEMBERS.trusted()))
                .extracting(found -> found.get(McMemberRecord.PORT_GID))
                .containsExactly(desk.gid("a"), desk.gid("b"));
    }

    @Test
    void aGroupIsHiddenFromOtherPartitionsAndLosesAMemberThatLosesTheKey() {
        desk.setKeys("a", 0xFFFF, 0x8001);
        assertThat(set("a", create("a", GROUP, 0x8001))).isEqualTo(MadStatus.OK);
        assertThat(desk.table("a", MEMBERS.with(McMemberRecord.MGID, GROUP))).hasSize(1);
        assertThat(desk.table("b", MEMBERS.with(McMemberRecord.MGID, GROUP))).isEmpty();
        desk.setKeys("a", 0xFFFF);
        desk.run();
        assertThat(desk.membership.groups().find(GROUP)).isEmpty();
    }

    @Test
    void aProxyCanEndOnlyWhatAProxyBegan() {
        set("a", join("a", Membership.BROADCAST));
        set("b", join("a", Membership.BROADCAST));
        assertThat(desk.ask("b", join("c", Membership.BROADCAST).by(Method.SET))
                        .attribute(McMemberRecord.TYPE)
                        .isSet(McMemberRecord.PROXY_JOIN))
                .isTrue();
        assertThat(desk.ask("b", join("a", Membership.BROADCAST).by(Method.DELETE))
                        .status())
                .isEqualTo(Sa.INVALID_REQUEST);
        assertThat(desk.ask("b", join("c", Membership.BROADCAST).by(Method.DELETE))
                        .status())
                .isEqualTo(MadStatus.OK);
    }

    @Test
    void aManagerThatStepsDownForgetsItsHosts() {
        set("a", create("a", GROUP, 0xFFFF));
        desk.master = false;
        desk.run();
        assertThat(desk.membership.groups().find(GROUP)).isEmpty();
    }

    @Test
    void theLinkLocalPrefixServesBesideTheSubnetsAndIsEchoed() {
        long prefix = 0xFE80_0000_0000_0007L;
        desk.changePort("manager", port -> port.withInfo(port.info().with(PortInfo.GID_PREFIX, prefix)));
        Ask<PathRecord> paths = Ask.of(PathRecord.TYPE, PathRecord.COMPONENTS);
        for (Gid own : List.of(desk.gid("a"), Gid.of(prefix, desk.port("a").guid()))) {
            Mad joined = desk.ask(
                    "a",
                    join("a", Membership.BROADCAST)
                            .with(McMemberRecord.PORT_GID, own)
                            .by(Method.SET));
            assertThat(joined.status()).isEqualTo(MadStatus.OK);
            assertThat(joined.attribute(McMemberRecord.TYPE).get(McMemberRecord.PORT_GID))
                    .isEqualTo(own);
            assertThat(desk.table("a", paths.with(PathRecord.SGID, own).with(PathRecord.DGID, desk.gid("s2"))))
                    .extracting(path -> path.get(PathRecord.SGID))
                    .containsExactly(own);
        }
        Gid foreign = Gid.of(prefix + 1, desk.port("b").guid());
        assertThat(desk.ask("a", paths.with(PathRecord.DGID, foreign).by(Method.GET))
                        .status())
                .isEqualTo(Sa.INVALID_GID);
    }

    @Test
    void everyOtherFieldThatAJoinNamesMustBeTheGroups() {
        assertThat(Stream.of(
                                McMemberRecord.SL,
                                McMemberRecord.TRAFFIC_CLASS,
                                McMemberRecord.FLOW_LABEL,
                                McMemberRecord.HOP_LIMIT,
                                McMemberRecord.SCOPE,
                                McMemberRecord.MLID)
                        .map(field -> set("a", join("a", Membership.BROADCAST).with(field, 1))))
                .containsOnly(Sa.INVALID_REQUEST);
    }

    @Test
    void aPortWhoseLinkRunsBelowTheGroupsMtuCannotJoin() {
        desk.changePort("a", port -> port.withInfo(port.info().with(PortInfo.NEIGHBOR_MTU, Mtu.BYTES_1024.code())));

        assertThat(set("a", join("a", Membership.BROADCAST))).isEqualTo(Sa.INVALID_REQUEST);
    }

    @ParameterizedTest
    @ValueSource(longs = {0x1, 0x2, 0x4, 0x40, 0x80, 0x1000, 0x2000, 0x1_0000})
    void creatingAGroupNeedsEveryComponentOfItsMask(long missing) {
        Mad request = create("a", GROUP, 0xFFFF).by(Method.SET).with(Sa.COMPONENT_MASK, 0x130C7 - missing);

        assertThat(desk.ask("a", request).status()).isEqualTo(Sa.INSUFFICIENT_COMPONENTS);
    }

    @Test
    void aSendOnlyNonMemberCreatesNoGroupAndKeepsNoneInBeing() {
        Ask<McMemberRecord> sendOnly = create("b", GROUP, 0xFFFF).with(McMemberRecord.JOIN_STATE, 4);
        assertThat(set("b", sendOnly)).isEqualTo(Sa.INVALID_REQUEST);
        set("a", create("a", GROUP, 0xFFFF));
        assertThat(set("b", sendOnly)).isEqualTo(MadStatus.OK);

        desk.ask("a", join("a", GROUP).by(Method.DELETE));

        assertThat(desk.membership.groups().find(GROUP)).isEmpty();
    }

    @Test
    void aFreshMgidHasTheScopeThatWasAskedFor() {
        Mad reply = desk.ask(
                "a", create("a", Gid.ZERO, 0xFFFF).with(McMemberRecord.SCOPE, 5).by(Method.SET));

        assertThat(reply.attribute(McMemberRecord.TYPE).get(McMemberRecord.MGID).toString())
                .startsWith("ff15:a01b:");
    }

    @Test
    void anUntrustedRequestDoesNotLearnOfAProxy() {
        set("b", join("a", Membership.BROADCAST));

        assertThat(Stream.of(MEMBERS, MEMBERS.trusted())
                        .map(query -> desk.table("c", query).get(0).get(McMemberRecord.PROXY_JOIN)))
                .containsExactly(0, 1);
    }
}
