package dev.heddle.web.rpc;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.RemovalNotification;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.Subnets;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/**
 * Keeps requests from taking what the control loop needs. Every call on either port gets a {@link Ticket} here. Each
 * class of calls has a {@link Budget} of its own, so no number of readers can keep out a change or a health check.
 */
@Component
public final class Admission implements AutoCloseable {
    /** A small change mostly waits for the database, and one that needs none must not queue behind a few that do. */
    private static final int MAX_SMALL_CHANGES = 16;

    private static final long MIN_BYTES = 2L * Limits.MAX_REQUEST_BYTES;
    private static final long MAX_BYTES = 256L << 20;

    private final Map<CallClass, Budget> budgets;

    /** The calls that wait for their clients, each with the way to drop it. */
    private final Map<CallClass, Cache<Ticket, Runnable>> transfers;

    private final RepairPause pause;
    private final Ticker ticker;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
            .setNameFormat("admission")
            .setDaemon(true)
            .build());

    @Autowired
    Admission(Subnets subnets) {
        this(Admission::sizeOf, () -> subnets.all().stream().anyMatch(Subnet::isInAHurry), Ticker.systemTicker());
    }

    Admission(Function<CallClass, Budget.Size> sizes, BooleanSupplier repairing, Ticker ticker) {
        this.budgets = Maps.toMap(EnumSet.allOf(CallClass.class), type -> new Budget(sizes.apply(type)));
        this.transfers = Maps.toMap(
                EnumSet.allOf(CallClass.class),
                type -> CacheBuilder.newBuilder()
                        .concurrencyLevel(1)
                        .maximumSize(Limits.MAX_TRANSFERS)
                        .expireAfterWrite(Limits.MAX_TRANSFER_TIME)
                        .ticker(ticker)
                        .removalListener(this::dropIfEvicted)
                        .build());
        this.pause = new RepairPause(repairing, ticker);
        this.ticker = ticker;
        var unused =
                timer.scheduleWithFixedDelay(() -> transfers.values().forEach(Cache::cleanUp), 1, 1, TimeUnit.SECONDS);
    }

    /** @param clientGone is asked by whichever thread works for the call */
    public Ticket issue(CallClass type, BooleanSupplier clientGone) {
        return new Ticket(type, budget(type), Objects.requireNonNull(transfers.get(type)), pause, ticker, clientGone);
    }

    public Budget budget(CallClass type) {
        return Objects.requireNonNull(budgets.get(type));
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private static Budget.Size sizeOf(CallClass type) {
        int quarter = Math.max(1, Runtime.getRuntime().availableProcessors() / 4);
        long bytes = Longs.constrainToRange(Runtime.getRuntime().maxMemory() / 16, MIN_BYTES, MAX_BYTES);
        return switch (type) {
            case READ -> new Budget.Size(Math.max(2, quarter), quarter, bytes, Limits.MAX_READ_QUEUE_TIME);
            case CHANGE -> new Budget.Size(MAX_SMALL_CHANGES, 1, bytes, Limits.MAX_CHANGE_QUEUE_TIME);
            case HEALTH -> new Budget.Size(0, 0, 0, Duration.ZERO);
        };
    }

    /** The call is dropped on another thread, as the thread that displaces a call may hold the lock of another. */
    private void dropIfEvicted(RemovalNotification<Ticket, Runnable> removal) {
        if (removal.wasEvicted() && !timer.isShutdown()) {
            timer.execute(Objects.requireNonNull(removal.getValue()));
        }
    }
}
