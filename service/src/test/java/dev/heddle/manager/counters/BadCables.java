package dev.heddle.manager.counters;

import dev.heddle.ib.Guid;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.model.topology.Link;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;

/** A fat tree whose leaves have four uplinks each, and ways to spoil them. Its windows and probations are short. */
final class BadCables {
    static final Duration POLL = Duration.ofSeconds(16);
    static final Duration WINDOW = Duration.ofMinutes(1);
    static final Duration PROBATION = Duration.ofMinutes(2);

    final Bench bench = new Bench("fattree2:8");

    static SubnetSettings settings(int priority) {
        return settings(TestSettings.ofPriority(priority), 0.25, 0.1);
    }

    static SubnetSettings settings(SubnetSettings base, double uplinkShare, double fabricShare) {
        return TestSettings.withCounters(
                base,
                CounterPoller.DEFAULT_INTERVAL,
                new BadLinkSettings(
                        true, 1e-14, 10, WINDOW, PROBATION, Duration.ofMinutes(10), uplinkShare, fabricShare));
    }

    /** Returns once it has read every port. */
    Subnet start(int host, SubnetSettings settings, SubnetStores stores) {
        Subnet subnet = bench.start(bench.hosts().get(host), settings, stores);
        bench.sim.runFor(POLL);
        return subnet;
    }

    Subnet start() {
        return start(0, settings(0), SubnetStores.none());
    }

    Link uplink(int leaf, int index) {
        Guid sw = bench.sim.topology().peerOf(bench.hosts().get(4 * leaf)).node();
        return bench.trunks().stream()
                .filter(link -> link.a().node().equals(sw))
                .toList()
                .get(index);
    }

    /** Returns once the manager has acted on them. */
    void spoil(Link link, long errors) {
        count(link, PortCounter.SYMBOL_ERRORS, errors);
        bench.sim.runFor(POLL);
    }

    void count(Link link, PortCounter counter, long errors) {
        bench.sim.traffic().count(link.b(), counter, errors);
    }

    /** By what the switches themselves hold. */
    boolean carriesRoutes(Link link) {
        return bench.hosts().stream()
                .map(host -> bench.sim.portInfo(host).lid())
                .anyMatch(lid -> Stream.of(link.a(), link.b())
                        .anyMatch(end -> bench.sim.route(end.node(), lid) == end.number()));
    }

    static Set<Link> held(Subnet subnet) {
        return subnet.snapshot().assessment().heldLinks();
    }
}
