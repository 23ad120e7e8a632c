package dev.heddle.app.server;

import com.google.common.util.concurrent.MoreExecutors;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Guid;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.Timing;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.traffic.Collective;
import dev.heddle.plan.Rehearsal;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.job.Job;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Has Java compile the whole way from a trap to the last Set before the first real failure takes it. No cache holds
 * compiled code, so each process does this once, in the background. Nothing is sent to the real fabric.
 */
final class Drill {
    static final int CUTS = 60;

    private static final String FABRIC = "fattree3:8";
    private static final int JOBS = 8;
    private static final Duration TIME_TO_SETTLE = Duration.ofMillis(100);
    private static final Duration PAUSE_FOR_A_REPAIR = Duration.ofMillis(20);

    private Drill() {}

    /**
     * The simulated cuts follow the first sweep, so that they take no time from a bring-up and a standby is ready before
     * it takes over. The imagined ones follow each subnet's first plan.
     */
    static void schedule(List<Subnet> live) {
        List<Subnet> managed =
                live.stream().filter(subnet -> !subnet.settings().observe()).toList();
        if (managed.isEmpty()) {
            return;
        }
        Executor inTurn = MoreExecutors.newSequentialExecutor(Drill::inBackground);
        Runnable giveWay = () -> waitForRepairs(managed);
        var unused = CompletableFuture.allOf(
                        managed.stream().map(Drill::endOfFirstSweep).toArray(CompletableFuture[]::new))
                .thenRun(() -> {
                    inTurn.execute(() -> repairSimulatedCuts(CUTS, giveWay));
                    for (Subnet subnet : managed) {
                        var unusedToo = firstPlan(subnet)
                                .thenRun(() -> inTurn.execute(() -> planImaginedCuts(subnet, giveWay)));
                    }
                });
    }

    static CompletableFuture<Boolean> endOfFirstSweep(Subnet subnet) {
        return once(
                subnet,
                swept -> swept.sweeps().newestFirst().stream()
                        .anyMatch(sweep -> sweep.report().state().isOver()));
    }

    static CompletableFuture<Boolean> firstPlan(Subnet subnet) {
        return once(subnet, swept -> swept.snapshot().subnetPlan().isPresent());
    }

    /** Completes now if the condition holds, or else after the first sweep that makes it hold. */
    private static CompletableFuture<Boolean> once(Subnet subnet, Predicate<Subnet> condition) {
        CompletableFuture<Boolean> met = new CompletableFuture<>();
        Runnable check = () -> {
            if (!met.isDone() && condition.test(subnet)) {
                met.complete(true);
            }
        };
        subnet.onSweep(report -> check.run());
        check.run();
        return met;
    }

    private static void waitForRepairs(List<Subnet> subnets) {
        while (subnets.stream().anyMatch(Subnet::isInAHurry)) {
            LockSupport.parkNanos(PAUSE_FOR_A_REPAIR.toNanos());
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "heddle-drill");
        thread.setDaemon(true);
        thread.start();
    }

    /** Plans repairs of the subnet's own fabric, whose engine and size the simulated one lacks, and drops the plans. */
    static void planImaginedCuts(Subnet subnet, Runnable giveWay) {
        Snapshot snapshot = subnet.snapshot();
        snapshot.subnetPlan().ifPresent(plan -> Rehearsal.ofRepairs(snapshot.fabric(), plan, giveWay));
    }

    /**
     * Pulls and restores cables in a small simulated fabric, at last with jobs running. Returns its sweeps, newest first.
     * Calls {@code giveWay}, which may block, between all its steps.
     */
    static List<SweepReport> repairSimulatedCuts(int cuts, Runnable giveWay) {
        Simulator sim = new Simulator(FabricSpec.parse(FABRIC).topology(), SimSettings.simulated(1));
        SwitchGraph graph = SwitchGraph.of(sim.topology());
        Timing timing = Timing.stepped(sim.ticker(), sim.clock());
        try (Subnet subnet = Subnet.open(
                EventLog.UNLOGGED_SUBNET, sim.opener(), SubnetSettings.DEFAULT, SubnetStores.none(), timing)) {
            sim.addParty(giveWay);
            sim.addParty(subnet::stepPort);
            sim.addParty(subnet::step);
            sim.hosts().start();
            sim.runFor(Duration.ofSeconds(1));
            for (int cut = 0; cut < cuts; cut++) {
                PortId end = graph.sourcePort(cut * graph.channelCount() / cuts);
                if (cut >= cuts - JOBS) {
                    var unused = subnet.jobs().add(job(cuts - 1 - cut, sim), ChangeOptions.APPLY);
                    sim.runFor(TIME_TO_SETTLE);
                }
                sim.controls().cut(end);
                sim.runFor(TIME_TO_SETTLE);
                sim.controls().restore(end);
                sim.runFor(TIME_TO_SETTLE);
            }
            return subnet.sweeps().newestFirst().stream().map(Sweep::report).toList();
        }
    }

    private static Job job(int number, Simulator sim) {
        List<Guid> hosts = sim.topology().endPorts().stream()
                .filter(port -> port.node().isHost())
                .map(EndPort::guid)
                .toList();
        List<Guid> ranks = IntStream.range(0, hosts.size())
                .filter(host -> host % JOBS == number)
                .mapToObj(hosts::get)
                .toList();
        Collective.Pattern pattern = number % 2 == 0 ? Collective.Pattern.RING : Collective.Pattern.ALL_TO_ALL;
        Instant now = sim.clock().instant();
        return new Job(
                "drill" + number,
                List.of(),
                new Collective(pattern, List.of(ranks)),
                List.of(),
                "",
                now,
                now.plus(Duration.ofHours(1)),
                0,
                0);
    }
}
