package dev.heddle.policy.drain;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.analysis.Isolation;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.manager.state.LocalRecord;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.store.Database;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.Replicas;
import dev.heddle.util.change.StoreException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DrainsTest {
    /** Port 1 of each leaf leads to spine x, port 2 to spine y, and port 3 to its host. */
    private final TestFabric fabric = new TestFabric()
            .switches("x", "y", "a", "b", "c")
            .link("a", "x")
            .link("b", "x")
            .link("c", "x")
            .link("a", "y")
            .link("b", "y")
            .link("c", "y")
            .hosts("a", 1)
            .hosts("b", 1)
            .hosts("c", 1)
            .aggregationNode("x");

    private final Topology topology = fabric.build();
    private final PortId manager = fabric.portId("a-h0", 1);
    private Drains drains = new Drains(DrainStore.inMemory(), Replicas.inMemory(), List.of());

    private Drain order(String node, int port, boolean forced) {
        return new Drain(fabric.portId(node, port), forced, "new cable", "ops", Instant.ofEpochMilli(1234), 0);
    }

    private Drains.Effect drain(String node, int port, boolean forced) {
        return drains.add(order(node, port, forced), topology, manager, APPLY);
    }

    private Link link(String node, int port) {
        return new Link(fabric.portId(node, port), topology.peerOf(fabric.portId(node, port)));
    }

    @Test
    void aDrainedSwitchKeepsOneLinkAndItsAggregationNode() {
        Set<Link> avoided = drain("x", 0, false).avoidedLinks();

        assertThat(avoided).containsExactlyInAnyOrder(link("b", 1), link("c", 1));
        assertThat(Isolation.reachedFrom(topology.without(avoided, Set.of()), manager))
                .hasSameSizeAs(topology.endPorts());
    }

    @Test
    void aDrainedCableIsNotTheOneThatASwitchKeeps() {
        drain("a", 1, false);

        assertThat(drain("x", 0, false).avoidedLinks()).containsExactlyInAnyOrder(link("a", 1), link("c", 1));
    }

    @Test
    void theLastWayToAHostNeedsForce() {
        drain("b", 1, false);

        assertThatThrownBy(() -> drain("b", 2, false))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("b-h0");
        assertThat(drains.all()).hasSize(1);
        assertThat(drain("b", 2, true).avoidedLinks()).containsExactlyInAnyOrder(link("b", 1), link("b", 2));
    }

    @Test
    void aForcedLeafLosesItsHostsButStaysReachable() {
        Drains.Effect effect = drain("b", 0, true);

        assertThat(effect.cutOff().hosts()).extracting(host -> host.id()).containsExactly(fabric.portId("b-h0", 1));
        assertThat(effect.avoidedLinks()).containsExactlyInAnyOrder(link("b", 2), link("b", 3));
    }

    @Test
    void notEvenForceCutsOffTheManager() {
        assertThatThrownBy(() -> drain("a", 0, true)).hasMessageContaining("manager");
        assertThatThrownBy(() -> drain("a", 3, true)).hasMessageContaining("manager");
    }

    @Test
    void aDrainYieldsWhenAFailureMakesItTheOnlyWay() {
        drain("b", 1, false);

        assertThat(drains.avoidedLinks(topology.without(Set.of(link("b", 2)), Set.of())))
                .isEmpty();
    }

    @Test
    void aLinkIsOneDrainFromEitherEnd() {
        drain("b", 1, false);

        assertThatThrownBy(() -> drain("x", 2, false)).hasMessageContaining("already");
        assertThatThrownBy(() -> drains.remove(fabric.portId("x", 2), topology, new ChangeOptions(false, "old")))
                .hasMessageContaining("etag");
        drains.remove(fabric.portId("x", 2), topology, APPLY);
        assertThat(drains.avoidedLinks(topology)).isEmpty();
    }

    @Test
    void validatingChangesNothing() {
        assertThat(drains.add(order("b", 1, false), topology, manager, ChangeOptions.VALIDATE)
                        .avoidedLinks())
                .containsExactly(link("b", 1));
        assertThat(drains.all()).isEmpty();
    }

    @Test
    void drainsOutliveTheProcessAndNeedTheDatabase(@TempDir Path directory) {
        try (Database database = Database.sqlite(directory)) {
            drains = drainsIn(database, "default");
            drain("b", 0, true);
            drain("c", 1, false);
            drains.remove(fabric.portId("c", 1), topology, APPLY);
        }
        assertThatThrownBy(() -> drain("c", 1, false)).isInstanceOf(StoreException.class);
        assertThat(drains.all()).hasSize(1);

        try (Database database = Database.sqlite(directory)) {
            drains = drainsIn(database, "default");
            assertThat(drains.known()).map(drain -> drain.withRevision(0)).containsExactly(order("b", 0, true));
            assertThat(drainsIn(database, "other").known()).isEmpty();
        }
    }

    private static Drains drainsIn(Database database, String subnet) {
        SubnetStores stores = database.subnet(subnet, LocalRecord.Store.inMemory());
        return new Drains(stores.drains(), Replicas.on(stores.head()), List.of());
    }

    @Test
    void aPortIsTakenDownOnlyFromTheManagersSide() {
        Topology thin = topology.without(Set.of(link("b", 1)), Set.of());

        assertThat(PortGuard.checkDown(fabric.portId("y", 2), thin, manager).hosts())
                .hasSize(1);
        assertThatThrownBy(() -> PortGuard.checkDown(fabric.portId("b", 2), thin, manager))
                .hasMessageContaining("the other end");
        assertThatThrownBy(() -> PortGuard.checkDown(PortGuard.switchPort(manager, thin), thin, manager))
                .hasMessageContaining("manager off from the fabric");
    }
}
