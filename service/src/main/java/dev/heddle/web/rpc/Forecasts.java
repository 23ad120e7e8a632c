package dev.heddle.web.rpc;

import dev.heddle.api.v1.ErrorReason;
import dev.heddle.manager.whatif.SidePool;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Runs the planner for calls, a few at a time and apart from the threads of live subnets. */
@Component
final class Forecasts implements AutoCloseable {
    /** Each forecast holds a whole set of tables. */
    private static final int MAX_FORECASTS = 4;

    private final SidePool pool = new SidePool();
    private final Semaphore places = new Semaphore(MAX_FORECASTS);

    /** For a {@link Streams.Producer}, since it waits. */
    <T> T run(Supplier<T> forecast) throws InterruptedException {
        Ticket ticket = Ticket.current();
        if (!places.tryAcquire()) {
            throw Errors.of(
                    ErrorReason.BUSY, MAX_FORECASTS + " forecasts are under way already; try again when one has ended");
        }
        try {
            return pool.run(() -> {
                ticket.checkpoint();
                return forecast.get();
            });
        } catch (CancellationException left) {
            throw new InterruptedException();
        } finally {
            places.release();
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
