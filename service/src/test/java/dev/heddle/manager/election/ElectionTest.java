package dev.heddle.manager.election;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.SmControl;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.SmState;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ElectionTest {
    private static final Guid SELF = new Guid(50);
    private static final int PRIORITY = 5;

    private final Election election =
            new Election(SELF, TestSettings.withPriority(Candidacy.DEFAULT, PRIORITY), false, (term, reason) -> {});

    @ParameterizedTest
    @CsvSource({
        "1, 60, MASTER,      true,  Follow, Wait",
        "9, 60, MASTER,      true,  Follow, HandOver",
        "9, 60, MASTER,      false, Follow, Lead",
        "9, 60, STANDBY,     true,  Follow, HandOver",
        "9, 60, STANDBY,     false, Lead,   Lead",
        "9, 60, DISCOVERING, true,  Follow, HandOver",
        "9, 60, NOT_ACTIVE,  true,  Lead,   Lead",
        "5, 40, STANDBY,     true,  Follow, HandOver",
        "5, 60, STANDBY,     true,  Lead,   Lead",
        "5, -1, STANDBY,     true,  Lead,   Lead",
    })
    void decidesByStateKeyPriorityAndGuid(
            int priority, long guid, SmState state, boolean trusted, String newcomer, String master) {
        List<Manager> others = List.of(manager(priority, guid, state, trusted));

        assertThat(Decision.whileDiscovering(PRIORITY, SELF, others, List.of())
                        .getClass()
                        .getSimpleName())
                .isEqualTo(newcomer);
        assertThat(Decision.asMaster(PRIORITY, SELF, others, List.of())
                        .getClass()
                        .getSimpleName())
                .isEqualTo(master);
    }

    @ParameterizedTest
    @CsvSource({
        "STANDBY, HANDOVER, MASTER",
        "STANDBY, ACKNOWLEDGE, STANDBY",
        "STANDBY, DISABLE, NOT_ACTIVE",
        "STANDBY, DISCOVER, DISCOVERING",
        "STANDBY, STANDBY,",
        "NOT_ACTIVE, STANDBY, STANDBY",
        "NOT_ACTIVE, HANDOVER,",
        "MASTER, HANDOVER, MASTER",
        "MASTER, DISABLE,",
        "MASTER, DISCOVER,",
        "DISCOVERING, HANDOVER, MASTER",
        "DISCOVERING, STANDBY,",
    })
    void obeysOnlyTheControlsOfItsState(ManagerState from, SmControl control, ManagerState to) {
        enter(from);
        SmState senderState = control == SmControl.ACKNOWLEDGE ? SmState.STANDBY : SmState.MASTER;

        assertThat(election.obey(control, sender(1, senderState))).isEqualTo(to != null);
        assertThat(election.state()).isEqualTo(to == null ? from : to);
    }

    @ParameterizedTest
    @CsvSource({
        "1, MASTER,  true,  Follow,      Wait",
        "9, MASTER,  true,  Follow,      HandOver",
        "9, MASTER,  false, Follow,      AwaitAnswer",
        "9, STANDBY, true,  AwaitAnswer, AwaitAnswer",
        "1, STANDBY, true,  AwaitAnswer, AwaitAnswer",
    })
    void onlyAMasterThatAnswersGoesBeforeOneThatIsSilent(
            int priority, SmState state, boolean trusted, String newcomer, String master) {
        List<Manager> others = List.of(manager(priority, 60, state, trusted));
        List<SilentManager> silent =
                List.of(new SilentManager(new Guid(70), new PortId(new Guid(70), 1), Duration.ofSeconds(40)));

        assertThat(Decision.whileDiscovering(PRIORITY, SELF, others, silent)
                        .getClass()
                        .getSimpleName())
                .isEqualTo(newcomer);
        assertThat(Decision.asMaster(PRIORITY, SELF, others, silent).getClass().getSimpleName())
                .isEqualTo(master);
    }

    @Test
    void ignoresAHandoverWithoutTheKeyOrFromAStandby() {
        enter(ManagerState.STANDBY);

        assertThat(election.obey(SmControl.HANDOVER, sender(2, SmState.MASTER))).isFalse();
        assertThat(election.obey(SmControl.HANDOVER, sender(1, SmState.STANDBY)))
                .isFalse();
        assertThat(election.state()).isEqualTo(ManagerState.STANDBY);
    }

    @Test
    void aSweepCannotUndoAHandoverThatCameWhileItRan() {
        Election.Term discovering = election.term();
        election.obey(SmControl.HANDOVER, sender(1, SmState.MASTER));

        assertThat(election.follow(discovering, manager(1, 60, SmState.MASTER, true), "stale news"))
                .isEmpty();
        assertThat(election.state()).isEqualTo(ManagerState.MASTER);
    }

    private void enter(ManagerState state) {
        if (state == ManagerState.MASTER) {
            election.lead(election.term());
        } else if (state != ManagerState.DISCOVERING) {
            election.follow(election.term(), manager(9, 60, SmState.MASTER, true), "a test");
        }
        if (state == ManagerState.NOT_ACTIVE) {
            election.obey(SmControl.DISABLE, sender(1, SmState.MASTER));
        }
    }

    private static SmInfo sender(long key, SmState state) {
        return SmInfo.of(new Guid(60), key, 0, 9, state);
    }

    private static Manager manager(int priority, long guid, SmState state, boolean trusted) {
        return new Manager(
                new Guid(guid),
                new PortId(new Guid(guid), 1),
                new Lid(3),
                DirectedPath.LOCAL,
                priority,
                state,
                0,
                trusted,
                false);
    }
}
