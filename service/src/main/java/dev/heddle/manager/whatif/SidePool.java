package dev.heddle.manager.whatif;

import dev.heddle.manager.sweep.Computation;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Supplier;

/**
 * A quarter of the processors, for work that must not slow a live subnet. A parallel stream runs in the pool of the
 * thread that starts it, so this work stays out of the common pool, in which live subnets plan.
 */
public final class SidePool implements Computation, AutoCloseable {
    private final ForkJoinPool pool =
            new ForkJoinPool(Math.max(1, Runtime.getRuntime().availableProcessors() / 4));

    /** @throws CancellationException if the caller is interrupted; work that has not begun then never does */
    @Override
    public <T> T run(Supplier<T> work) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(work, pool);
        try {
            return result.get();
        } catch (InterruptedException e) {
            result.cancel(false);
            Thread.currentThread().interrupt();
            throw new CancellationException("nobody waits for the result any more");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }
}
