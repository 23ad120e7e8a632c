package dev.heddle.app.server;

import com.google.common.util.concurrent.MoreExecutors;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.plan.Rehearsal;
import dev.heddle.plan.SubnetPlan;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Shares the processors out at the start: first the fabric, then the API and getting ready for the first failure. */
final class FirstSweeps {
    private static final int PROCESSORS_FOR_BOTH = 4;
    private static final Duration MAX_HEAD_START = Duration.ofSeconds(20);
    private static final Duration PAUSE_FOR_A_REPAIR = Duration.ofMillis(20);

    private FirstSweeps() {}

    /** Starting Spring takes seconds of processor time, which on a small machine the first sweep would lose. */
    static void giveHeadStart(List<Subnet> subnets) {
        if (Runtime.getRuntime().availableProcessors() < PROCESSORS_FOR_BOTH) {
            CompletableFuture.allOf(
                            subnets.stream().map(FirstSweeps::endOfFirst).toArray(CompletableFuture[]::new))
                    .completeOnTimeout(null, MAX_HEAD_START.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
    }

    static CompletableFuture<Boolean> endOfFirst(Subnet subnet) {
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        subnet.onSweep(report -> ended.complete(true));
        if (subnet.sweeps().newestFirst().stream()
                .anyMatch(sweep -> sweep.report().state().isOver())) {
            ended.complete(true);
        }
        return ended;
    }

    /**
     * Runs the {@link Drill} at once, so that a standby is ready before it takes over, and rehearses each subnet's
     * first plan.
     */
    static void rehearseRepairs(List<Subnet> subnets) {
        Executor inTurn = MoreExecutors.newSequentialExecutor(FirstSweeps::inBackground);
        Runnable giveWay = () -> waitForRepairs(subnets);
        if (subnets.stream().anyMatch(subnet -> !subnet.settings().observe())) {
            inTurn.execute(() -> Drill.run(giveWay));
        }
        for (Subnet subnet : subnets) {
            onFirstPlan(
                    subnet,
                    plan -> inTurn.execute(
                            () -> Rehearsal.ofRepairs(subnet.snapshot().fabric(), plan, giveWay)));
        }
    }

    private static void waitForRepairs(List<Subnet> subnets) {
        while (subnets.stream().anyMatch(Subnet::isInAHurry)) {
            LockSupport.parkNanos(PAUSE_FOR_A_REPAIR.toNanos());
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "heddle-rehearsal");
        thread.setDaemon(true);
        thread.start();
    }

    static void onFirstPlan(Subnet subnet, Consumer<SubnetPlan> action) {
        AtomicBoolean begun = new AtomicBoolean();
        Runnable begin = () -> subnet.snapshot()
                .subnetPlan()
                .filter(plan -> !begun.getAndSet(true))
                .ifPresent(action);
        subnet.onSweep(report -> begin.run());
        begin.run();
    }
}
