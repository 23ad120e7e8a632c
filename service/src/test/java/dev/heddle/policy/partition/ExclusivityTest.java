package dev.heddle.policy.partition;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.PKey;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.policy.groups.Membership;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.Replicas;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExclusivityTest {
    private static final PKey BLUE = new PKey(0x10);
    private static final PKey RED = new PKey(0x20);
    private static final String TENANTS = """
            # heddle: exclusive 0x10
            blue=0x10 : 0x101 ;
            #Heddle:  exclusive 0x8020
            red=0x20 : ALL_SWITCHES ;
            """;

    private final SubnetStores stores = SubnetStores.none();
    private final PolicyReplica replica = Replicas.on(stores.head());
    private final Partitions partitions =
            new Partitions(stores.partitions(), replica, new Membership(stores.groups(), replica, false).permanent());
    private final Map<Guid, EndPort> seen = new HashMap<>();

    @BeforeEach
    void makeTwoTenants() {
        partitions.findPortsIn(port -> Optional.ofNullable(seen.get(port)));
        load(TENANTS);
    }

    private void load(String file) {
        partitions.replaceAll(PartitionFile.parse("text", file).partitions(), APPLY);
    }

    private void see(long port, long node, String description) {
        Node model = new TestFabric()
                .switches("sw").host("a", "sw").build().nodes().stream()
                        .filter(Node::isHost)
                        .findFirst()
                        .orElseThrow();
        Node adapter =
                new Node(new Guid(node), NodeType.ADAPTER, description, model.hardware(), 2, model.ports(), null);
        seen.put(new Guid(port), new EndPort(adapter, model.ports().get(0)));
    }

    private void add(PKey key, long port, String host) {
        Member member = new Member(new PortSelector.Port(new Guid(port)), Access.FULL, false, host);
        partitions.createOrUpdate(key, old -> old.plus(List.of(member)), Set.of(), APPLY);
    }

    @ParameterizedTest
    @CsvSource({
        "gpu01 mlx5_0, GPU01 mlx5_1, 0x200, true",
        "gpu01 mlx5_0, gpu01.example.org mlx5_1, 0x200, true",
        "gpu01.example.org mlx5_0, gpu01 mlx5_1, 0x200, true",
        "gpu01.a.org mlx5_0, gpu01.A.org mlx5_1, 0x200, true",
        "gpu01.a.org mlx5_0, gpu01.b.org mlx5_0, 0x200, false",
        "gpu01 mlx5_0, gpu010 mlx5_0, 0x200, false",
        "localhost mlx5_0, localhost mlx5_0, 0x200, false",
        "MT4129 ConnectX7 Mellanox Technologies, MT4129 ConnectX7 Mellanox Technologies, 0x200, false",
        "MT4129 ConnectX7 Mellanox Technologies, MT4129 ConnectX7 Mellanox Technologies, 0x100, true"
    })
    void portsAreOfOneHostByTheirAdapterOrByAName(String first, String second, long secondNode, boolean oneHost) {
        see(0x101, 0x100, first);
        see(0x201, secondNode, second);

        if (oneHost) {
            assertThatThrownBy(() -> add(RED, 0x201, ""))
                    .hasMessageContaining("is in exclusive partition 0x0010 (blue) by port 0x0000000000000101");
        } else {
            add(RED, 0x201, "");
        }

        assertThat(partitions.policy().require(RED).lists(new Guid(0x201))).isEqualTo(!oneHost);
    }

    @Test
    void aHostThatWasNeverSeenOrHasAnotherNameByNowIsStillKnown() {
        add(BLUE, 0x301, "gpu03");
        see(0x301, 0x300, "trainer mlx5_0");

        assertThatThrownBy(() -> add(RED, 0x101, "")).hasMessageStartingWith("port 0x0000000000000101 is in exclusive");
        assertThatThrownBy(() -> add(RED, 0x302, "gpu03")).hasMessageStartingWith("host gpu03");
        assertThatThrownBy(() -> add(RED, 0x302, "trainer")).hasMessageStartingWith("host trainer");
    }

    @Test
    void aSharedPartitionTakesAnyHostAndThenCannotBecomeExclusive() {
        PKey storage = new PKey(0x30);
        add(storage, 0x101, "");

        assertThatThrownBy(() -> partitions.update(storage, old -> old.withExclusive(true), Set.of(), APPLY))
                .hasMessageContaining("0x0010 (blue)");
    }

    @Test
    void hostsThatTakeOneNameLaterAreReportedAndHoldUpNoOtherChange() {
        add(RED, 0x201, "");
        see(0x101, 0x100, "gpu01 mlx5_0");
        see(0x201, 0x200, "gpu01 mlx5_1");

        add(RED, 0x301, "gpu03");
        load(PartitionFileWriter.write(partitions.policy()));

        assertThat(new Exclusivity(partitions.seen()).clashesIn(partitions.policy()))
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            red : 0x101 ;                | is in exclusive partition 0x0010 (blue)
            red : ALL ;                  | ALL would put other tenants' hosts
            red : ALL_CAS=limited ;      | ALL_CAS would put
            blue : SELF=full ;           | SELF would put
            '# heddle: exclusive 0x7fff' | every port is in the default partition
            """)
    void anImportIsHeldToTheSameRule(String line, String reason) {
        PartitionPolicy before = partitions.policy();

        assertThatThrownBy(() -> load(TENANTS + line))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(reason);

        assertThat(partitions.policy()).isSameAs(before);
    }

    @Test
    void theFlagOutlastsAnExportAndAFileThatLacksIt() {
        add(BLUE, 0x301, "gpu03");
        PartitionPolicy before = partitions.policy();
        String export = PartitionFileWriter.write(before);
        assertThat(PartitionFile.parse("export", export).partitions())
                .filteredOn(Partition::exclusive)
                .extracting(Partition::key)
                .containsExactly(BLUE, RED);

        PartitionFile stripped = PartitionFile.parse("export", export.replaceAll("#.*", ""));
        PartitionPolicy after = partitions.replaceAll(stripped.partitions(), APPLY);

        assertThat(after.partitions()).isEqualTo(before.partitions());
        assertThat(stripped.warningsAfter(after)).hasSize(2).allMatch(warning -> warning.contains("stays exclusive"));
    }

    @Test
    void aMarkThatFitsNoPartitionIsAFault() {
        assertThatThrownBy(() -> load(TENANTS.replace("blue=0x10", "blue=0x11")))
                .hasMessageContaining("0x0010 is marked as exclusive, and has no rule");
        assertThatThrownBy(() -> load("# heddle: exclusive blue\n" + TENANTS)).hasMessageContaining("expected a P_Key");
    }
}
