package dev.heddle.manager.sa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.NodeRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.SlToVlRecord;
import dev.heddle.manager.sa.SaCounters.RequestOutcome;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.policy.groups.Membership;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Linux repeats a request by posting the same buffer again, transaction ID and all. */
class RepeatedRequestsTest {
    private Desk desk = new Desk(Lab.UP);
    private final Address host = Address.gsi(new Lid(desk.lid("a")), 0);
    private final Mad path = Ask.of(PathRecord.TYPE, PathRecord.COMPONENTS)
            .with(PathRecord.SLID, desk.lid("a"))
            .with(PathRecord.DLID, desk.lid("c"))
            .by(Method.GET)
            .with(Mad.TRANSACTION_ID, 7L);

    private List<Desk.Sent> replies() {
        return desk.run().stream()
                .filter(sent -> sent.mad().method().isResponse())
                .toList();
    }

    private long count(RequestOutcome outcome) {
        return desk.sa.counters().requests(outcome);
    }

    @Test
    void copiesOfAWaitingRequestShareItsReplyAndTakeNoRoom() {
        IntStream.rangeClosed(0, Inbox.MAX_PER_PORT).forEach(i -> desk.deliverAsItIs(host, path));

        assertThat(desk.sa.waitingRequests()).isOne();
        assertThat(replies()).hasSize(1);
        assertThat(count(RequestOutcome.DROPPED_DUPLICATE)).isEqualTo(Inbox.MAX_PER_PORT);
        assertThat(count(RequestOutcome.DROPPED_OVERLOAD)).isZero();
    }

    @Test
    void aCopyThatFollowsTheReplyIsAnsweredSinceThatMayBeLost() {
        Mad vls = Ask.of(SlToVlRecord.TYPE, SlToVlRecord.COMPONENTS).by(Method.GET_TABLE);
        for (Mad request : List.of(path, path, vls, vls)) {
            desk.deliverAsItIs(host, request);
            assertThat(replies()).hasSize(1);
        }
    }

    @Test
    void aCopyThatFollowsADroppedRequestIsAnswered() {
        desk.master = false;
        desk.deliverAsItIs(host, path);
        assertThat(replies()).isEmpty();
        desk.master = true;
        desk.deliverAsItIs(host, path);
        assertThat(replies()).hasSize(1);
    }

    @Test
    void aJoinIsACopyOnlyUntilALeaveWaitsBehindIt() {
        var member = Ask.of(McMemberRecord.TYPE, McMemberRecord.COMPONENTS)
                .with(McMemberRecord.MGID, Membership.BROADCAST)
                .with(McMemberRecord.PORT_GID, desk.gid("a"))
                .with(McMemberRecord.JOIN_STATE, 1);
        Mad join = member.by(Method.SET).with(Mad.TRANSACTION_ID, 8L);
        Mad leave = member.by(Method.DELETE).with(Mad.TRANSACTION_ID, 9L);

        List.of(join, path, join, leave, leave, path, join, join).forEach(mad -> desk.deliverAsItIs(host, mad));

        assertThat(replies())
                .extracting(sent -> sent.mad().get(Mad.TRANSACTION_ID))
                .containsExactly(8L, 7L, 9L, 8L);
        assertThat(desk.membership
                        .groups()
                        .find(Membership.BROADCAST)
                        .orElseThrow()
                        .members())
                .hasSize(1);
        assertThat(count(RequestOutcome.DROPPED_DUPLICATE)).isEqualTo(4);

        List.of(leave, path).forEach(mad -> desk.deliverAsItIs(host, mad));
        desk.sa.step();
        desk.deliverAsItIs(host, leave);
        desk.run();
        assertThat(count(RequestOutcome.DROPPED_DUPLICATE))
                .as("once its twin is answered")
                .isEqualTo(4);
    }

    @Test
    void anotherSenderTransactionOrQuestionIsNoCopy() {
        desk.deliverAsItIs(host, path);
        desk.deliverAsItIs(Address.gsi(new Lid(desk.lid("b")), 0), path);
        desk.deliverAsItIs(new Address(host.lid(), 9, 0, 0, 0, null), path);
        desk.deliverAsItIs(host, path.with(Mad.TRANSACTION_ID, 1L << 32 | 7));
        desk.deliverAsItIs(host, path.with(Mad.METHOD, Method.GET_TABLE.code()));

        assertThat(replies()).hasSize(5);
    }

    @Test
    void aCopyOfAQueryWhoseTablesAreBeingReadIsDropped() {
        assertCopyIsDroppedOnceTakenUp(
                Ask.of(SlToVlRecord.TYPE, SlToVlRecord.COMPONENTS).by(Method.GET_TABLE));
    }

    @Test
    void aCopyOfASearchThatIsUnderWayIsDropped() {
        desk = new Desk(Desk.bringUp(FabricSpec.parse("fattree2:32").topology(), RoutingPolicy.DEFAULT));
        assertCopyIsDroppedOnceTakenUp(
                Ask.of(NodeRecord.TYPE, NodeRecord.COMPONENTS).by(Method.GET_TABLE));
    }

    private void assertCopyIsDroppedOnceTakenUp(Mad request) {
        desk.deliverAsItIs(host, request);
        desk.sa.step();
        desk.deliverAsItIs(host, request);

        assertThat(replies()).hasSize(1);
        assertThat(count(RequestOutcome.DROPPED_DUPLICATE)).isOne();
        assertThat(count(RequestOutcome.DROPPED_OVERLOAD)).isZero();
    }
}
