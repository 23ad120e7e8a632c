package dev.heddle.ib.transport;

import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.PortException;
import dev.heddle.ib.port.PortLostException;
import dev.heddle.ib.port.Ticker;
import dev.heddle.ib.transport.TransportCounters.Counter;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one dispatcher of a port. After {@link #start} a thread of its own loops on {@link #poll}. Without that there
 * are no threads at all, and a caller that has to wait polls for itself.
 *
 * <p>Iterators and callbacks are called one at a time, mostly on the receiving thread, so that the window is refilled
 * with no handoff. They and the handlers must not block; they may submit and reply, but not exchange.
 */
public final class Transport implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Transport.class.getName());
    private static final Duration IDLE_WAIT = Duration.ofMillis(50);
    private static final String CLOSED = "the transport is closed";
    private static final int RMPP_SEGMENT_RETRIES = 3;
    private static final int DELIVERIES_BETWEEN_EXPIRIES = 4096;

    private final MadPort port;
    private final TransportSettings settings;
    private final TransportCounters counters = new TransportCounters();
    private final Handlers handlers = new Handlers(counters);
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicBoolean refillWanted = new AtomicBoolean();
    private final Transactions transactions;
    private final Window smps;
    private final Window performance;
    private final Window administration;

    /** Its one user limits its requests itself, by a setting that a reload may change. */
    private final Window congestion = new Window(TransportSettings.MAX_WINDOW);

    private final List<Window> windows;
    private int deliveriesSinceExpiry;
    private volatile @Nullable Thread receiver;
    private volatile boolean closed;

    /** Takes over the port, and closes it in the end. */
    public Transport(MadPort port, Ticker ticker, TransportSettings settings) {
        this.port = port;
        this.settings = settings;
        this.transactions = new Transactions(port, ticker, settings, counters);
        this.smps = new Window(settings.smpWindow());
        this.performance = new Window(settings.performanceWindow());
        this.administration = new Window(settings.administrationWindow());
        this.windows = List.of(smps, performance, administration, congestion);
    }

    public MadPort port() {
        return port;
    }

    public TransportSettings settings() {
        return settings;
    }

    public TransportCounters counters() {
        return counters;
    }

    /** Hands a class's incoming requests to a handler. SMInfo arrives in both SMP classes. */
    public void handle(ManagementClass managementClass, Consumer<Incoming> handler) {
        handlers.register(managementClass, handler);
    }

    public void start(String threadName) {
        Thread thread = new Thread(this::receiveUntilClosed, threadName);
        thread.setDaemon(true);
        receiver = thread;
        thread.start();
    }

    /** Sends one request and waits for its outcome. */
    public Outcome exchange(Request request) {
        List<Outcome> outcomes = new ArrayList<>(1);
        exchange(
                request.mad().managementClass(),
                List.of(request).iterator(),
                Function.identity(),
                (sent, outcome) -> outcomes.add(outcome));
        return outcomes.get(0);
    }

    /** How often a directed SMP has been repeated. The answer to a repetition may come from another node. */
    public int directedRetries() {
        return transactions.directedRetries();
    }

    /** A batch of SMPs, each made from an item that the callback gets back. */
    public <T> void exchange(Iterator<T> items, Function<T, Request> toRequest, BiConsumer<T, Outcome> callback) {
        exchange(ManagementClass.SMP_DIRECTED, items, toRequest, callback);
    }

    /**
     * Streams a batch through the window of a class, and returns when all of it has ended. An item is taken only when
     * there is room for it, and an exhausted iterator is asked again after each callback, so callbacks may add work or
     * call it off. What the iterator or callback throws ends the batch and is thrown here.
     *
     * @throws CancellationException if the transport is closed or the caller is interrupted
     */
    public <T> void exchange(
            ManagementClass traffic,
            Iterator<T> items,
            Function<T, Request> toRequest,
            BiConsumer<T, Outcome> callback) {
        if (lock.isHeldByCurrentThread() || Thread.currentThread().equals(receiver)) {
            throw new IllegalStateException("a callback or handler cannot wait for an answer: submit instead");
        }
        Batch<T> batch = new Batch<>(items, toRequest, callback);
        update(() -> windowOf(traffic).add(batch));
        if (receiver == null) {
            pollUntilDone(batch);
        } else {
            await(batch);
        }
        batch.rethrowFailure();
    }

    /** Sends a request when its window has room, without waiting. The callback is called once, perhaps at once. */
    public void submit(Request request, Consumer<Outcome> callback) {
        if (windowOf(request.mad().managementClass())
                .offer(new Call(request, outcome -> handlers.call(callback, outcome)))) {
            refillWanted.set(true);
            refillIfWanted();
        } else {
            counters.count(Counter.SEND_FAILED);
            callback.accept(new Outcome.SendFailed(Window.MAX_WAITING + " requests are already waiting"));
        }
    }

    public void reply(Incoming request, Mad response) {
        post(request.from(), response);
    }

    /** Sends a MAD as it is, outside any window, and awaits nothing. A failure is only counted. */
    public void post(Address to, Mad mad) {
        int retries = mad.managementClass() == ManagementClass.SUBNET_ADMINISTRATION ? RMPP_SEGMENT_RETRIES : 0;
        try {
            port.send(to, mad.toBytes(), 0, retries);
            counters.countSent(mad.method());
        } catch (PortException e) {
            counters.count(Counter.SEND_FAILED);
        }
    }

    /**
     * Deals with one delivery, or with overdue requests if none comes within the wait or before the next deadline.
     *
     * @return whether there was a delivery
     * @throws PortException if the port is closed; if it is lost, the requests that wait fail instead
     */
    public boolean poll(Duration wait) {
        Delivery delivery = null;
        try {
            delivery = port.receive(transactions.limitWait(wait.toNanos()));
            if (delivery != null) {
                accept(delivery);
            }
            return delivery != null;
        } catch (PortLostException e) {
            update(() -> transactions.abandonAll(new Outcome.SendFailed(String.valueOf(e.getMessage()))));
            if (receiver != null) {
                LockSupport.parkNanos(wait.toNanos());
            }
            return false;
        } finally {
            // After a pause of this process the answers are in the queue, so deadlines count only once it is empty.
            if (delivery == null || ++deliveriesSinceExpiry == DELIVERIES_BETWEEN_EXPIRIES) {
                deliveriesSinceExpiry = 0;
                update(transactions::expireOverdue);
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        update(() -> {});
        Thread thread = receiver;
        if (thread != null && !thread.equals(Thread.currentThread())) {
            try {
                thread.join(IDLE_WAIT.multipliedBy(20).toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        port.close();
    }

    private void accept(Delivery delivery) {
        Mad mad;
        try {
            mad = Mad.wrap(delivery.mad());
        } catch (MalformedMadException e) {
            counters.count(Counter.MALFORMED);
            return;
        }
        boolean response = mad.method().isResponse();
        if (delivery.status() == 0) {
            counters.count(Counter.RECEIVED);
            if (response) {
                update(() -> transactions.answered(mad));
            } else {
                handlers.dispatch(new Incoming(delivery.from(), mad));
            }
        } else if (response) {
            counters.count(Counter.TIMED_OUT);
        } else {
            update(() -> transactions.timedOut(mad));
        }
    }

    private void update(Runnable change) {
        lock.lock();
        try {
            change.run();
            refill();
        } finally {
            lock.unlock();
        }
        refillIfWanted();
    }

    /**
     * A submitter never waits for the lock, since it may hold one of its own that a callback needs. Whoever holds the
     * lock looks here after releasing it.
     */
    private void refillIfWanted() {
        while (refillWanted.get() && !lock.isHeldByCurrentThread() && lock.tryLock()) {
            try {
                refillWanted.set(false);
                refill();
            } finally {
                lock.unlock();
            }
        }
    }

    private void refill() {
        if (closed) {
            windows.forEach(window -> window.cancelBatches(CLOSED));
            transactions.abandonAll(new Outcome.SendFailed(CLOSED));
        }
        for (Window window : windows) {
            for (Call call = window.admit(); call != null; call = window.admit()) {
                if (closed) {
                    window.release();
                    call.onEnd().accept(new Outcome.SendFailed(CLOSED));
                } else {
                    transactions.begin(call, window);
                }
            }
        }
    }

    private void pollUntilDone(Batch<?> batch) {
        try {
            while (!batch.isDone()) {
                poll(IDLE_WAIT);
            }
        } finally {
            if (!batch.isDone()) {
                update(() -> batch.cancel("the port has failed"));
            }
        }
    }

    private void await(Batch<?> batch) {
        try {
            batch.await();
        } catch (InterruptedException e) {
            update(() -> batch.cancel("interrupted"));
            Thread.currentThread().interrupt();
        }
    }

    private void receiveUntilClosed() {
        boolean failing = false;
        while (!closed) {
            try {
                poll(IDLE_WAIT);
                failing = false;
            } catch (RuntimeException | VirtualMachineError e) {
                if (!failing && !closed) {
                    LOG.log(Level.ERROR, "Cannot receive on " + port.local() + ": " + e.getMessage());
                }
                failing = true;
                LockSupport.parkNanos(IDLE_WAIT.toNanos());
            }
        }
    }

    private Window windowOf(ManagementClass managementClass) {
        return switch (managementClass) {
            case SMP_DIRECTED, SMP_LID_ROUTED -> smps;
            case PERFORMANCE -> performance;
            case SUBNET_ADMINISTRATION -> administration;
            case CONGESTION_CONTROL -> congestion;
        };
    }
}
