package dev.heddle.ib.transport;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.LocalPort;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.port.Ticker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** A port whose fabric is a function from each MAD sent to what comes back. Its clock moves while it waits. */
final class ScriptedPort implements MadPort, Ticker {
    record Sent(Address to, Mad mad, int timeoutMillis, int retries) {}

    final List<Sent> sent = Collections.synchronizedList(new ArrayList<>());
    final BlockingQueue<Delivery> queue = new LinkedBlockingQueue<>();
    volatile Function<Mad, List<Delivery>> fabric = mad -> List.of(answer(mad));
    Role role = Role.MANAGER;
    boolean realTime;
    int deepestQueue;
    private long now;

    static Delivery answer(Mad request) {
        // The kernel puts its own number in the high half of the transaction ID.
        return arrival(request.response(MadStatus.OK).with(Mad.TRANSACTION_ID, request.transactionId() | 7L << 32));
    }

    static Delivery arrival(Mad mad) {
        return Delivery.of(Address.smp(new Lid(9)), mad.toBytes());
    }

    static Delivery loss(Mad request) {
        return Delivery.timedOut(Address.DIRECTED, request.toBytes());
    }

    @Override
    public void send(Address to, byte[] bytes, int timeoutMillis, int retries) {
        Mad mad = Mad.wrap(bytes);
        if (!mad.method().isResponse()) {
            queue.addAll(fabric.apply(mad));
        }
        sent.add(new Sent(to, mad, timeoutMillis, retries));
        deepestQueue = Math.max(deepestQueue, queue.size());
    }

    @Override
    public Delivery receive(long waitNanos) {
        try {
            Delivery next = queue.poll(realTime ? waitNanos : 0, TimeUnit.NANOSECONDS);
            now += next == null ? waitNanos : 0;
            return next;
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public long nanos() {
        return realTime ? System.nanoTime() : now;
    }

    @Override
    public LocalPort local() {
        return new LocalPort("scripted", 1, new Guid(1));
    }

    @Override
    public Role role() {
        return role;
    }

    @Override
    public void announce() {}

    @Override
    public void close() {}
}
