package dev.heddle.linux;

import static dev.heddle.linux.IpNetwork.BLUE;
import static dev.heddle.linux.IpNetwork.DEFAULT;
import static dev.heddle.linux.IpNetwork.RED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Postgres;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** A running fabric is given to two tenants, who must stay served and apart through changes of policy and of master. */
class LinuxTenantsIT extends OnLinux {
    private Postgres postgres;
    private Manager master;
    private Tenants tenants;

    @BeforeAll
    void partitionARunningFabric() throws IOException {
        postgres = new Postgres(rig);
        master = Manager.start(guest, new Manager.Settings(0, 5, 0, 0, postgres.url(), List.of()))
                .awaitSubnetUp();
        hosts.awaitPing(1, DEFAULT.ipv4(5));
        assertThat(fabric.count("received 1>5"))
                .as("the count that would show a leak, before there are tenants")
                .isPositive();
        master.setPartitions(Tenants.rules(""));
        tenants = new Tenants(guest, hosts);
    }

    @AfterEach
    void tenantsWereApartThroughout() {
        tenants.assertApartSinceLastAsked();
    }

    @Test
    @Order(1)
    void childInterfacesAndTheDefaultPartitionWork() {
        tenants.awaitService();
    }

    @Test
    @Order(2)
    void aHostHasNoCarrierOutsideItsPartition() {
        hosts.awaitPing(1, BLUE.ipv4(4));
        hosts.awaitPing(2, RED.ipv4(5));

        assertThat(hosts.link(2, BLUE)).doesNotContain("LOWER_UP");
        assertThat(hosts.link(4, RED)).doesNotContain("LOWER_UP");
    }

    @Test
    @Order(3)
    void limitedMembersReachOnlyFullOnes() {
        hosts.awaitPing(1, DEFAULT.ipv4(3));
        hosts.awaitPing(5, DEFAULT.ipv4(0));

        assertThat(hosts.ping(1, DEFAULT.ipv4(5)).output()).contains(" 0 received");
    }

    @Test
    @Order(4)
    void hostsFollowAChangeOfTheirPartitionsMtuAndRate() {
        String large = "-M do -s 4000 " + BLUE.ipv4(4);
        hosts.awaitTraffic(1, 4, BLUE);
        assertThat(hosts.ping(1, large).output()).containsIgnoringCase("message too long");
        guest.eventually(
                "a new group has 10 Gb/s", () -> assertThat(joinInBlue()).endsWith("rate 3"));

        master.changeGroups(Tenants.rules(",mtu=5,rate=7"));

        hosts.awaitPing(1, large);
        guest.eventually(
                "a new group has 40 Gb/s", () -> assertThat(joinInBlue()).endsWith("rate 7"));
        // Its solicited-node group is older than the change, and the host now asks for it with the new values.
        hosts.restartInterface(4, BLUE);
        hosts.awaitPing(1, BLUE.ipv6(4, 0));
        tenants.awaitService();
    }

    @Test
    @Order(5)
    void rdmaCmKeepsToTheLimitsOfItsPartition() {
        assertThat(hosts.awaitConnection(2, 5, RED)).endsWith("mtu 5 rate 16");

        master.limitPaths(RED);

        guest.eventually(
                "paths have 2,048 bytes and 40 Gb/s",
                () -> assertThat(hosts.awaitConnection(2, 5, RED)).endsWith("mtu 4 rate 7"));
        assertThat(hosts.awaitConnection(1, 4, BLUE)).endsWith("mtu 5 rate 16");
    }

    private String joinInBlue() {
        return guest.run("on 1 cmprobe ipoib %s 239.1.1.1", BLUE.ipv4(1)).ok();
    }

    @Test
    @Order(6)
    void aStandbyTakesOverFromAMasterThatIsKilled() {
        Manager standby = Manager.start(guest, master.settings().at(3, 1)).awaitStandby();
        assertThat(fabric.attribute(1, "sm_lid")).isEqualTo(fabric.attribute(0, "lid"));

        master.kill();
        master = standby.awaitSubnetUp();

        assertThat(fabric.attribute(1, "sm_lid")).isEqualTo(fabric.attribute(3, "lid"));
        tenants.awaitService();
    }

    @Test
    @Order(7)
    void aMasterRestartsWhileTheDatabaseIsAway() {
        postgres.stop();
        try {
            master.kill();
            master = Manager.start(guest, master.settings()).awaitSubnetUp();

            tenants.awaitService();
            if (master instanceof HeddleOnRelay heddle) {
                assertThat(heddle.subnet().path("problems").findValuesAsString("kind"))
                        .contains("STORE_UNAVAILABLE", "POLICY_IN_DOUBT");
            }
        } finally {
            postgres.start();
        }
        if (master instanceof HeddleOnRelay heddle) {
            guest.eventually(
                    "the policy is known again",
                    () -> assertThat(heddle.subnet().path("problems").findValuesAsString("kind"))
                            .containsExactly("DEFAULT_KEYS"));
        }
        master.sweep();
        tenants.awaitService();
    }
}
