package dev.heddle.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.election.Candidacy;
import dev.heddle.event.EventType;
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
import dev.heddle.ib.port.Role;
import dev.heddle.sweep.Computation;
import dev.heddle.sweep.program.ManagementKey;
import java.util.List;
import org.junit.jupiter.api.Test;

class SmpListenerTest {
    private static final long M_KEY = 0x5EC2E7;
    private static final long SM_KEY = Candidacy.DEFAULT.smKey();
    private static final Address STRANGER = Address.smp(new Lid(3));

    private final Bench bench = new Bench("fattree2:4");
    private final QuirkyPort port = new QuirkyPort(bench.sim.open(bench.sim.defaultPort(), Role.MANAGER));
    private final Subnet subnet = bench.awaitUp(bench.start(
            bench.sim.defaultPort(),
            role -> port,
            SubnetSettings.DEFAULT.withSweeps(
                    SubnetSettings.DEFAULT.sweeps().withManagementKey(new ManagementKey(M_KEY, 1, 0))),
            SubnetStores.none(),
            Computation.DIRECT));

    @Test
    void theSmKeyIsShownOnlyToWhoeverHasTheManagementKey() {
        Mad question = Smp.get(SmInfo.TYPE, 0);
        SmInfo toFriend = repliesTo(STRANGER, question.with(Smp.M_KEY, M_KEY))
                .get(0)
                .mad()
                .attribute(SmInfo.TYPE);
        SmInfo toStranger = repliesTo(STRANGER, question).get(0).mad().attribute(SmInfo.TYPE);

        assertThat(toFriend.get(SmInfo.SM_KEY)).isEqualTo(SM_KEY);
        assertThat(toStranger.get(SmInfo.SM_KEY)).isZero();
        assertThat(toStranger.state()).isEqualTo(SmState.MASTER);
        assertThat(toStranger.guid()).isEqualTo(subnet.localPort().guid());
    }

    @Test
    void aControlWithoutTheManagementKeyIsIgnored() {
        Mad handover = Smp.set(SmInfo.of(new Guid(7), SM_KEY, 0, 0, SmState.MASTER), SmControl.HANDOVER.modifier());

        assertThat(repliesTo(STRANGER, handover)).isEmpty();
        assertThat(Bench.messages(subnet, EventType.MANAGER_STATE_CHANGED)).hasSize(1);

        assertThat(repliesTo(STRANGER, handover.with(Smp.M_KEY, M_KEY))
                        .get(0)
                        .mad()
                        .status())
                .isEqualTo(MadStatus.OK);
        assertThat(Bench.messages(subnet, EventType.MANAGER_STATE_CHANGED)).hasSize(2);
    }

    @Test
    void aTrapWithoutASourceIsRepressedAtTheLocalPort() {
        Mad trap = Smp.trap(Notice.linkStateChanged(Lid.UNASSIGNED)).with(Mad.TRANSACTION_ID, 0x1234_5678_9ABC_DEF0L);
        QuirkyPort.Sent repress = repliesTo(Address.smp(Lid.UNASSIGNED), trap).get(0);

        assertThat(repress.to().lid())
                .isEqualTo(bench.sim.portInfo(bench.sim.defaultPort()).lid());
        assertThat(repress.timeoutMillis()).isZero();
        assertThat(repress.mad())
                .isEqualTo(trap.with(Mad.METHOD, Method.TRAP_REPRESS.code()).with(Smp.M_KEY, M_KEY));
    }

    private List<QuirkyPort.Sent> repliesTo(Address from, Mad request) {
        port.sent.clear();
        port.inject(from, request);
        subnet.stepPort();
        return port.sent.stream()
                .filter(sent -> sent.mad().method().isResponse())
                .toList();
    }
}
