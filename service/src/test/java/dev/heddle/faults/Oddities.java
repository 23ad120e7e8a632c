package dev.heddle.faults;

import dev.heddle.ib.Guid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.sim.Simulator;
import dev.heddle.sim.VendorRouting;
import dev.heddle.verify.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * Switches that NVIDIA's manager has made adaptive, and hosts that show another's GUID on a link that stays Active.
 * Neither raises a trap, so each is followed by a heavy sweep. They come to one seed in eight, with dice of their own, so
 * that the seeds that once failed keep their storms. With them come links that retrain to another width.
 */
final class Oddities {
    private static final int MAX_MILLIS = 8000;

    private final Scenario scenario;
    private final Simulator sim;
    private final Random random;
    private final Random widths;
    private final int count;
    private final Map<Guid, Instant> adaptiveSince = new HashMap<>();

    Oddities(Scenario scenario, long seed) {
        this.scenario = scenario;
        this.sim = scenario.sim;
        this.random = new Random(new SplittableRandom(~seed).nextLong());
        this.widths = new Random(new SplittableRandom(~seed).split().nextLong());
        this.count = seed % 8 == 5 ? 2 + random.nextInt(5) : 0;
    }

    boolean occur() {
        return count > 0;
    }

    /** Each begins and ends within the storm. */
    void schedule(Duration storm) {
        for (int i = 0; i < count; i++) {
            sim.schedule(
                    Duration.ofMillis(random.nextLong(storm.toMillis() - MAX_MILLIS)),
                    random.nextInt(3) == 0 ? this::pose : this::makeAdaptive);
            sim.schedule(Duration.ofMillis(widths.nextLong(storm.toMillis() - MAX_MILLIS)), this::retrain);
        }
    }

    /** Half of these links stay narrow. */
    private void retrain() {
        List<Link> links = sim.topology().links();
        if (links.isEmpty()) {
            return;
        }
        PortId end = links.get(widths.nextInt(links.size())).a();
        retrain(end, LinkWidth.X1);
        if (widths.nextBoolean()) {
            sim.schedule(Duration.ofMillis(widths.nextInt(MAX_MILLIS)), () -> retrain(end, LinkWidth.X4));
        }
    }

    private void retrain(PortId end, LinkWidth width) {
        try {
            sim.controls().degrade(end, width, LinkSpeed.EDR);
            scenario.note(end + " retrains to " + width);
        } catch (IllegalArgumentException moved) {
            scenario.note(end + " cannot retrain, as the storm has moved its cable");
        }
    }

    private void makeAdaptive() {
        List<Node> switches = sim.topology().switches();
        if (switches.isEmpty()) {
            return;
        }
        Guid sw = pick(switches).guid();
        VendorRouting routing =
                pick(List.of(VendorRouting.ADAPTIVE_UNTIL_WRITTEN, VendorRouting.ADAPTIVE, VendorRouting.PRIVATE_LFTS));
        sim.controls().setVendorRouting(sw, routing);
        adaptiveSince.put(sw, sim.clock().instant());
        announce(sw + " is left " + routing);
        later(() -> {
            if (routing != VendorRouting.ADAPTIVE_UNTIL_WRITTEN && sim.vendorRouting(sw) == routing) {
                scenario.note(sw + " is made static");
                sim.controls().setVendorRouting(sw, VendorRouting.OFF);
            }
        });
    }

    private void pose() {
        List<PortId> hosts = sim.topology().endPorts().stream()
                .filter(port -> port.node().isHost() && port.node().ports().size() == 1)
                .map(EndPort::id)
                .filter(port -> port.number() == 1 && !scenario.runsManager(port))
                .toList();
        if (hosts.isEmpty()) {
            return;
        }
        PortId copy = pick(hosts);
        PortId original = pick(hosts);
        scenario.grants.notePose(copy.node(), original.node());
        sim.controls().shareGuid(copy, original);
        announce(copy + " shows the GUID of " + original);
        later(() -> {
            scenario.note(copy + " shows its own GUID");
            sim.controls().duplicateGuids(copy.node(), copy.node());
        });
    }

    private void announce(String what) {
        scenario.note(what);
        scenario.managers.forEach(manager -> manager.requestHeavySweep(what));
    }

    private void later(Runnable end) {
        sim.schedule(Duration.ofMillis(random.nextInt(MAX_MILLIS)), end);
    }

    /** Such a switch may send packets in circles whatever is written. */
    boolean isAnySwitchAdaptive() {
        return adaptiveSince.keySet().stream().anyMatch(sw -> sim.vendorRouting(sw) != VendorRouting.OFF);
    }

    /** A heavy sweep that has met an adaptive switch must not end with a verdict on its tables. */
    void check(Subnet subnet, SweepReport sweep) {
        Snapshot snapshot = subnet.snapshot();
        Verdict verdict = snapshot.assessment().verdict();
        if (sweep.kind() != SweepKind.HEAVY
                || sweep.state() != SweepReport.State.SUCCEEDED
                || verdict == null
                || verdict.outcome() == Verdict.Outcome.UNKNOWN) {
            return;
        }
        Instant start = sim.clock().instant().minus(sweep.duration());
        adaptiveSince.forEach((sw, since) -> {
            if (since.isBefore(start)
                    && sim.vendorRouting(sw) != VendorRouting.OFF
                    && snapshot.fabric().node(sw).isPresent()
                    && !scenario.grants.hasHadTwin(sw)) {
                scenario.violate("verdict: " + verdict.outcome() + " although " + sw + " is adaptive");
            }
        });
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
