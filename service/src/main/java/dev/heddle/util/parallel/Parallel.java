package dev.heddle.util.parallel;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/**
 * A loop whose rounds are shared among threads. Like a parallel stream it runs in the caller's pool, or else in the
 * common one. It costs a new process far less, and a thread that starts late just takes fewer rounds.
 */
public final class Parallel implements Runnable {
    private final int count;
    private final IntConsumer round;
    private final AtomicInteger next = new AtomicInteger();

    private Parallel(int count, IntConsumer round) {
        this.count = count;
        this.round = round;
    }

    /** How many threads a loop may have, with the caller's. */
    public static int threads() {
        ForkJoinPool pool = ForkJoinTask.getPool();
        return pool == null ? ForkJoinPool.getCommonPoolParallelism() + 1 : pool.getParallelism();
    }

    /** Runs rounds 0 to {@code count - 1} in any order. Once it returns or throws, none is still running. */
    public static void forEach(int count, IntConsumer round) {
        Parallel loop = new Parallel(count, round);
        ForkJoinTask<?>[] helpers = new ForkJoinTask<?>[Math.max(0, Math.min(count, threads()) - 1)];
        for (int i = 0; i < helpers.length; i++) {
            helpers[i] = ForkJoinTask.adapt(loop).fork();
        }
        try {
            loop.run();
        } finally {
            for (int i = helpers.length - 1; i >= 0; i--) {
                helpers[i].quietlyJoin();
            }
        }
        for (ForkJoinTask<?> helper : helpers) {
            var unused = helper.join();
        }
    }

    public static <T> void setAll(T[] array, IntFunction<? extends T> element) {
        forEach(array.length, index -> array[index] = element.apply(index));
    }

    @Override
    public void run() {
        for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
            round.accept(index);
        }
    }
}
