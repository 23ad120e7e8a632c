package dev.heddle.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Lid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.Rate;
import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.lid.LidAssigner;
import dev.heddle.verify.SampleRoutes;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathTracerTest {
    /** A chain a - b - c. The two cables from a to b have other numbers at each end; the one to c is slow. */
    private final TestFabric fabric = new TestFabric()
            .switches("a", "b", "c", "island")
            .link("a", 1, "b", 7)
            .link("a", 2, "b", 5)
            .host("near", "a")
            .host("middle", "b")
            .adapter("far")
            .link("far", 1, "c", 4)
            .adapter("left")
            .adapter("right")
            .link("left", "right")
            .mtu(Mtu.BYTES_1024)
            .rate(LinkWidth.X1, LinkSpeed.QDR)
            .link("b", 9, "c", 3);

    private final Topology topology = fabric.build();
    private final SampleRoutes routes = SampleRoutes.upDown(topology, 0, new Random(1));
    private final LidMap lids = LidAssigner.assign(topology, 0, Map.of());
    private VlAssignment vls = VlAssignment.SINGLE;

    private PathTracer tracer() {
        Addressing addressing = new Addressing(routes.destinations, lids);
        return new PathTracer(routes.graph, lids, sw -> addressing.byLid(routes.tables, routes.graph.indexOf(sw)), vls);
    }

    private EndPort port(String name) {
        return topology.endPort(fabric.portGuid(name)).orElseThrow();
    }

    private Lid lid(String name) {
        return lids.lidOf(fabric.portGuid(name));
    }

    private PathTrace trace(String from, String to) {
        PathTrace trace = tracer().trace(port(from), lid(to));
        assertThat(tracer().summarize(lid(from).value(), lid(to).value())).isSameAs(trace.summary());
        return trace;
    }

    private void misroute(String sw, String destination, int port) {
        routes.rows[routes.graph.indexOf(fabric.guid(sw))][routes.destinations.indexOf(fabric.portGuid(destination))] =
                (byte) port;
    }

    private HopTable.Entry hops(String sw, String destination) {
        return new HopTable(tracer().graph(), routes.hops, port(sw).node()).to(port(destination));
    }

    @Test
    void aPathHasTheLeastMtuAndRateOfItsCables() {
        PathTrace trace = trace("near", "far");

        assertThat(trace.summary()).isEqualTo(new PathSummary(Disposition.DELIVERED, 0, Mtu.BYTES_1024, Rate.GBPS_10));
        assertThat(trace.hops().get(2))
                .isEqualTo(new PathTrace.Hop(
                        fabric.portId("b", 9), fabric.portId("c", 3), 0, Mtu.BYTES_1024, Rate.GBPS_10));
        assertThat(trace("near", "middle").summary().rate()).isEqualTo(Rate.GBPS_100);
    }

    @ParameterizedTest
    @CsvSource({"near, far, 4", "near, near, 0", "a, a, 0", "a, c, 2", "near, a, 1", "a, near, 1", "left, right, 1"})
    void everyKindOfEndPortIsReached(String from, String to, int cables) {
        PathTrace trace = trace(from, to);

        assertThat(trace.summary().isDelivered()).isTrue();
        assertThat(trace.hops()).hasSize(cables);
        assertThat(trace.end()).isEqualTo(port(to).id());
    }

    @ParameterizedTest
    @CsvSource({
        "255, NO_ENTRY, b, 7",
        "8, NO_CABLE, b, 8",
        "0, WRONG_PORT, b, 0",
        "1, WRONG_PORT, middle, 1",
        "5, LOOP, a, 2"
    })
    void aLostPacketShowsWhereItEnded(int port, Disposition disposition, String node, int endPort) {
        misroute("a", "far", 1);
        misroute("b", "far", port);

        PathTrace trace = trace("near", "far");

        assertThat(trace.summary().disposition()).isEqualTo(disposition);
        assertThat(trace.end()).isEqualTo(fabric.portId(node, endPort));
        assertThat(tracer().summarizeBothWays(lid("far").value(), lid("near").value())
                        .disposition())
                .isEqualTo(disposition);
    }

    @Test
    void countsTheHopsThatATraceTakesWhateverTheTablesSay() {
        Random random = new Random(1);
        for (int fault = 0; fault < 200; fault++) {
            PathTracer tracer = tracer();
            int sw = random.nextInt(routes.rows.length);
            for (int lid = 0; lid <= lids.top().value() + 1; lid++) {
                PathTrace trace =
                        tracer.trace(routes.destinations.endPort(routes.destinations.ofSwitch(sw)), new Lid(lid));
                assertThat(tracer.hopsFrom(sw, lid))
                        .isEqualTo(trace.summary().isDelivered() ? trace.hops().size() : -1);
            }
            if (fault % 4 == 3) {
                routes.rows[sw][random.nextInt(routes.destinations.count())] = (byte) random.nextInt(10);
            }
        }
    }

    @Test
    void aLidThatNobodyHasIsNoPath() {
        assertThat(tracer().summarize(lid("near").value(), 0xC000).disposition())
                .isEqualTo(Disposition.NO_LID);
        assertThat(tracer().summarize(0, lid("near").value()).disposition()).isEqualTo(Disposition.NO_LID);
    }

    @Test
    void vlsFollowThePathsServiceLevel() {
        byte[][] levels = new byte[4][4];
        levels[0][2] = 5;
        vls = new VlAssignment(4, levels, new SlToVlMap.ByServiceLevel(4));

        assertThat(trace("near", "far").summary().serviceLevel()).isEqualTo(5);
        assertThat(trace("near", "far").hops()).extracting(PathTrace.Hop::vl).containsOnly(1);
    }

    @Test
    void parallelLinksHaveTheSameHopsUnderTheSwitchsOwnPortNumbers() {
        assertThat(hops("a", "far").throughPorts()).isEqualTo(Map.of(1, 3, 2, 3));
        assertThat(hops("b", "near").throughPorts()).isEqualTo(Map.of(5, 2, 7, 2, 9, 4));
        assertThat(hops("b", "middle").throughPorts()).isEqualTo(Map.of(1, 1, 5, 3, 7, 3, 9, 3));
        assertThat(hops("b", "b").throughPorts()).isEqualTo(Map.of(0, 0, 5, 2, 7, 2, 9, 2));
    }

    @Test
    void theLeastHopsDoNotDependOnTheInstalledRoute() {

        misroute("b", "far", 255);

        assertThat(hops("a", "far").least()).hasValue(3);

        assertThat(hops("a", "island").least()).isEqualTo(OptionalInt.empty());
        assertThat(hops("a", "left").throughPorts()).isEmpty();
    }
}
