package dev.heddle.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.ClassPortInfo;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Plays a careless SA against a simulated host. */
class HostRulesTest {
    /** Of each query that the kernel makes and nobody answers. */
    private static final int COPIES = 11;

    private final HandBench bench = HandBench.onLine().bringUp();
    private final PortId far = bench.end("far");

    HostRulesTest() {
        bench.sim.hosts().start();
    }

    @Test
    void joinsTheBroadcastGroupFirstAndAdoptsTheAnswer() {
        Delivery join = nextJoin();
        assertThat(Mad.wrap(join.mad()).get(Sa.COMPONENT_MASK)).isEqualTo(0x10083);

        reply(join.from(), granted(join));

        assertThat(bench.sim.hosts().memberships(far)).containsOnlyKeys(Gid.ipoibBroadcast(PKey.DEFAULT));
        Mad second = Mad.wrap(nextJoin().mad());
        assertThat(second.get(Sa.COMPONENT_MASK)).isEqualTo(0x173F7);
        assertThat(second.attribute(McMemberRecord.TYPE).get(McMemberRecord.Q_KEY))
                .isEqualTo(0xB1B);
    }

    @Test
    void backsOffToSixteenSecondsAfterRefusals() {
        List<Long> seconds = new ArrayList<>();
        for (int i = 0; i < 7; i++) {
            Delivery join = nextJoin();
            seconds.add(TimeUnit.NANOSECONDS.toSeconds(bench.sim.ticker().nanos()));
            reply(join.from(), Sa.refusal(Mad.wrap(join.mad()), MadStatus.BUSY));
        }

        assertThat(seconds).containsExactly(0L, 1L, 3L, 7L, 15L, 31L, 47L);
    }

    @Test
    void forgetsItsGroupsOnClientReregisterOrANewLidButNotOnANewManager() {
        for (Field<PortInfo> field : List.of(PortInfo.CLIENT_REREGISTER, PortInfo.LID, PortInfo.MASTER_SM_LID)) {
            Delivery join = nextJoin();
            reply(join.from(), granted(join));

            bench.setPort("far", 1, info -> info.with(field, info.get(field) + 1));

            assertThat(bench.sim.hosts().memberships(far)).hasSize(field.equals(PortInfo.MASTER_SM_LID) ? 1 : 0);
            bench.setPort("far", 1, UnaryOperator.identity());
        }
    }

    @Test
    void repeatsAJoinTenTimesUnderOneTransactionIdBeforeItGivesUp() {
        long transaction = Mad.wrap(nextJoin().mad()).transactionId();
        long first = bench.sim.ticker().nanos();
        List<Long> tenthsOfASecond = new ArrayList<>();

        while (Mad.wrap(nextJoin().mad()).transactionId() == transaction) {
            tenthsOfASecond.add(Math.round((bench.sim.ticker().nanos() - first) / 1e8));
        }

        assertThat(tenthsOfASecond).containsExactly(3L, 6L, 9L, 12L, 15L, 18L, 21L, 24L, 27L, 30L);
    }

    @Test
    void takesALateAnswerAndIgnoresTheAnswerToItsRepeat() {
        Delivery join = nextJoin();
        Delivery repeat = nextJoin();

        reply(join.from(), granted(join));
        reply(repeat.from(), Sa.refusal(Mad.wrap(repeat.mad()), MadStatus.BUSY));

        assertThat(repeat.mad()).isEqualTo(join.mad());
        assertThat(bench.sim.hosts().memberships(far)).containsOnlyKeys(Gid.ipoibBroadcast(PKey.DEFAULT));
        assertThat(bench.refused()).isEmpty();
    }

    @Test
    void joinsToSendOnlyWithoutAskingWhetherTheSaCan() {
        Gid group = Gid.parse("ff12::1");
        bench.sim.hosts().join(far, group, true);
        while (!bench.sim.hosts().memberships(far).containsKey(group)) {
            Delivery join = nextJoin();
            reply(join.from(), granted(join));
        }

        assertThat(bench.sim.hosts().memberships(far).get(group).get(McMemberRecord.JOIN_STATE))
                .isEqualTo(8);
    }

    @Test
    void aNewKeyAtIndexZeroMovesTheParentInterfaceAndLeavesAChildAlone() {
        PKey child = new PKey(0x8001);
        PKey parent = new PKey(0x8002);
        bench.sim.hosts().runChildInterfaces(key -> key.equals(child.limited()));
        bench.set("far", PKeyBlock.of(List.of(PKey.DEFAULT, child), 0), 0);
        while (!bench.sim.hosts().memberships(far).containsKey(Gid.ipoibBroadcast(child))) {
            Delivery join = nextJoin();
            reply(join.from(), granted(join));
        }

        bench.set("far", PKeyBlock.of(List.of(parent, child, PKey.DEFAULT), 0), 0);

        assertThat(bench.sim.hosts().memberships(far))
                .containsKey(Gid.ipoibBroadcast(child))
                .doesNotContainKey(Gid.ipoibBroadcast(PKey.DEFAULT));
        assertThat(requestsOfTheNextMinute())
                .filteredOn(mad -> mad.method() == Method.SET)
                .map(mad -> mad.attribute(McMemberRecord.TYPE).get(McMemberRecord.MGID))
                .contains(Gid.ipoibBroadcast(parent));
    }

    @Test
    void dropsAnAnswerThatDoesNotEchoTheAddress() {
        Delivery join = nextJoin();
        Lid lid = join.from().lid();
        bench.set("sm", PKeyBlock.of(List.of(PKey.DEFAULT, new PKey(0x8001)), 0), 0);
        bench.set("far", PKeyBlock.of(List.of(PKey.DEFAULT, new PKey(0x8001)), 0), 0);

        reply(new Address(lid, 2, 0, 0, 0, null), granted(join));
        reply(new Address(lid, 1, 1, 0, 0, null), granted(join));
        reply(new Address(lid, 1, 0, 0, 1, null), granted(join));
        reply(new Address(lid, 1, 0, 0, 0, new Address.GlobalRoute(Gid.ZERO, 0, 1, 0, 0)), granted(join));

        assertThat(bench.refused()).hasSize(4).containsOnly(SimRefusal.Kind.BAD_RESPONSE);
        assertThat(bench.sim.hosts().memberships(far)).isEmpty();
    }

    @Test
    void dropsAnAnswerThatItWouldMisread() {
        Delivery join = nextJoin();
        Mad asTable = Mad.wrap(join.mad()).with(Mad.METHOD, Method.GET_TABLE.code());
        Mad table = Sa.table(asTable, McMemberRecord.TYPE, List.of(McMemberRecord.TYPE.zero()));
        List<Mad> wrong = List.of(
                granted(join).with(Sa.SM_KEY, 1),
                granted(join).with(Sa.RMPP_ACTIVE, true),
                table.with(Sa.RMPP_ACTIVE, false),
                table.with(Sa.ATTRIBUTE_OFFSET, 8),
                Mad.wrap(Arrays.copyOf(table.toBytes(), Mad.SIZE)),
                Sa.response(Mad.wrap(join.mad()), Mad.wrap(join.mad()).attribute(McMemberRecord.TYPE)));

        wrong.forEach(answer -> reply(join.from(), answer));

        assertThat(bench.sim.refusals())
                .extracting(SimRefusal::reason)
                .hasSameSizeAs(wrong)
                .doesNotHaveDuplicates();
        assertThat(bench.sim.hosts().unsettled()).contains(far);
    }

    @Test
    void asksForClassPortInfoFourTimesAndForPathsAsLinuxDoes() {
        Delivery join = nextJoin();
        reply(join.from(), granted(join));

        List<Mad> requests = requestsOfTheNextMinute();

        assertThat(requests).filteredOn(mad -> mad.carries(ClassPortInfo.TYPE)).hasSize(4 * COPIES);
        assertThat(requests).filteredOn(mad -> mad.carries(PathRecord.TYPE)).hasSize(3 * COPIES + 1);
        assertThat(requests)
                .filteredOn(mad -> mad.carries(PathRecord.TYPE))
                .map(mad -> mad.get(Sa.COMPONENT_MASK))
                .startsWith(0x340CL, 0x780FL, 0x3C0FL, 0xCL);
    }

    @Test
    void repeatsAnUnansweredLeaveThreeTimes() {
        Gid group = Gid.parse("ff12::1");
        bench.sim.hosts().join(far, group, false);
        while (!bench.sim.hosts().memberships(far).containsKey(group)) {
            Delivery join = nextJoin();
            reply(join.from(), granted(join));
        }

        bench.sim.hosts().leave(far, group);

        assertThat(requestsOfTheNextMinute())
                .filteredOn(mad -> mad.method() == Method.DELETE)
                .hasSize(4 * COPIES)
                .allMatch(mad -> mad.get(Sa.COMPONENT_MASK) == 0x10003);
    }

    private List<Mad> requestsOfTheNextMinute() {
        bench.sim.runFor(Duration.ofMinutes(1));
        return Stream.generate(() -> bench.port.receive(0))
                .takeWhile(Objects::nonNull)
                .filter(delivery -> delivery.from().lid().equals(bench.lid("far")))
                .map(delivery -> Mad.wrap(delivery.mad()))
                .toList();
    }

    private Delivery nextJoin() {
        while (true) {
            Delivery delivery = bench.port.receive(Duration.ofMinutes(1).toNanos());
            if (delivery.from().lid().equals(bench.lid("far"))
                    && Mad.wrap(delivery.mad()).method() == Method.SET) {
                return delivery;
            }
        }
    }

    private static Mad granted(Delivery join) {
        Mad request = Mad.wrap(join.mad());
        return Sa.response(
                request,
                request.attribute(McMemberRecord.TYPE)
                        .edit()
                        .set(McMemberRecord.MLID, 0xC000)
                        .set(McMemberRecord.Q_KEY, 0xB1B)
                        .set(McMemberRecord.MTU_SELECTOR, 2)
                        .set(McMemberRecord.MTU, 4)
                        .set(McMemberRecord.RATE_SELECTOR, 2)
                        .set(McMemberRecord.RATE, 3)
                        .build());
    }

    private void reply(Address to, Mad response) {
        bench.port.send(to, response.toBytes(), 0, 0);
    }
}
