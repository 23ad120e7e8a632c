package dev.heddle.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.lid.LidAssigner;
import dev.heddle.verify.SampleRoutes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BalanceTest {
    /** For each port, the pairs whose traced path leaves by it. */
    private static Map<PortId, List<LinkUsers.Pair>> traceAllPairs(SampleRoutes routes) {
        Topology topology = routes.graph.topology();
        LidMap lids = LidAssigner.assign(topology, 0, Map.of());
        Addressing addressing = new Addressing(routes.destinations, lids);
        PathTracer tracer = new PathTracer(
                routes.graph,
                lids,
                sw -> addressing.byLid(routes.tables, routes.graph.indexOf(sw)),
                VlAssignment.SINGLE);
        List<EndPort> adapters = topology.endPorts().stream()
                .filter(port -> !port.node().isSwitch())
                .toList();
        Map<PortId, List<LinkUsers.Pair>> users = new HashMap<>();
        for (EndPort from : adapters) {
            for (EndPort to : adapters) {
                PathTrace trace = tracer.trace(from, lids.lidOf(to.guid()));
                assertThat(tracer.summarize(
                                lids.lidOf(from.guid()).value(),
                                lids.lidOf(to.guid()).value()))
                        .isSameAs(trace.summary());
                if (trace.summary().isDelivered()) {
                    trace.hops()
                            .forEach(hop -> users.computeIfAbsent(hop.from(), port -> new ArrayList<>())
                                    .add(new LinkUsers.Pair(from, to, hop.from())));
                }
            }
        }
        return users;
    }

    @Test
    void loadsAgreeWithTracingEveryPair() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            SampleRoutes routes = SampleRoutes.shortest(SampleRoutes.randomFabric(random), 0, random);
            byte[] row = routes.rows[random.nextInt(routes.rows.length)];
            row[random.nextInt(row.length)] = (byte) random.nextInt(5);

            ChannelLoads loads = ChannelLoads.of(routes.tables);

            Map<PortId, List<LinkUsers.Pair>> users = traceAllPairs(routes);
            for (int channel = 0; channel < routes.graph.channelCount(); channel++) {
                assertThat(users.getOrDefault(routes.graph.sourcePort(channel), List.of()))
                        .as("seed %d", seed)
                        .hasSize((int) loads.load(channel));
            }
        }
    }

    @Test
    void theUsersOfALinkAgreeWithTracingEveryPair() {
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            SampleRoutes routes = SampleRoutes.shortest(SampleRoutes.randomFabric(random), 0, random);
            Map<PortId, List<LinkUsers.Pair>> users = traceAllPairs(routes);
            for (Link link : routes.graph.topology().links()) {
                List<LinkUsers.Pair> expected = new ArrayList<>(users.getOrDefault(link.a(), List.of()));
                expected.addAll(users.getOrDefault(link.b(), List.of()));

                assertThat(LinkUsers.of(routes.tables, link))
                        .as("seed %d", seed)
                        .containsExactlyInAnyOrderElementsOf(expected);
            }
        }
    }

    @Test
    void twoSwitchesOnOneCable() {
        Topology topology = new TestFabric()
                .switches("a", "b")
                .link("a", "b")
                .hosts("a", 2)
                .hosts("b", 2)
                .build();
        SampleRoutes routes = SampleRoutes.shortest(topology, 1, new Random(1));

        Balance balance = Balance.of(routes.tables, routes.hops);

        assertThat(balance.worstLoad()).isEqualTo(4);
        assertThat(balance.stretch()).isEqualTo(1);
        // One pairing in three stays on the switches; in the others, two flows share the cable each way.
        assertThat(balance.bisection()).isCloseTo(2.0 / 3, within(0.04));
    }

    @Test
    void aDetourShowsAsStretch() {
        SampleRoutes routes =
                SampleRoutes.upDown(SampleRoutes.ring(new TestFabric(), 5).build(), 0, new Random(1));

        // Of 20 paths with 30 hops, the two between s2 and s4 take a third hop.
        assertThat(ChannelLoads.of(routes.tables).stretch(routes.hops)).isEqualTo(32.0 / 30);
    }
}
