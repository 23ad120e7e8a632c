package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.topology.Node;
import dev.heddle.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PublishedVerdictTest {
    /** The switch's hosts are published before its links are Active, while routes in use still wait for those links. */
    @Test
    void everyVerdictIsTrueOfTheAcknowledgedTablesWhileASwitchReturns() {
        Bench bench = new Bench("torus:3x4:2");
        Subnet subnet = bench.bringUp();
        Guid sw = bench.sim.topology().peerOf(bench.hosts().get(10)).node();
        bench.sim.controls().powerOff(sw);
        bench.settle();
        List<Snapshot> published = new ArrayList<>();
        subnet.onSnapshot(published::add);

        bench.sim.controls().powerOn(sw);
        bench.settle();

        assertThat(published).anyMatch(snapshot -> !holdsItsPlan(snapshot));
        assertThat(published)
                .filteredOn(snapshot -> snapshot.assessment().verdict() != null)
                .isNotEmpty()
                .allMatch(PublishedVerdictTest::holdsItsPlan, "the tables that the verdict is about");
        bench.assertWorks(subnet);
        assertThat(subnet.snapshot().assessment().verdict().isSound()).isTrue();
    }

    private static boolean holdsItsPlan(Snapshot snapshot) {
        Plan plan = snapshot.plan().orElseThrow();
        return snapshot.topology().switches().stream()
                .map(Node::guid)
                .allMatch(sw -> snapshot.fabric().lft(sw).equals(plan.lft(sw)));
    }
}
