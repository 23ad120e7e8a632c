package dev.heddle.subnet;

import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.LocalPort;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.PortException;
import dev.heddle.ib.port.Role;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Stands between a manager and the simulator, to play hardware that the simulator does not offer. */
final class QuirkyPort implements MadPort {
    record Sent(Address to, Mad mad, int timeoutMillis) {}

    final List<Sent> sent = new ArrayList<>();
    Predicate<Mad> loses = mad -> false;
    UnaryOperator<Mad> alters = UnaryOperator.identity();
    boolean removed;

    private final MadPort port;
    private final Queue<Delivery> injected = new ArrayDeque<>();

    QuirkyPort(MadPort port) {
        this.port = port;
    }

    void inject(Address from, Mad mad) {
        injected.add(Delivery.of(from, mad.toBytes()));
    }

    @Override
    public void send(Address to, byte[] bytes, int timeoutMillis, int retries) {
        if (removed) {
            throw new PortException("No such device");
        }
        Mad mad = Mad.wrap(bytes.clone());
        sent.add(new Sent(to, mad, timeoutMillis));
        if (!loses.test(mad)) {
            port.send(to, bytes, timeoutMillis, retries);
        }
    }

    @Override
    public Delivery receive(long waitNanos) {
        Delivery next = injected.isEmpty() ? port.receive(waitNanos) : injected.remove();
        return next == null || next.status() != 0
                ? next
                : Delivery.of(next.from(), alters.apply(Mad.wrap(next.mad())).toBytes());
    }

    @Override
    public LocalPort local() {
        return port.local();
    }

    @Override
    public Role role() {
        return port.role();
    }

    @Override
    public void announce() {
        port.announce();
    }

    @Override
    public void close() {
        port.close();
    }
}
