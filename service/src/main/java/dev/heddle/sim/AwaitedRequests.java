package dev.heddle.sim;

import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The requests of one process that the kernel repeats until they are answered or time out. */
final class AwaitedRequests {
    private static final class Pending {
        final Address to;
        final Packet packet;
        final long timeout;
        int retries;
        boolean ended;

        Pending(Address to, Packet packet, long timeout, int retries) {
            this.to = to;
            this.packet = packet;
            this.timeout = timeout;
            this.retries = retries;
        }
    }

    private final SimFabric fabric;
    private final SimPort port;
    private final Consumer<Delivery> onTimeout;
    private final Map<Long, Pending> pending = new HashMap<>();

    AwaitedRequests(SimFabric fabric, SimPort port, Consumer<Delivery> onTimeout) {
        this.fabric = fabric;
        this.port = port;
        this.onTimeout = onTimeout;
    }

    /** Returns false, and sends nothing, if a request of this class and transaction ID still waits. */
    boolean send(Address to, Packet packet, long timeoutNanos, int retries) {
        Pending request = new Pending(to, packet, timeoutNanos, retries);
        if (pending.putIfAbsent(keyOf(packet), request) != null) {
            return false;
        }
        transmit(request);
        return true;
    }

    /** Returns whether a response ends a request. The kernel throws any other away. */
    boolean endBy(Packet response) {
        Pending request = pending.get(keyOf(response));
        if (request == null) {
            return false;
        }
        if ((request.packet.grh() == null) != (response.grh() == null)) {
            fabric.journal.refuse(SimRefusal.Kind.BAD_RESPONSE, port, "a reply has a GRH exactly if its request had");
            return false;
        }
        end(request);
        return true;
    }

    void abandonAll() {
        List.copyOf(pending.values()).forEach(this::end);
    }

    private void transmit(Pending request) {
        fabric.network.send(port, request.packet);
        if (!request.ended) {
            fabric.time.schedule(request.timeout, () -> expire(request));
        }
    }

    private void expire(Pending request) {
        if (request.ended) {
            return;
        }
        if (request.retries-- > 0) {
            transmit(request);
        } else {
            end(request);
            onTimeout.accept(Delivery.timedOut(request.to, request.packet.mad().toBytes()));
        }
    }

    private void end(Pending request) {
        request.ended = true;
        pending.remove(keyOf(request.packet));
    }

    private static long keyOf(Packet packet) {
        Mad mad = packet.mad();
        return (long) mad.get(Mad.MANAGEMENT_CLASS) << Integer.SIZE
                | Integer.toUnsignedLong(mad.get(Mad.TRANSACTION_ID_LOW));
    }
}
