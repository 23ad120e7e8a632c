package dev.heddle.linux;

import static dev.heddle.linux.IpNetwork.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.app.server.TypedPorts;
import dev.heddle.format.KeyFiles;
import dev.heddle.ib.Guid;
import dev.heddle.rig.Rig.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A fabric with LMC 1, an M_Key that guards Gets as well as Sets, timers of its own and congestion control. */
class LinuxPortSettingsIT extends OnLinux {
    private static final long M_KEY = 0x1234_5678_9abc_def0L;
    private static final List<String> OPTIONS = List.of(TypedPorts.and(
            TypedPorts.CONGESTION,
            "congestion-control.key=0x1122334455667788",
            "max-op-vls=3",
            "sm-sl=2",
            "packet-life-time=19",
            "vl-stall-count=5",
            "leaf-vl-stall-count=3",
            "head-of-queue-lifetime=17",
            "leaf-head-of-queue-lifetime=15",
            "subnet-timeout=19",
            "local-phy-errors-threshold=4",
            "overrun-errors-threshold=6"));
    private static final String CACHE = "/var/cache/opensm";

    private Manager manager;

    @BeforeAll
    void bringUp() {
        manager = Manager.start(guest, new Manager.Settings(0, 0, 1, M_KEY, "", OPTIONS))
                .awaitSubnetUp();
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

    @Test
    @Order(5)
    void ibccqueryReadsBackWhatWasSet() {
        awaitCongestionSets();
        int host = fabric.attribute(5, "lid");
        String sw = smpquery("portinfo 0,1 0").replaceFirst("(?s).*\\nLid:\\.+(\\d+).*", "$1");

        assertThat(ibccquery("SwitchCongestionSetting " + sw))
                .contains(
                        "Control_Map:0x0000001f",
                        "Victim_Mask:008" + "0".repeat(59) + "1e",
                        "Credit_Mask:" + "0".repeat(61) + "106",
                        "Threshold:0x0d",
                        "Packet_Size:8",
                        "CS_Threshold:0x03",
                        "CS_ReturnDelay:0x812c",
                        "Marking_Rate:522");
        assertThat(ibccquery("CACongestionSetting " + host))
                .containsSequence("Port_Control:0x0001", "Control_Map:0x8003")
                .containsSequence("SL:1", "CCTI_Timer:300", "CCTI_Increase:0", "Trigger_Threshold:9")
                .containsSequence("SL:15", "CCTI_Timer:75", "CCTI_Increase:4", "Trigger_Threshold:0", "CCTI_Min:2");
        assertThat(ibccquery("CongestionControlTable " + host))
                .contains("CCTI_Limit:69")
                .containsSequence("Entry:3", "CCT_Shift:3", "CCT_Multiplier:27")
                .containsSequence("Entry:69", "CCT_Shift:1", "CCT_Multiplier:621");
    }

    @Test
    @Order(6)
    void openSmSendsTheSameSetsAndFindsNothingToChangeInPorts() {
        List<String> sets = awaitCongestionSets();
        List<String> ports = portsAndSwitch();

        manager.kill();
        fabric.set("congestion", "forget");
        assertThat(fabric.congestionSets()).allMatch(set -> set.matches("0+"));
        manager = new OpenSmInGuest(guest, manager.settings()).awaitSubnetUp();

        assertThat(awaitCongestionSets()).isEqualTo(sets);
        assertThat(portsAndSwitch())
                .containsExactlyElementsOf(ports)
                .contains("SMSL:2", "VLStallCount:3", "LifeTime:19");
    }

    private List<String> awaitCongestionSets() {
        guest.eventually(
                "congestion control is set",
                () -> assertThat(fabric.congestionSets()).noneMatch(set -> set.matches("0+")));
        return fabric.congestionSets();
    }

    /** A leaf's port 0, its port to a host, its uplink, and the host. */
    private List<String> portsAndSwitch() {
        return Stream.of("portinfo 0,1 0", "portinfo 0,1 3", "portinfo 0,1 17", "portinfo 0,1,3 1", "switchinfo 0,1")
                .flatMap(query -> fields(smpquery(query)).stream())
                .toList();
    }

    private String smpquery(String query) {
        return guest.run("smpquery -C soft1 -y %#x -D %s", M_KEY, query).ok();
    }

    private List<String> ibccquery(String query) {
        return fields(guest.run("ibccquery -C soft1 %s", query).ok());
    }

    private static List<String> fields(String output) {
        return output.lines().map(line -> line.replaceFirst(":\\.+", ":")).toList();
    }

    /** It begins with the OpenSM of the last test. The leases of these ports never end, so a key or a neighbour that was missed would stay lost. */
    @Test
    @Order(7)
    void keysGoFromOpenSmToOneForEachPortAndBack() {
        guest.eventually(
                "OpenSM saves its keys",
                () -> guest.run("grep -q %x %s/guid2mkey && test -s %2$s/neighbors", M_KEY, CACHE)
                        .ok());
        manager.kill();
        guest.rig().write("neighbors", guest.run("cat %s/neighbors", CACHE).ok());

        Path ofOpenSm = guest.rig()
                .write("guid2mkey", guest.run("cat %s/guid2mkey", CACHE).ok());
        List<String> options = List.of("m-key-per-port=true", "m-key-lease=600s", "guid2mkey-file=" + ofOpenSm);
        HeddleOnRelay heddle =
                new HeddleOnRelay(guest, new Manager.Settings(3, 0, 1, 0x0fed_cba9_8765_4321L, "", options));
        heddle.awaitSubnetUp();
        String keys = heddle.keyFile("guid2mkey");
        Map<Guid, Long> byPort = KeyFiles.readKeys(guest.rig().write("saved-keys", keys));
        long ofHost4 = byPort.get(Guid.parse(SoftFabric.portGuid(4)));

        assertThat(heddle.keyStatus().path("pendingPorts")).isEmpty();
        assertThat(byPort.values()).hasSizeGreaterThan(Hosts.COUNT).doesNotHaveDuplicates();
        assertThat(description(ofHost4, "-D 0,1,17,3,2").ok()).endsWith("host4");
        assertThat(description(ofHost4, "-t 100 -D 0,1,17").exitCode()).isNotZero();

        guest.write("guid2mkey", keys);
        guest.write("neighbors", heddle.keyFile("neighbors"));
        heddle.kill();
        guest.run("mv guid2mkey neighbors %s", CACHE).ok();
        manager = new OpenSmInGuest(guest, manager.settings()).awaitSubnetUp();

        assertThat(description(M_KEY, "-D 0,1,17,3,2").ok()).endsWith("host4");
        hosts.awaitTraffic(1, 4, DEFAULT);
    }

    private Outcome description(long key, String target) {
        return guest.run("smpquery -C soft1 -y %#x nodedesc %s", key, target);
    }
}
