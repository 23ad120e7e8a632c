package dev.heddle.faults;

import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.counters.BadLinkSettings;
import dev.heddle.manager.counters.LinkHold;
import dev.heddle.manager.history.Episode;
import dev.heddle.manager.history.LinkHistory;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Links between switches that count errors: some in bursts during the storm, and one for good. They come to one seed in
 * eight, with dice of their own, and with no cap to keep the holds from cutting the fabric.
 */
final class SpoiledCables {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration PROBATION = Duration.ofSeconds(10);

    private final Scenario scenario;
    private final Simulator sim;
    private final Random random;
    private final List<Link> trunks;

    /** Its cable moves at the other end, if at all. */
    private PortId worn;

    SpoiledCables(Scenario scenario, long seed) {
        this.scenario = scenario;
        this.sim = scenario.sim;
        this.random = new Random(new SplittableRandom(seed).split().nextLong());
        Topology topology = sim.topology();
        this.trunks = seed % 16 == 1 || seed % 16 == 3
                ? topology.links().stream().filter(topology::joinsSwitches).toList()
                : List.of();
    }

    SubnetSettings adjust(SubnetSettings settings) {
        return trunks.isEmpty()
                ? settings
                : TestSettings.withCounters(
                        settings,
                        POLL,
                        new BadLinkSettings(true, 1e-14, 10, PROBATION, PROBATION, PROBATION.multipliedBy(2), 1, 1));
    }

    void schedule(Duration storm) {
        if (trunks.isEmpty()) {
            return;
        }
        for (int i = 2 * trunks.size(); i > 0; i--) {
            PortId end = trunks.get(random.nextInt(trunks.size())).b();
            sim.schedule(Duration.ofMillis(random.nextLong(storm.toMillis())), () -> {
                scenario.note(end + " counts errors");
                sim.traffic().count(end, PortCounter.SYMBOL_ERRORS, 10 + random.nextInt(1000));
            });
        }
        worn = trunks.get(random.nextInt(trunks.size())).b();
        wear();
    }

    private void wear() {
        sim.traffic().count(worn, PortCounter.RECEIVE_ERRORS, 20);
        sim.schedule(POLL, this::wear);
    }

    /** In the end only the worn link is bad, in the master's memory and in its records, and if it is held no route uses it. */
    List<String> differences(Subnet master) {
        if (worn == null) {
            return List.of();
        }
        Link link = new Link(worn, master.snapshot().topology().peerOf(worn));
        List<LinkHold> holds = master.links().holds().stream()
                .filter(hold -> hold.cause() == LinkHold.Cause.ERRORS)
                .toList();
        if (!holds.stream().map(LinkHold::link).toList().equals(List.of(link))) {
            return List.of("holds: only " + link + " counts errors, but the master has " + holds);
        }
        List<Link> held = holds.get(0).isHeld() ? List.of(link) : List.of();
        List<Link> recorded = master.history().linkRecords().stream()
                .filter(record -> record.current(Episode.Kind.HELD_FOR_ERRORS).isPresent())
                .map(LinkHistory::link)
                .toList();
        if (!recorded.equals(held)) {
            return List.of("holds: " + held + " are held, and " + recorded + " recorded");
        }
        return held.stream()
                .flatMap(cable -> Stream.of(cable.a(), cable.b()))
                .filter(end -> master.snapshot().lids().ranges().values().stream()
                        .anyMatch(lids -> sim.route(end.node(), lids.base()) == end.number()))
                .map(end -> "holds: " + end + " is held, and carries routes")
                .toList();
    }
}
