package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Topology;
import dev.heddle.sim.SimSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A cable is pulled at each SMP of a sweep in turn, and plugged in again. No timer helps: traps must be enough. */
class ReplugTest {
    private static final int ROUNDS = Integer.getInteger("replug.rounds", 1);
    private static final SubnetSettings NO_TIMER =
            TestSettings.withIntervals(SubnetSettings.DEFAULT, Duration.ZERO, Duration.ZERO);

    private enum Occasion {
        START,
        LIGHT,
        HEAVY,
        /** Of a switch that has restarted. */
        REPAIR
    }

    /** When the cable returns: some SMPs after it was pulled, or at the latest when that many sweeps have ended. */
    private record Trial(int cable, int pullAt, int smpsOut, int sweepsOut, Duration training) {}

    @ParameterizedTest
    @CsvSource({"mesh:2:3, LIGHT", "fattree2:4, LIGHT", "fattree2:4, HEAVY", "mesh:2:3, REPAIR", "mesh:2:3, START"})
    void theCableIsBackInUse(String spec, Occasion occasion) {
        Topology topology = FabricSpec.parse(spec).topology();
        Random random = new Random(1);
        List<String> missed = new ArrayList<>();
        int smps = smpsOf(topology, occasion);
        for (int turn = 0; turn < ROUNDS * smps; turn++) {
            Trial trial = new Trial(
                    random.nextInt(topology.links().size()),
                    turn % smps,
                    random.nextBoolean() ? Integer.MAX_VALUE : random.nextInt(60),
                    1 + random.nextInt(4) / 3,
                    Duration.ofMillis(random.nextInt(2) * 20L));
            try {
                run(topology, occasion, trial);
            } catch (AssertionError e) {
                missed.add(trial + " " + topology.links().get(trial.cable()) + ": " + e.getMessage());
            }
        }
        assertThat(missed).as("%d of %d", missed.size(), ROUNDS * smps).isEmpty();
    }

    @Test
    void aSwitchWhoseProbesWereAllLostOnTheWayIsNotForgotten() {
        run(FabricSpec.parse("fattree2:4").topology(), Occasion.HEAVY, new Trial(0, 62, 42, 1, Duration.ofMillis(20)));
    }

    @Test
    void aCableThatReturnsBeforeItsSwitchCanSendTrapsIsFound() {
        run(FabricSpec.parse("mesh:2:3").topology(), Occasion.REPAIR, new Trial(5, 4, 32, 1, Duration.ZERO));
    }

    private static int smpsOf(Topology topology, Occasion occasion) {
        Bench bench = new Bench(topology);
        QuirkyPort port = bench.quirkyPort();
        Subnet subnet = prepare(bench, port, occasion);
        port.sent.clear();
        begin(bench, subnet, occasion);
        bench.settle();
        return port.smps(Method.GET).size() + port.smps(Method.SET).size();
    }

    private static Subnet prepare(Bench bench, QuirkyPort port, Occasion occasion) {
        Subnet subnet = bench.start(port, NO_TIMER);
        if (occasion != Occasion.START) {
            bench.awaitUp(subnet);
            bench.settle();
        }
        return subnet;
    }

    private static void begin(Bench bench, Subnet subnet, Occasion occasion) {
        switch (occasion) {
            case START -> {}
            case LIGHT -> subnet.requestSweep(SweepKind.LIGHT, "a test");
            case HEAVY -> subnet.requestSweep(SweepKind.HEAVY, "a test");
            case REPAIR -> bench.sim.controls().reboot(bench.trunks().get(0).b().node());
        }
    }

    private static void run(Topology topology, Occasion occasion, Trial trial) {
        Bench bench = new Bench(topology, SimSettings.simulated(1).withTraining(trial.training()));
        QuirkyPort port = bench.quirkyPort();
        Subnet subnet = prepare(bench, port, occasion);
        Link cable = topology.links().get(trial.cable());
        int[] smps = {0};
        int[] sweeps = {0};
        port.loses = mad -> {
            if (mad.isDirected()) {
                int sincePull = smps[0]++ - trial.pullAt();
                if (sincePull == 0) {
                    bench.sim.controls().cut(cable.a());
                }
                if (sincePull == trial.smpsOut()) {
                    bench.sim.controls().restore(cable.a());
                }
            }
            return false;
        };
        subnet.onSweep(report -> {
            if (++sweeps[0] == trial.sweepsOut()) {
                bench.sim.controls().restore(cable.a());
            }
        });

        begin(bench, subnet, occasion);
        bench.sim.runFor(Duration.ofSeconds(1));
        bench.sim.controls().restore(cable.a());
        bench.sim.runFor(Duration.ofSeconds(5));

        assertThat(smps[0]).isPositive();
        assertThat(bench.sim.portInfo(cable.a()).state())
                .as(() -> Bench.problems(subnet).toString())
                .isEqualTo(PortState.ACTIVE);
        assertThat(subnet.snapshot().topology().links().size())
                .isEqualTo(topology.links().size());
        assertThat(port.smps(Method.SET, PortInfo.TYPE))
                .as("no link is taken down")
                .noneMatch(set -> set.attribute(PortInfo.TYPE).get(PortInfo.PORT_STATE) == PortState.DOWN.code());
        assertThat(Bench.problems(subnet)).isEmpty();
        bench.assertWorks(subnet);
    }
}
