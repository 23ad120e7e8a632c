package dev.heddle.ib.transport;

import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.PortException;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.port.Ticker;
import dev.heddle.ib.transport.TransportCounters.Counter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The requests that await an answer. Guarded by the transport's lock, but for {@link #limitWait}.
 *
 * <p>Retries are made here and not by the kernel, whose retries cannot be counted and which ibsim ignores.
 */
final class Transactions {
    /** The port reports a timeout itself. Our own deadline is for sends that vanish, and so comes later. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final MadPort port;
    private final Ticker ticker;
    private final TransportSettings settings;
    private final TransportCounters counters;
    private final Map<Integer, Transaction> pending = new LinkedHashMap<>();
    private int lastId;

    /**
     * The earliest deadline may be that of a request that has ended since, which costs one early look at the others.
     */
    private volatile long earliestDeadline;

    /** Whether {@link #earliestDeadline} holds a value. */
    private volatile boolean awaiting;

    private final AtomicInteger directedRetries = new AtomicInteger();

    private static final class Transaction {
        final Call call;
        final Window window;
        int id;
        int retriesLeft;
        long deadline;

        Transaction(Call call, Window window, int id, int retries) {
            this.call = call;
            this.window = window;
            this.id = id;
            this.retriesLeft = retries;
        }

        Mad mad() {
            return call.request().mad();
        }
    }

    Transactions(MadPort port, Ticker ticker, TransportSettings settings, TransportCounters counters) {
        this.port = port;
        this.ticker = ticker;
        this.settings = settings;
        this.counters = counters;
    }

    void begin(Call call, Window window) {
        int retries = Objects.requireNonNullElse(call.request().retries(), settings.retries());
        Transaction transaction = new Transaction(call, window, ++lastId, retries);
        if (port.role() == Role.OBSERVER && transaction.mad().method() == Method.SET) {
            refuse(transaction, "an observer sends no Set");
        } else {
            attempt(transaction);
        }
    }

    void answered(Mad response) {
        Transaction transaction = take(response);
        if (transaction == null) {
            counters.count(Counter.UNEXPECTED);
        } else if (answers(response, transaction.mad())) {
            end(transaction, new Outcome.Answered(response));
        } else {
            counters.count(Counter.MALFORMED);
            retryUnderNewId(transaction);
        }
    }

    /** The same ID is used again, as the kernel would, so that a slow answer to the last attempt still counts. */
    void timedOut(Mad header) {
        Transaction transaction = take(header);
        if (transaction != null) {
            retry(transaction);
        }
    }

    void expireOverdue() {
        long now = ticker.nanos();
        for (Transaction transaction : List.copyOf(pending.values())) {
            if (now - transaction.deadline >= 0) {
                pending.remove(transaction.id);
                retryUnderNewId(transaction);
            }
        }
        awaiting = false;
        pending.values().forEach(transaction -> noteDeadline(transaction.deadline));
    }

    /** The wait, shortened so that it ends no later than the next deadline. It needs no lock. */
    long limitWait(long waitNanos) {
        return awaiting ? Math.max(0, Math.min(waitNanos, earliestDeadline - ticker.nanos())) : waitNanos;
    }

    private void noteDeadline(long deadline) {
        if (!awaiting || deadline - earliestDeadline < 0) {
            earliestDeadline = deadline;
            awaiting = true;
        }
    }

    int directedRetries() {
        return directedRetries.get();
    }

    void abandonAll(Outcome outcome) {
        List<Transaction> abandoned = List.copyOf(pending.values());
        pending.clear();
        abandoned.forEach(transaction -> end(transaction, outcome));
    }

    private @Nullable Transaction take(Mad mad) {
        Integer id = mad.get(Mad.TRANSACTION_ID_LOW);
        Transaction transaction = pending.get(id);
        boolean sameClass = transaction != null && transaction.mad().agrees(mad, Mad.MANAGEMENT_CLASS);
        return sameClass ? pending.remove(id) : null;
    }

    private static boolean answers(Mad response, Mad request) {
        return response.isComplete()
                && response.method() == request.method().response()
                && (response.method() == Method.GET_MULTI_RESPONSE || response.attributeId() == request.attributeId())
                // Some agents clear bit 31, which is only ever a flag.
                && ((response.modifier() ^ request.modifier()) & Integer.MAX_VALUE) == 0;
    }

    /** The port may still hold the last attempt, and refuses a second request with its ID. */
    private void retryUnderNewId(Transaction transaction) {
        transaction.id = ++lastId;
        retry(transaction);
    }

    private void retry(Transaction transaction) {
        if (transaction.retriesLeft-- > 0) {
            counters.count(Counter.RETRIED);
            if (transaction.mad().managementClass() == ManagementClass.SMP_DIRECTED) {
                directedRetries.incrementAndGet();
            }
            attempt(transaction);
        } else {
            counters.count(Counter.TIMED_OUT);
            end(transaction, new Outcome.TimedOut());
        }
    }

    private void attempt(Transaction transaction) {
        Request request = transaction.call.request();
        Duration timeout = Objects.requireNonNullElse(request.timeout(), settings.timeout());
        try {
            port.send(request.to(), request.mad().toBytes(transaction.id), (int) Math.max(1, timeout.toMillis()), 0);
        } catch (PortException e) {
            refuse(transaction, String.valueOf(e.getMessage()));
            return;
        }
        counters.countSent(request.mad().method());
        transaction.deadline = ticker.nanos() + timeout.toNanos() + GRACE_NANOS;
        pending.put(transaction.id, transaction);
        noteDeadline(transaction.deadline);
    }

    private void refuse(Transaction transaction, String reason) {
        counters.count(Counter.SEND_FAILED);
        end(transaction, new Outcome.SendFailed(reason));
    }

    private static void end(Transaction transaction, Outcome outcome) {
        transaction.window.release();
        transaction.call.onEnd().accept(outcome);
    }
}
