package dev.heddle.plan.multicast;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.MulticastTree;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Routing;
import dev.heddle.verify.NaiveJudge;
import dev.heddle.verify.Proof;
import dev.heddle.verify.SampleRoutes;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MulticastPropertiesTest {
    private static TreeRequest randomGroup(int number, int level, Topology topology, Random random) {
        return new TreeRequest(
                new Lid(Lid.FIRST_MULTICAST + number),
                level,
                somePorts(topology, random, random.nextDouble()),
                somePorts(topology, random, 0.1));
    }

    private static Set<Guid> somePorts(Topology topology, Random random, double share) {
        return topology.endPorts().stream()
                .filter(port -> random.nextDouble() < share)
                .map(EndPort::guid)
                .collect(toSet());
    }

    @ParameterizedTest
    @EnumSource
    void scoresAgreeWithBruteForceOverEveryMember(RootMeasure measure) {
        int best = 0;
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            SampleRoutes routes = SampleRoutes.upDown(SampleRoutes.randomFabric(random), 0, random);
            TreeRequest group = randomGroup(0, 0, routes.graph.topology(), random);

            MulticastPlan plan =
                    MulticastPlanner.plan(routes.routing(), routes.hops, List.of(group), measure, MulticastPlan.EMPTY);

            for (RootedTree tree : plan.trees().get(0).components()) {
                int root = routes.graph.indexOf(tree.root());
                double score = bruteForce(routes, group, root, measure);
                long better = routes.switches()
                        .filter(sw -> routes.hops.connected(sw, root))
                        .filter(sw -> bruteForce(routes, group, sw, measure) < score)
                        .count();
                assertThat(tree.score()).as("seed %d", seed).isCloseTo(score, within(1e-9));
                assertThat(tree.betterRoots()).as("seed %d", seed).isEqualTo(better);
                if (tree.reason() == RootedTree.Reason.BEST_SCORE) {
                    assertThat(better).isZero();
                    assertThat((double) tree.depth()).isEqualTo(bruteForce(routes, group, root, RootMeasure.MAX_HOPS));
                    best++;
                }
            }
        }
        assertThat(best).isGreaterThan(200);
    }

    private static double bruteForce(SampleRoutes routes, TreeRequest group, int root, RootMeasure measure) {
        Destinations all = routes.destinations;
        IntSummaryStatistics hops = Stream.concat(group.receivers().stream(), group.sendOnly().stream())
                .distinct()
                .mapToInt(all::indexOf)
                .filter(member -> routes.hops.connected(root, all.switchOf(member)))
                .map(member -> routes.hops.between(root, all.switchOf(member)) + (all.isSwitch(member) ? 0 : 1))
                .summaryStatistics();
        return measure == RootMeasure.MAX_HOPS ? hops.getMax() : hops.getAverage();
    }

    @Test
    void treesStaySoundThroughJoinsLeavesAndCuts() {
        Set<RootedTree.Reason> reasons = EnumSet.noneOf(RootedTree.Reason.class);
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            Topology topology = seed % 3 == 0
                    ? FabricSpec.parse("torus:4x5:1,shuffle,seed=" + seed).topology()
                    : SampleRoutes.randomFabric(random);
            if (seed % 4 == 0) {
                Set<Guid> small = topology.switches().stream()
                        .filter(node -> random.nextInt(5) == 0)
                        .map(Node::guid)
                        .collect(toSet());
                topology = SampleRoutes.withMulticastCapacity(topology, small, 2);
            }
            churn(topology, random, reasons, "seed " + seed);
        }
        assertThat(reasons).containsExactlyInAnyOrder(RootedTree.Reason.values());
    }

    private static void churn(Topology whole, Random random, Set<RootedTree.Reason> reasons, String seed) {
        VlAssignment vls = random.nextBoolean()
                ? VlAssignment.SINGLE
                : new VlAssignment(2, new byte[0][], (sw, in, out, level) -> (sw + in * out + level) % 2);
        RootMeasure measure = random.nextBoolean() ? RootMeasure.MAX_HOPS : RootMeasure.AVERAGE_HOPS;
        List<TreeRequest> groups = new ArrayList<>();
        IntStream.range(0, 4).forEach(i -> groups.add(randomGroup(i, i % 2, whole, random)));
        MulticastPlan plan = MulticastPlan.EMPTY;
        for (int repair = 0; repair < 3; repair++) {
            Set<Link> cut = whole.links().stream()
                    .filter(link -> random.nextInt(15) == 0)
                    .collect(toSet());
            SampleRoutes routes = SampleRoutes.upDown(whole.without(cut, Set.of()), 0, random);
            Routing routing = routes.routing(vls);
            Proof proof = Verifier.prove(routing.tables(), vls, routing.floodTree(), Scope.ALL_PORTS);
            for (int change = 0; change < 4; change++) {
                int number = random.nextInt(groups.size());
                groups.set(number, randomGroup(number, number % 2, whole, random));
                MulticastPlan former = plan;
                plan = MulticastPlanner.plan(routing, routes.hops, groups, measure, former);
                proof = proof.withTrees(plan.forwarding());
                assertThat(proof.verdict().findings()).as(seed).isEmpty();

                List<TreeRequest> shuffled = new ArrayList<>(groups);
                Collections.shuffle(shuffled, random);
                assertThat(MulticastPlanner.plan(routing, routes.hops, shuffled, measure, former)
                                .trees())
                        .as(seed)
                        .isEqualTo(plan.trees());
                plan.trees().forEach(tree -> tree.components().forEach(component -> reasons.add(component.reason())));
            }
            assertFloodsOnce(plan, routes, vls, seed);
        }
    }

    private static void assertFloodsOnce(MulticastPlan plan, SampleRoutes routes, VlAssignment vls, String seed) {
        NaiveJudge judge = new NaiveJudge(routes, vls, Scope.ALL_PORTS);
        for (MulticastTree tree : plan.forwarding()) {
            for (Node node : routes.graph.topology().switches()) {
                assertThat(plan.table(node.guid()).ports(tree.mlid())).as(seed).isEqualTo(tree.portsOf(node.guid()));
            }
            Stream.concat(tree.receivers().stream(), tree.sendOnly().stream()).forEach(sender -> {
                List<Guid> copies = judge.flood(tree, sender);
                assertThat(copies).as(seed).doesNotHaveDuplicates();
                if (plan.tree(tree.mlid()).orElseThrow().components().size() == 1) {
                    assertThat(Set.copyOf(copies))
                            .as(seed)
                            .isEqualTo(tree.receivers().stream()
                                    .filter(receiver -> !receiver.equals(sender))
                                    .collect(toSet()));
                }
            });
        }
        assertThat(judge.hasCreditLoop()).as(seed).isFalse();
    }
}
