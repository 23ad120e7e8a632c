package dev.heddle.app.opensm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** From OpenSM's files, Heddle brings a fresh fabric to the state that OpenSM brings one to. */
class ImportIT {
    private static final String HOST = "0,1,2";

    @AutoClose
    private final Rig rig = new Rig();

    private static List<String> stateOf(Ibsim ibsim) {
        return Stream.of(
                        ibsim.run("smpquery", "-D", "portinfo", HOST)
                                .ok()
                                .lines()
                                .filter(line -> line.matches("(Lid|GidPrefix|LMC|VLHighLimit|SubnetTimeout|SMSL):.*")),
                        ibsim.run("smpquery", "-D", "pkeys", HOST).ok().lines().filter(line -> line.contains("0x")),
                        tables(ibsim.run("smpquery", "-D", "sl2vl", HOST)),
                        tables(ibsim.run("smpquery", "-D", "vlarb", HOST)),
                        tables(ibsim.run("smpquery", "-D", "sl2vl", "0,1", "2"))
                                .filter(line -> line.contains("in  1,")),
                        tables(ibsim.run("smpquery", "-D", "vlarb", "0,1", "2")))
                .flatMap(lines -> lines)
                .toList();
    }

    private static Stream<String> tables(Rig.Outcome query) {
        return query.ok().lines().filter(line -> line.contains("|"));
    }

    @Test
    void portsGetTheSameLidsKeysAndQosTables() throws IOException {
        Path topology = rig.write(
                "fabric.topo", TopologyWriter.text(FabricSpec.parse("mesh:2:3").generate()));
        rig.write("tenants.conf", "Default=0x7fff,ipoib : ALL=full ;\nBlue=0x10,indx0 : 0x0002c90300000021=full ;\n");
        rig.write("names", "0x0002c90300000020 \"gpu01 HCA-1\"\n");
        rig.write("qos-policy.conf", "qos-ulps\ndefault : 0\nany, service-id 0x1234 : 2\nend-qos-ulps\n");
        rig.write("guid2lid", "0x0002c90300000021 0x0120 0x0121\n");
        rig.write("opensm.conf", """
                partition_config_file tenants.conf
                node_name_map_name names
                subnet_prefix 0xfe80000000000007
                sa_key 0x77
                sm_priority 9
                lmc 1
                qos TRUE
                qos_high_limit 4
                qos_sl2vl 0,1,2,3,0,1,2,3,0,1,2,3,0,1,2,15
                qos_ca_vlarb_low 0:16,1:32,2:64,3:8,0:1,0:1,0:1,0:1
                qos_swe_vlarb_high 3:200,0:1,0:1,0:1,0:1,0:1,0:1,0:1
                scatter_ports 8
                subnet_timeout 19
                sm_sl 1
                """);
        Ibsim theirs = rig.ibsim(topology);
        theirs.openSmOnce("--config", "opensm.conf");

        String report = rig.heddle("import", "opensm.conf").ok();
        Ibsim ours = rig.ibsim(topology);
        Rest rest = ours.serve("--config", "heddle.yaml").awaitSubnetUp().rest();

        assertThat(report).contains("not needed:\n  scatter_ports: ").doesNotContain("Warnings", "Lost");
        assertThat(stateOf(ours)).isEqualTo(stateOf(theirs)).anyMatch(line -> line.matches("Lid:\\.*288"));
        assertThat(ours.run("saquery", "-p", "--slid", "288", "--dlid", "288", "--service_id", "0x1234")
                        .ok())
                .containsPattern("sl\\.+0x2");
        assertThat(rest.get("/v1/subnets/default/nodes:lookup?q=gpu01").text()).contains("0x0002c90300000020");
        assertThat(Files.getPosixFilePermissions(rig.folder().resolve("heddle.yaml")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(rig.heddle("import", "opensm.conf", "--out", "second.yaml").output())
                .contains("already holds partitions");
        assertThat(rig.folder().resolve("second.yaml")).doesNotExist();
    }
}
