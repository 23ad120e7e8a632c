package dev.heddle.policy.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Takeovers from OpenSM on ibsim. Heddle runs on the first host, which is not in the tenant's partition. */
class GroupTakeoverIT {
    private static final String GROUPS = "/v1/subnets/default/multicastGroups/";
    private static final String OPENSM_HOST = "H-0002c90300000020";
    private static final String TENANT_HOST = "H-0002c90300000030";

    @AutoClose
    private final Rig rig = new Rig();

    private Ibsim ibsim;
    private Daemon openSm;
    private List<String> tenantsGroup;

    @BeforeEach
    void letOpenSmServeATenant() {
        ibsim = rig.ibsim(rig.write(
                "fabric.topo", TopologyWriter.text(FabricSpec.parse("mesh:1:4").generate())));
        rig.write("partitions.conf", """
                Default=0x7fff,ipoib,mtu=3,rate=6 : ALL=full ;
                Empty=0x10,ipoib : 0x0002c90300000041=full ;
                Tenant=0x44,ipoib,mtu=3,rate=7,TClass=8 : 0x0002c90300000031=full ;
                """);
        openSm = ibsim.at(OPENSM_HOST).openSm("--priority", "1", "--Pconfig", "partitions.conf");
        openSm.awaitOutput("SUBNET UP");
        tenantsGroup = groupAsSeenFrom(ibsim.at(TENANT_HOST));
        assertThat(tenantsGroup).hasSize(5);
        assertThat(groupAsSeenFrom(ibsim)).as("what OpenSM tells an outsider").isEmpty();
    }

    private List<String> groupAsSeenFrom(Ibsim host) {
        return host.run("saquery", "MCMR", "--mgid", "ff12:401b:8044::ffff:ffff")
                .ok()
                .lines()
                .map(String::strip)
                .filter(line -> line.matches("(qkey|mlid|mtu|rate|TClass)\\..*"))
                .toList();
    }

    private void assertGroupsWereCarriedOver(Served heddle) {
        JsonNode broadcast = heddle.awaitSubnetUp()
                .rest()
                .get(GROUPS + "ff12:401b:ffff::ffff:ffff")
                .json();
        assertThat(broadcast.get("mtu").asInt()).isEqualTo(1024);
        assertThat(broadcast.get("rateGbps").asInt()).isEqualTo(20);
        assertThat(groupAsSeenFrom(ibsim.at(TENANT_HOST))).isEqualTo(tenantsGroup);
    }

    @Test
    void aHigherPriorityKeepsOpenSmsGroups() {
        assertGroupsWereCarriedOver(ibsim.serve("--priority", "9"));
    }

    @Test
    void aStandbyKeepsTheGroupsOfAnOpenSmThatDies() {
        Served heddle = ibsim.serve("--priority", "0");
        heddle.process().awaitOutput("now standby");
        heddle.rest()
                .post("/v1/subnets/default/sweeps", "{\"kind\": \"HEAVY\", \"wait\": true}")
                .json();

        ibsim.crash(openSm);

        assertGroupsWereCarriedOver(heddle);
    }
}
