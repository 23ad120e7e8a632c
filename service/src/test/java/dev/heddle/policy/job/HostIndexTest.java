package dev.heddle.policy.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.model.topology.Topology;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HostIndexTest {
    private final TestFabric fabric = new TestFabric().switches("leaf");

    private List<String> found(String host, String... adapters) {
        List.of(adapters).forEach(adapter -> fabric.host(adapter, "leaf"));
        return HostIndex.of(fabric.build()).portsOf(host).stream()
                .map(port -> port.node().description())
                .toList();
    }

    @Test
    void letterCaseIsIgnored() {
        assertThat(found("gPu1", "GPU1 mlx5_0", "gpu1 mlx5_1", "gpu10 mlx5_0"))
                .containsExactly("GPU1 mlx5_0", "gpu1 mlx5_1");
    }

    @Test
    void eitherSideMayLeaveTheDomainOut() {
        assertThat(found("a", "a.example mlx5_0", "a mlx5_1", "b mlx5_0", "c.example mlx5_0"))
                .containsExactly("a.example mlx5_0", "a mlx5_1");
        assertThat(found("a.example")).containsExactly("a.example mlx5_0", "a mlx5_1");
        assertThat(found("b.example")).containsExactly("b mlx5_0");
        assertThat(found("c.test")).isEmpty();
    }

    @Test
    void aShortNameOfSeveralDomainsIsRefused() {
        assertThat(found("a.east", "a.east mlx5_0", "a.west mlx5_0")).containsExactly("a.east mlx5_0");
        assertThatIllegalArgumentException().isThrownBy(() -> found("a")).withMessageContainingAll("a.east", "a.west");
    }

    @Test
    void onlyNamedAdaptersOfHostsAreFound() {
        assertThat(found("leaf", "MT4129 ConnectX7   Mellanox Technologies", "Quantum Aggregation Node", " "))
                .isEmpty();
        assertThat(found("MT4129")).isEmpty();
        assertThat(found("Quantum")).isEmpty();
        assertThat(found("")).isEmpty();
    }

    @Test
    void aPortWithoutACableIsLeftOut() {
        Topology topology = fabric.host("a mlx4_0", "leaf", "leaf").build();
        assertThat(HostIndex.of(topology).portsOf("a")).hasSize(2);
        assertThat(HostIndex.of(topology.without(Set.of(topology.links().get(0)), Set.of()))
                        .portsOf("a"))
                .hasSize(1);
    }
}
