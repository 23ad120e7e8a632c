package dev.heddle.policy.partition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Partitions on ibsim, as the diagnostic tools see them. The hosts are on ports 1 to 4 of one switch. */
class PartitionIT {
    private static final String SUBNET = "/v1/subnets/default";

    @AutoClose
    private final Rig rig = new Rig();

    private Ibsim ibsim;

    @BeforeEach
    void startIbsim() {
        ibsim = rig.ibsim(rig.write(
                "fabric.topo", TopologyWriter.text(FabricSpec.parse("mesh:1:4").generate())));
    }

    private String keysOfHost(int host) {
        return ibsim.run("smpquery", "-D", "pkeys", "0,1," + (host + 1)).ok();
    }

    private String path(Rest rest, int from, int to) {
        return ibsim.run("saquery", "--src-to-dst", lid(rest, from) + ":" + lid(rest, to))
                .output();
    }

    private static int lid(Rest rest, int host) {
        return rest.list(SUBNET + "/partitions/0x10/members", "members")
                .get(host)
                .at("/port/lid")
                .asInt();
    }

    private static void sweep(Rest rest) {
        rest.post(SUBNET + "/sweeps", "{\"kind\": \"HEAVY\", \"wait\": true}").json();
    }

    @Test
    void aPartitionMadeOverRestIsInThePortsAndKeepsLimitedMembersApart() {
        Rest rest = ibsim.serve().awaitSubnetUp().rest();

        rest.send(
                        "PATCH",
                        SUBNET + "/partitions/0x7fff",
                        "{\"members\": [{\"ports\": \"ALL\", \"membership\": \"LIMITED\"}]}")
                .json();
        rest.post(SUBNET + "/partitions", """
                {"pkey": "0x10", "members": [
                  {"ports": "node00001", "index0": true},
                  {"ports": "node00002", "membership": "LIMITED"},
                  {"ports": "node00003", "membership": "LIMITED"}]}""").json();
        rest.post(SUBNET + "/partitions/0x10:addMembers", "{\"members\": [{\"ports\": \"node00000\"}]}")
                .json();
        sweep(rest);

        assertThat(keysOfHost(1)).contains("0: 0x8010 0x7fff 0x0000");
        assertThat(keysOfHost(2)).contains("0: 0x7fff 0x0010 0x0000");
        assertThat(ibsim.run("smpquery", "-D", "pkeys", "0,1", "3").ok()).contains("0x0010");
        assertThat(path(rest, 1, 2)).contains("PathRecord dump");
        assertThat(path(rest, 2, 3)).doesNotContain("PathRecord dump");
    }

    @Test
    void openSmsTenantsOutliveATakeoverUntilItIsConfirmed() {
        rig.write("partitions.conf", "Tenant=0x44 : 0x0002c90300000021=full ;\n");
        ibsim.openSmOnce("--Pconfig", "partitions.conf");
        String before = keysOfHost(1)
                .lines()
                .filter(line -> line.contains(" 0: "))
                .findFirst()
                .orElseThrow();
        assertThat(before).contains("0x8044", "0x7fff");

        Rest rest = ibsim.serve().awaitSubnetUp().rest();

        assertThat(keysOfHost(1)).contains(before);
        assertThat(rest.get(SUBNET + "/partitionDifferences")
                        .json()
                        .get("pkeys")
                        .toString())
                .isEqualTo("[\"0x0044\",\"0x7fff\"]");
        rest.post(SUBNET + "/partitions", "{\"pkey\": \"0x44\"}").problem(400);

        assertThat(rest.post(SUBNET + ":confirmTakeover", "{}").json().get("keptSettings"))
                .isNotEmpty();
        sweep(rest);

        assertThat(keysOfHost(1)).contains("0xffff").doesNotContain("0x8044");
        assertThat(rest.get(SUBNET).json().get("keptSettings")).isEmpty();
    }
}
