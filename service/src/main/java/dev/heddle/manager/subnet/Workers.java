package dev.heddle.manager.subnet;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** The threads of one subnet, apart from its port's and its SA's: the control loop, the tick, and one each for the database, the history and idle time. */
final class Workers {
    private static final Logger LOG = System.getLogger(Workers.class.getName());
    private static final Duration TICK = Duration.ofMillis(50);
    private static final Duration MAX_SLEEP = Duration.ofSeconds(1);
    private static final Duration TIME_TO_END = Duration.ofSeconds(5);

    private final String subnet;
    private final boolean threaded;
    private final Semaphore news = new Semaphore(0);
    private final List<Thread> threads = new ArrayList<>();
    private final ExecutorService database;
    private final ExecutorService history;

    /** A parallel stream runs in the pool of the thread that starts it, so this work leaves the common pool to sweeps. */
    private final ForkJoinPool idleWork = new ForkJoinPool(1);

    private volatile boolean stopped;

    Workers(String subnet, boolean threaded) {
        this.subnet = subnet;
        this.threaded = threaded;
        database = oneThread("store");
        history = oneThread("history");
    }

    private ExecutorService oneThread(String job) {
        return new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                task -> daemon(job, task),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Without threads, tasks run at once. */
    Executor background() {
        return threaded ? database : Runnable::run;
    }

    Executor history() {
        return threaded ? history : Runnable::run;
    }

    /** For work that nobody waits for. Without threads, it is done at once. */
    Executor idleTime() {
        return threaded ? idleWork : Runnable::run;
    }

    /**
     * Blocks idle-time work for as long as the condition holds.
     *
     * @throws CancellationException if the subnet is closed
     */
    void pauseWhile(BooleanSupplier busy) {
        while (threaded && !stopped && busy.getAsBoolean()) {
            LockSupport.parkNanos(TICK.toNanos());
        }
        if (stopped) {
            throw new CancellationException("the subnet was closed");
        }
    }

    /** @param step does some work, and returns the nanoseconds that may pass until it is called again */
    void start(LongSupplier step, Runnable tick) {
        repeat("sweep", () -> {
            news.drainPermits();
            var unused = news.tryAcquire(Math.min(step.getAsLong(), MAX_SLEEP.toNanos()), TimeUnit.NANOSECONDS);
        });
        repeat("tick", () -> {
            tick.run();
            Thread.sleep(TICK.toMillis());
        });
    }

    /** Whether none of its threads has died. */
    boolean areAlive() {
        return threads.stream().allMatch(Thread::isAlive);
    }

    /** Ends the control loop's sleep. */
    void wake() {
        if (news.availablePermits() == 0) {
            news.release();
        }
    }

    void stop() {
        stopped = true;
        threads.forEach(Thread::interrupt);
    }

    /** @param beforeLastWrites runs when the sweeps have ended, and may still hand tasks to the other threads */
    void awaitEnd(Runnable beforeLastWrites) {
        try {
            for (Thread thread : threads) {
                thread.join(TIME_TO_END.toMillis());
            }
            idleWork.shutdown();
            beforeLastWrites.run();
            for (ExecutorService writer : List.of(database, history)) {
                writer.shutdown();
                var unused = writer.awaitTermination(TIME_TO_END.toMillis(), TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private interface Turn {
        void take() throws InterruptedException;
    }

    private void repeat(String job, Turn turn) {
        Thread thread = daemon(job, () -> {
            try {
                while (!stopped) {
                    survive(job, turn);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        threads.add(thread);
        thread.start();
    }

    /** A master whose sweep thread had died would go on answering SMInfo, and no standby would take over. */
    private void survive(String job, Turn turn) throws InterruptedException {
        try {
            turn.take();
        } catch (RuntimeException | VirtualMachineError e) {
            LOG.log(Level.ERROR, "The " + job + " thread of subnet " + subnet + " met a defect in Heddle", e);
            Thread.sleep(MAX_SLEEP.toMillis());
        }
    }

    private Thread daemon(String job, Runnable task) {
        Thread thread = new Thread(task, "heddle-" + subnet + "-" + job);
        thread.setDaemon(true);
        return thread;
    }
}
