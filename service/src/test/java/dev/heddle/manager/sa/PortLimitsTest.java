package dev.heddle.manager.sa;

import static dev.heddle.manager.sa.Requests.creator;
import static dev.heddle.manager.sa.Requests.gid;
import static dev.heddle.manager.sa.Requests.member;
import static dev.heddle.manager.sa.Requests.service;
import static dev.heddle.manager.sa.Requests.slot;
import static dev.heddle.manager.sa.Requests.subscription;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.PrefixRoutes;
import dev.heddle.ib.Gid;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.sa.ServiceRecord;
import dev.heddle.manager.event.EventType;
import dev.heddle.policy.groups.Membership;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PortLimitsTest {
    private static final int FULL = 1;
    private static final int SEND_ONLY_FULL = 8;

    private final Desk desk = new Desk(Lab.UP);

    @BeforeEach
    void limitToTwo() {
        limitTo(2);
    }

    private void limitTo(int most) {
        desk.settings = new SaSettings(0, most, most, most, PrefixRoutes.NONE);
    }

    private static Gid group(int number) {
        return new Gid(0xFF12L << 48, number);
    }

    private MadStatus set(String from, Ask<?> request) {
        return desk.ask(from, request.by(Method.SET)).status();
    }

    private MadStatus join(String host, int group, int joinState) {
        return set(host, creator(desk.gid(host), group(group), joinState));
    }

    @Test
    void aPortAtItsLimitKeepsItsGroupsAndGetsNoMore() {
        assertThat(List.of(join("a", 1, FULL), join("a", 2, FULL), join("a", 2, FULL), join("b", 3, FULL)))
                .containsOnly(MadStatus.OK);
        assertThat(List.of(join("a", 3, FULL), join("a", 4, FULL))).containsOnly(Sa.NO_RESOURCES);
        assertThat(desk.membership.groups().find(group(4))).isEmpty();
        assertThat(set("a", member(desk.gid("a"), Membership.BROADCAST, FULL))).isEqualTo(MadStatus.OK);
        assertThat(desk.sa.counters().refusals(PortLimit.GROUPS)).isEqualTo(2);
        assertThat(desk.messages(EventType.PORT_LIMIT_REACHED))
                .containsExactly("port " + desk.port("a").guid() + " ("
                        + desk.port("a").node().description() + ") cannot hold more groups: max-groups-per-port is 2");

        desk.ask("a", member(desk.gid("a"), group(1), FULL).by(Method.DELETE));
        assertThat(List.of(join("a", 4, FULL), join("a", 5, FULL))).containsExactly(MadStatus.OK, Sa.NO_RESOURCES);
        desk.membership.hosts().forget((group, port) -> group.mgid().equals(group(2)));
        assertThat(List.of(join("a", 5, FULL), join("a", 6, FULL))).containsExactly(MadStatus.OK, Sa.NO_RESOURCES);
        limitTo(0);
        assertThat(join("a", 6, FULL)).isEqualTo(MadStatus.OK);
    }

    @Test
    void joinsForAliasesAndAsAProxyCountForTheSender() {
        desk.setGuidCapacity("a", 8);
        set("a", slot(desk.lid("a"), 1, 0xAA01));
        set("a", creator(gid(0xAA01), group(1), FULL));
        set("a", creator(desk.gid("b"), group(2), FULL));

        assertThat(join("a", 1, FULL)).isEqualTo(Sa.NO_RESOURCES);
        assertThat(set("a", creator(desk.gid("c"), group(3), FULL))).isEqualTo(Sa.NO_RESOURCES);
        assertThat(List.of(join("b", 3, FULL), join("b", 4, FULL))).containsOnly(MadStatus.OK);
    }

    @Test
    void sendingToNeighboursCountsOnlyOnceTheSenderAloneHoldsTheirGroups() {
        limitTo(0);
        IntStream.rangeClosed(1, 9).forEach(group -> join("b", group, FULL));
        limitTo(2);
        assertThat(IntStream.rangeClosed(1, 8).mapToObj(group -> join("a", group, SEND_ONLY_FULL)))
                .containsOnly(MadStatus.OK);

        desk.membership
                .hosts()
                .forget((group, port) -> port.equals(desk.port("b").guid()));
        assertThat(join("a", 10, SEND_ONLY_FULL)).isEqualTo(Sa.NO_RESOURCES);
    }

    @Test
    void servicesCountForTheirSenderWhateverTheirGid() {
        assertThat(set("a", service(desk.gid("b"), 1).with(ServiceRecord.LEASE, 5)))
                .isEqualTo(MadStatus.OK);
        assertThat(set("a", service(gid(0xBAD), 2))).isEqualTo(MadStatus.OK);
        assertThat(set("a", service(desk.gid("a"), 3).trusted())).isEqualTo(Sa.NO_RESOURCES);
        assertThat(set("a", service(gid(0xBAD), 2))).as("a renewal").isEqualTo(MadStatus.OK);
        assertThat(List.of(set("b", service(desk.gid("b"), 4)), set("b", service(desk.gid("b"), 5))))
                .containsOnly(MadStatus.OK);
        assertThat(set("a", service(desk.gid("b"), 4))).as("another's record").isEqualTo(Sa.NO_RESOURCES);

        desk.now = desk.now.plusSeconds(5);
        assertThat(set("a", service(desk.gid("a"), 3))).isEqualTo(MadStatus.OK);
        assertThat(desk.sa.counters().refusals(PortLimit.SERVICES)).isEqualTo(2);
    }

    @Test
    void aLowerLimitLetsAPortRepeatItsSubscriptions() {
        List.of(64, 65).forEach(this::subscribe);
        limitTo(1);

        assertThat(List.of(subscribe(64), subscribe(66))).containsExactly(MadStatus.OK, Sa.NO_RESOURCES);
        assertThat(desk.sa.subscriptionCount()).isEqualTo(2);
        assertThat(desk.messages(EventType.PORT_LIMIT_REACHED))
                .singleElement()
                .asString()
                .endsWith("max-subscriptions-per-port is 1");
    }

    private MadStatus subscribe(int trap) {
        return desk.ask("a", Sa.request(Method.SET, subscription(trap), 0)).status();
    }
}
