package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.SmControl;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.manager.election.Candidacy;
import dev.heddle.manager.election.StoreTag;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.mkey.ManagementKey;
import dev.heddle.model.Values;
import org.junit.jupiter.api.Test;

class SmpListenerTest {
    private static final long M_KEY = 0x5EC2E7;
    private static final long SM_KEY = Candidacy.DEFAULT.smKey();
    private static final Address STRANGER = Address.smp(new Lid(3));

    private final Bench bench = new Bench("fattree2:4");
    private final QuirkyPort port = bench.quirkyPort();
    private final Subnet subnet = bench.awaitUp(bench.start(
            port,
            SubnetSettings.DEFAULT.withSweeps(
                    SubnetSettings.DEFAULT.sweeps().withManagementKey(new ManagementKey(M_KEY, 1, 0)))));

    @Test
    void theSmKeyIsShownOnlyToWhoeverHasTheManagementKey() {
        Mad question = Smp.get(SmInfo.TYPE, 0);
        SmInfo toFriend = port.repliesOf(subnet, STRANGER, question.with(Smp.M_KEY, M_KEY))
                .get(0)
                .mad()
                .attribute(SmInfo.TYPE);
        SmInfo toStranger =
                port.repliesOf(subnet, STRANGER, question).get(0).mad().attribute(SmInfo.TYPE);

        assertThat(toFriend.get(SmInfo.SM_KEY)).isEqualTo(SM_KEY);
        assertThat(toStranger.get(SmInfo.SM_KEY)).isZero();
        assertThat(toStranger.state()).isEqualTo(SmState.MASTER);
        assertThat(toStranger.guid()).isEqualTo(subnet.localPort().guid());
    }

    @Test
    void onlyACallerWithTheManagementKeyGetsTheStoreTag() {
        Mad question = Smp.get(SmInfo.TYPE, 0);
        Mad toFriend = port.repliesOf(subnet, STRANGER, question.with(Smp.M_KEY, M_KEY))
                .get(0)
                .mad();
        Mad toStranger = port.repliesOf(subnet, STRANGER, question).get(0).mad();

        assertThat(StoreTag.of(toFriend)).isPresent();
        assertThat(toStranger).isEqualTo(question.response(MadStatus.OK, toStranger.attribute(SmInfo.TYPE)));
    }

    @Test
    void aControlWithoutTheManagementKeyIsIgnored() {
        Mad handover = Values.lidRoutedSet(
                SmInfo.of(new Guid(7), SM_KEY, 0, 0, SmState.MASTER), SmControl.HANDOVER.modifier());

        assertThat(port.repliesOf(subnet, STRANGER, handover)).isEmpty();
        assertThat(Bench.messages(subnet, EventType.MANAGER_STATE_CHANGED)).hasSize(1);

        assertThat(port.repliesOf(subnet, STRANGER, handover.with(Smp.M_KEY, M_KEY))
                        .get(0)
                        .mad()
                        .status())
                .isEqualTo(MadStatus.OK);
        assertThat(Bench.messages(subnet, EventType.MANAGER_STATE_CHANGED)).hasSize(2);
    }

    @Test
    void aTrapWithoutASourceIsRepressedAtTheLocalPort() {
        Mad trap = Smp.trap(Notice.linkStateChanged(Lid.UNASSIGNED)).with(Mad.TRANSACTION_ID, 0x1234_5678_9ABC_DEF0L);
        QuirkyPort.Sent repress =
                port.repliesOf(subnet, Address.smp(Lid.UNASSIGNED), trap).get(0);

        assertThat(repress.to().lid())
                .isEqualTo(bench.sim.portInfo(bench.sim.defaultPort()).lid());
        assertThat(repress.timeoutMillis()).isZero();
        assertThat(repress.mad())
                .isEqualTo(trap.with(Mad.METHOD, Method.TRAP_REPRESS.code()).with(Smp.M_KEY, M_KEY));
    }
}
