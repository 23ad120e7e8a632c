package dev.heddle.plan.keys;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.RootedTopology;
import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.PKey;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.policy.partition.PartitionFileWriter;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** OpenSM gives ports the keys that we would, from a site's file and from our export of it. */
class PartitionFileIT {
    private static final Pattern KEY = Pattern.compile("0x(\\p{XDigit}{4})\\b");
    private static final Map<String, String> PATHS = Map.of("manager", "0", "a", "0,1,2", "b", "0,1,3");

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void openSmWritesTheKeysThatWePlan(boolean exported) throws IOException {
        TestFabric fabric = new TestFabric()
                .switches("sw")
                .host("manager", "sw")
                .host("a", "sw")
                .host("b", "sw");
        String conf = """
                Default, ipoib : ALL, SELF=full ;
                Blue=0x8010, ipoib, mtu=4, defmember=both :
                    mgid=ff12:401b::16
                    A, B=limi ;
                # heddle: exclusive 0x20
                Green=0x20, indx0 : B=full ;
                Red=0x30 : ALL_CAS, A=full ;
                Red : SELF=full ;
                =0x40, ipoib, scope=5 : mgid=ff12::9,Q_Key=0x80010000 ;
                """.replaceAll("\\bA\\b", fabric.portGuid("a").toString())
                .replaceAll("\\bB\\b", Long.toString(fabric.portGuid("b").value()));
        RootedTopology rooted = new RootedTopology(fabric.build(), fabric.portId("manager", 1));
        PartitionPolicy policy =
                PartitionPolicy.of(PartitionFile.parse("conf", conf).partitions(), Set.of());
        PKeyPlan plan = PKeyPlanner.plan(
                rooted.topology(),
                rooted.origin(),
                policy,
                Set.of(),
                Set.of(),
                id -> Optional.of(new PortKeys(64, List.of(PKey.DEFAULT), false, true, true)));
        StringBuilder topology = new StringBuilder();
        TopologyWriter.write(rooted, topology);

        try (Rig rig = new Rig()) {
            Ibsim ibsim = rig.ibsim(rig.write("fabric.topo", topology.toString()));
            rig.write("partitions.conf", exported ? PartitionFileWriter.write(policy) : conf);
            ibsim.openSmOnce("--Pconfig", "partitions.conf", "--allow_both_pkeys");

            PATHS.forEach((host, path) -> {
                List<PKey> written = KEY.matcher(
                                ibsim.run("smpquery", "-D", "pkeys", path).ok())
                        .results()
                        .map(key -> new PKey(Integer.parseInt(key.group(1), 16)))
                        .filter(PKey::isValid)
                        .toList();
                List<PKey> planned = plan.tables().get(fabric.portId(host, 1));
                assertThat(written).as(host).containsExactlyInAnyOrderElementsOf(planned);
                if (host.equals("b")) {
                    assertThat(written.get(0)).isEqualTo(planned.get(0)).isEqualTo(new PKey(0x8020));
                }
            });
        }
    }
}
