package dev.heddle.linux;

import static dev.heddle.linux.IpNetwork.BLUE;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Heddle takes a fabric from OpenSM, and is told nothing of its partitions. */
class LinuxTakeoverIT extends OnLinux {
    @Test
    void tenantsThatWereNotImportedStayServedAndApart() {
        OpenSmInGuest.writePartitions(guest, Tenants.rules(",mtu=5"));
        Manager openSm = new OpenSmInGuest(guest, Manager.Settings.DEFAULTS).awaitSubnetUp();
        Tenants tenants = new Tenants(guest, hosts);
        tenants.awaitService();

        Manager.start(guest, Manager.Settings.DEFAULTS.at(3, 14)).awaitSubnetUp();
        openSm.awaitStandby().kill();

        assertThat(fabric.attribute(1, "sm_lid")).isEqualTo(fabric.attribute(3, "lid"));
        tenants.awaitService();
        hosts.awaitPing(1, "-M do -s 4000 " + BLUE.ipv4(4));

        fabric.pull("host4[1]");
        hosts.awaitMembers(1, BLUE, 1);
        fabric.plug("host4[1]");

        tenants.awaitService();
        tenants.assertApartSinceLastAsked();
    }
}
