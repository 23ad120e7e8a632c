package dev.heddle.linux;

import static dev.heddle.linux.IpNetwork.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Rig.Outcome;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A fabric with LMC 1, and an M_Key that guards Gets as well as Sets. */
class LinuxPortSettingsIT extends OnLinux {
    private static final long M_KEY = 0x1234_5678_9abc_def0L;

    private Manager manager;

    @BeforeAll
    void bringUp() {
        manager = Manager.start(guest, new Manager.Settings(0, 0, 1, M_KEY, "")).awaitSubnetUp();
    }

    @Test
    @Order(1)
    void hostsWorkAndTheManagerNeverUsesAWrongKey() {
        hosts.awaitTraffic(1, 4, DEFAULT);
        fabric.pull("host4[1]");
        fabric.plug("host4[1]");
        manager.sweep();

        hosts.awaitTraffic(1, 4, DEFAULT);
        fabric.awaitNoPendingTrap();
        assertThat(fabric.count("bad M_Keys")).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    @Order(2)
    void bothLidsOfAHostHaveARouteAndAPath(int offset) {
        int lid = fabric.attribute(4, "lid") + offset;

        assertThat(fabric.attribute(4, "lid_mask_count")).isOne();
        assertThat(description(M_KEY, Integer.toString(lid)).ok()).endsWith("host4");
        hosts.awaitRecords(1, "PR --slid %d --dlid %d".formatted(fabric.attribute(1, "lid") + offset, lid), 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0,1,17", "0,1,17,3,2"})
    @Order(3)
    void aNodeAnswersOnlyToTheKeyAndItsTrapIsRepressed(String route) {
        long repressed = fabric.count("traps repressed");

        assertThat(description(M_KEY, "-D " + route).ok()).containsPattern("spine|host4");
        assertThat(description(1, "-t 100 -D " + route).exitCode()).isNotZero();

        fabric.awaitNoPendingTrap();
        assertThat(fabric.count("traps repressed")).isGreaterThan(repressed);
    }

    @Test
    @Order(4)
    void aRestartedManagerTakesTheGuardedFabricBack() {
        int lid = fabric.attribute(4, "lid");

        manager.kill();
        assertThat(fabric.hasIsSm(0)).as("IsSM after the manager was killed").isFalse();
        manager = Manager.start(guest, manager.settings()).awaitSubnetUp();

        hosts.awaitMembers(1, DEFAULT, Hosts.COUNT);
        hosts.awaitTraffic(1, 4, DEFAULT);
        assertThat(fabric.attribute(4, "lid")).isEqualTo(lid);
        fabric.awaitNoPendingTrap();
    }

    private Outcome description(long key, String target) {
        return guest.run("smpquery -C soft1 -y %#x nodedesc %s", key, target);
    }
}
