package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.lid.LidRange;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NamesTest {
    private static final String DIRECTOR = "MF0;ibsw-1:MQM8700/U1";

    private final TestFabric fabric = new TestFabric()
            .switches(DIRECTOR, "rack[2]")
            .link(DIRECTOR, 5, "rack[2]", 7)
            .host("gpu1 mlx5_0", DIRECTOR)
            .host("gpu1 mlx5_1", "rack[2]")
            .host("9", DIRECTOR)
            .host("storage HCA-1", DIRECTOR, "rack[2]");
    private final Guid first = fabric.portGuid("gpu1 mlx5_0");
    private final Names names = new Names(fabric.build(), new LidMap(Map.of(first, new LidRange(new Lid(8), 2))));

    @Test
    void aDescriptionMayHoldPunctuation() {
        assertThat(names.node("q", " " + DIRECTOR + " ").guid()).isEqualTo(fabric.guid(DIRECTOR));
        assertThat(names.port("q", DIRECTOR + "[5]")).isEqualTo(new PortId(fabric.guid(DIRECTOR), 5));
        assertThat(names.port("q", "rack[2]")).isEqualTo(new PortId(fabric.guid("rack[2]"), 0));
        assertThat(names.port("q", "rack[2][7]")).isEqualTo(new PortId(fabric.guid("rack[2]"), 7));
    }

    @Test
    void anAmbiguousNameListsTheCandidates() {
        assertThatThrownBy(() -> names.node("q", "gpu1"))
                .hasMessageContainingAll(
                        "INVALID_ARGUMENT: q:", fabric.guid("gpu1 mlx5_0") + " (gpu1 mlx5_0)", "(gpu1 mlx5_1)");
        assertThatThrownBy(() -> names.endPort("to", "storage")).hasMessageContainingAll("port 1)", "port 2)");
        assertThat(names.endPorts("q", "gpu1")).hasSize(2);
        assertThat(names.endPort("to", "storage[2]").port().number()).isEqualTo(2);
    }

    @Test
    void aHostCannotTakeALidByCallingItselfThat() {
        assertThat(names.endPort("to", "9").guid()).isEqualTo(first);
    }

    @Test
    void aLidAboveTheBaseIsKept() {
        assertThat(names.lidOf(names.endPort("to", "0xb"), "0xb")).isEqualTo(new Lid(11));
        assertThat(names.lidOf(names.endPort("to", "gpu1 mlx5_0"), "gpu1 mlx5_0"))
                .isEqualTo(new Lid(8));
    }

    @Test
    void aBlankNameFitsNothing() {
        assertThatThrownBy(() -> names.node("q", " ")).hasMessageStartingWith("NOT_FOUND");
    }

    @Test
    void aSwitchsOuterPortIsNoEndPort() {
        assertThatThrownBy(() -> names.endPort("to", DIRECTOR + "[5]")).hasMessageStartingWith("INVALID_ARGUMENT");
    }

    @Test
    void aManagedSwitchAnswersToItsHostName() {
        assertThat(names.port("q", "IBSW-1[5]")).isEqualTo(new PortId(fabric.guid(DIRECTOR), 5));
        assertThat(names.portsOfHost("host", "ibsw-1")).isEmpty();
    }

    @Test
    void nodesThatOnlyShareADescriptionAreNotOneHost() {
        String factory = "MT4123 ConnectX6 Mellanox Technologies";
        Names unnamed = new Names(
                Topology.of(fabric.build().nodes().stream()
                        .map(node -> node.isSwitch() ? node : node.withDescription(factory))
                        .toList()),
                LidMap.EMPTY);

        assertThatThrownBy(() -> unnamed.endPorts("ports", factory)).hasMessageContaining("is ambiguous");
        assertThat(names.endPorts("ports", "storage HCA-1")).hasSize(2);
    }
}
