package dev.heddle.web.rpc;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.web.rpc.Budget.Refusal;
import io.grpc.Context;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one call holds of its {@link Budget}. A thread computes for a call only while it has a turn, and gives the turn
 * back before it waits for the client or for a sweep. Whatever stays in memory meanwhile is declared.
 *
 * <p>A method that cannot get what it asks for throws {@code BUSY}. A change is refused only before it has begun, so
 * that a refusal always means that nothing was changed.
 */
public final class Ticket implements AutoCloseable {
    /** Some clients close their sending half after the request and still read, which looks the same as leaving. */
    static final Duration HALF_CLOSE_GRACE = Duration.ofSeconds(1);

    private static final Context.Key<Ticket> CURRENT = Context.key("ticket");

    /** A turn belongs to a thread and not to a call, since a stream is served by two. */
    private static final ThreadLocal<@Nullable Semaphore> TURN = new ThreadLocal<>();

    private final CallClass type;
    private final Budget budget;
    private final Cache<Ticket, Runnable> transfers;
    private final RepairPause pause;
    private final Ticker ticker;
    private final BooleanSupplier clientGone;
    private final long issueTime;
    private volatile @Nullable StatusRuntimeException ending;
    private volatile boolean large;

    @GuardedBy("this")
    private long bytes;

    @GuardedBy("this")
    private boolean entered;

    @GuardedBy("this")
    private boolean closed;

    @FunctionalInterface
    private interface TurnSource {
        Semaphore take() throws InterruptedException;
    }

    Ticket(
            CallClass type,
            Budget budget,
            Cache<Ticket, Runnable> transfers,
            RepairPause pause,
            Ticker ticker,
            BooleanSupplier clientGone) {
        this.type = type;
        this.budget = budget;
        this.transfers = transfers;
        this.pause = pause;
        this.ticker = ticker;
        this.clientGone = clientGone;
        this.issueTime = ticker.read();
    }

    /** The ticket of the call that this thread serves. */
    public static Ticket current() {
        return Objects.requireNonNull(CURRENT.get(), "this thread serves no admitted call");
    }

    /** The current context, with this as its ticket. */
    public Context context() {
        return Context.current().withValue(CURRENT, this);
    }

    CallClass type() {
        return type;
    }

    /** Declares more bytes that stay in memory until the call ends. */
    public synchronized void hold(long more) {
        if (closed) {
            return;
        }
        long charge = budget.chargeFor(bytes + more) - budget.chargeFor(bytes);
        if (type == CallClass.CHANGE && entered) {
            budget.overdrawBytes(charge);
        } else {
            budget.takeBytes(charge);
        }
        bytes += more;
    }

    /**
     * The call now waits for its client to send the request or take the answer.
     *
     * @param drop is called, on another thread, if that takes too long or newer calls need the room
     */
    public void startTransfer(Consumer<StatusRuntimeException> drop) {
        transfers.put(this, () -> drop.accept(budget.refuse(Refusal.SLOW_CLIENT)));
    }

    /** For an answer that the serving thread writes: it is dropped at its next {@link #checkpoint}. */
    public void startTransfer() {
        startTransfer(refusal -> ending = refusal);
    }

    public void endTransfer() {
        transfers.invalidate(this);
    }

    /** Admits a call whose request has arrived, and waits for its turn. Health checks need none. */
    public void startWork() {
        if (type == CallClass.HEALTH) {
            return;
        }
        large = enter() > Limits.MAX_SMALL_CALL_BYTES;
        takeTurn(large ? budget::takeLargeTurn : budget::takeSmallTurn);
        lookForClient();
        checkpoint();
    }

    /**
     * Moves a read that turns out to be large to the queue of those.
     *
     * @param heldBytes what it keeps in memory while it waits there
     */
    public void startLargeWork(long heldBytes) {
        if (type == CallClass.READ && !large) {
            large = true;
            hold(heldBytes);
            takeTurn(budget::takeLargeTurn);
            checkpoint();
        }
    }

    /** Takes a turn for the next part of an answer, unless this thread has one. */
    public void resumeWork() {
        if (!isWorking()) {
            takeTurn(budget::takeTurnToGoOn);
        }
        checkpoint();
    }

    /** Gives back this thread's turn, if it has one. */
    public void stopWork() {
        Semaphore turn = TURN.get();
        if (turn != null) {
            TURN.remove();
            turn.release();
        }
    }

    boolean isWorking() {
        return TURN.get() != null;
    }

    /** Long work calls this often. A read waits here while a repair runs, and ends here if its client has gone. */
    public void checkpoint() {
        if (type == CallClass.READ) {
            try {
                pause.await();
            } catch (InterruptedException e) {
                throw interrupted();
            }
            lookForClient();
        }
        StatusRuntimeException refusal = ending;
        if (refusal != null) {
            throw refusal;
        }
    }

    /** Returns all that the call holds, apart from turns, which their threads give back. */
    @Override
    public void close() {
        endTransfer();
        synchronized (this) {
            if (!closed) {
                closed = true;
                budget.returnBytes(budget.chargeFor(bytes));
                if (entered) {
                    budget.leave();
                }
            }
        }
    }

    /** Counts the call against its budget once, and returns the size of the request. */
    private synchronized long enter() {
        if (!entered && !closed) {
            budget.enter();
            entered = true;
        }
        return bytes;
    }

    private void takeTurn(TurnSource source) {
        stopWork();
        try {
            TURN.set(source.take());
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    private void lookForClient() {
        if (ending == null && ticker.read() - issueTime >= HALF_CLOSE_GRACE.toNanos() && clientGone.getAsBoolean()) {
            ending = budget.refuse(Refusal.CLIENT_GONE);
        }
    }

    private static StatusRuntimeException interrupted() {
        Thread.currentThread().interrupt();
        return Errors.stopping();
    }
}
