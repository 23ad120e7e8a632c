package dev.heddle.faults;

import dev.heddle.app.server.TypedPorts;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.PhysicalState;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.Trap;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.snapshot.PortStanding;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.sweep.schedule.PortCommand;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.port.PortPolicy;
import dev.heddle.sim.CongestionState;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Reloads the settings for ports and lets ports babble during a storm, with dice of its own. A foreign master gets another LMC. */
final class PortStorm {
    private static final int WITHIN_MILLIS = 18_000;
    private static final int FLOOD = 300;

    private final Scenario scenario;
    private final Simulator sim;
    private final Random random;
    private PortPolicy latest = PortPolicy.DEFAULT;

    PortStorm(Scenario scenario, long seed) {
        this.scenario = scenario;
        sim = scenario.sim;
        random = new Random(seed * 31 + 7);
        reload();
        if (scenario.foreign != null) {
            int lmc = random.nextInt(3);
            scenario.foreign.process.reload(old -> old.withSweeps(old.sweeps()
                    .withRouting(old.sweeps().routing().withLmc(lmc))
                    .withPorts(TypedPorts.policy("max-op-vls=2", "force-link-width=1"))));
        }
        for (int i = random.nextInt(4); i > 0; i--) {
            sim.schedule(Duration.ofMillis(random.nextInt(WITHIN_MILLIS)), this::reload);
        }
        for (int i = random.nextInt(3); i > 0; i--) {
            sim.schedule(Duration.ofMillis(random.nextInt(WITHIN_MILLIS)), this::babble);
        }
        enableLater();
    }

    /** Every choice leaves 1x, to which the storm may bring a cable down, and the 10 Gb/s that broadcast groups need. */
    private void reload() {
        String[] typed = {
            "force-link-speed=" + oneOf(0, 4, 5, 15),
            "force-link-speed-ext=" + oneOf(0, 1, 2, 30, 31),
            "force-link-width=" + oneOf(0, 1, 3, 255),
            "max-op-vls=" + oneOf(1, 2, 3, 5),
            "sm-sl=" + oneOf(0, 0, 1),
            "subnet-timeout=" + oneOf(18, 19, 20),
            "packet-life-time=" + oneOf(18, 20),
            "babbling-port-policy=" + (random.nextInt(4) > 0)
        };
        scenario.note("the managers reload: " + String.join(" ", typed));
        latest = TypedPorts.policy(TypedPorts.and(
                TypedPorts.and(TypedPorts.CONGESTION, typed),
                "congestion-control.sw-cong-setting-marking-rate=" + random.nextInt(100)));
        PortPolicy policy = latest;
        scenario.managers.forEach(
                manager -> manager.reload(old -> old.withSweeps(old.sweeps().withPorts(policy))));
    }

    private void babble() {
        List<PortId> ends = ends().toList();
        if (!ends.isEmpty()) {
            PortId port = ends.get(random.nextInt(ends.size()));
            scenario.note(port + " babbles");
            for (int i = 0; i < FLOOD; i++) {
                sim.schedule(Duration.ofMillis(3L * i), () -> sim.controls().trap(port, Trap.LINK_INTEGRITY));
            }
        }
    }

    /** The operator does what the event says. */
    private void enableLater() {
        sim.schedule(Duration.ofSeconds(5), () -> {
            sim.topology().switches().stream()
                    .flatMap(PortStorm::portsOf)
                    .filter(port -> sim.portInfo(port).physicalState() == PhysicalState.DISABLED)
                    .forEach(port -> masters().forEach(master -> {
                        scenario.note(port + " is enabled again");
                        var unused = master.command(new PortCommand(port, PortCommand.Action.ENABLE), "a test");
                    }));
            enableLater();
        });
    }

    /** What the hardware lacks of the latest settings, once the fabric has converged. */
    List<String> differences() {
        sim.runFor(Duration.ofSeconds(20));
        List<String> wrong = new ArrayList<>();
        for (EndPort port : sim.topology().endPorts()) {
            CongestionState state = sim.congestion(port.id());
            boolean isSet = port.node().isSwitch()
                    ? state.ofSwitch()
                            .holds(latest.congestion().switches(), port.node().portCount())
                    : port.node().type() != NodeType.ADAPTER
                            || (state.ofAdapter().holds(latest.congestion().adapters())
                                    && state.block(1)
                                            .equals(latest.congestion().table().get(1)));
            if (!isSet) {
                wrong.add("congestion control: " + port.id() + " lacks its settings");
            }
            if (sim.portInfo(port.id()).get(PortInfo.SUBNET_TIMEOUT)
                    != latest.timers().subnetTimeout()) {
                wrong.add("timers: " + port.id() + " has another SubnetTimeout");
            }
        }
        List<Integer> lmcs = sim.topology().endPorts().stream()
                .filter(port -> !port.node().isSwitch())
                .map(port -> sim.portInfo(port.id()).lmc())
                .distinct()
                .toList();
        if (lmcs.size() > 1) {
            wrong.add("LMC: adapters have " + lmcs);
        }
        masters()
                .flatMap(master -> master.links().standings().stream())
                .filter(standing -> standing.kind() == PortStanding.Kind.RATE_REFUSED)
                .forEach(standing -> wrong.add("rates: " + standing));
        return wrong;
    }

    private Stream<Subnet> masters() {
        return scenario.managers.stream()
                .flatMap(manager -> manager.subnet().stream())
                .filter(subnet -> subnet.state() == ManagerState.MASTER);
    }

    private Stream<PortId> ends() {
        return sim.topology().links().stream().flatMap((Link link) -> Stream.of(link.a(), link.b()));
    }

    private static Stream<PortId> portsOf(Node sw) {
        return Stream.iterate(1, number -> number + 1)
                .limit(sw.portCount())
                .map(number -> new PortId(sw.guid(), number));
    }

    private int oneOf(int... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
