package dev.heddle.manager.subnet;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.Smp;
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
public final class QuirkyPort implements MadPort {
    public record Sent(Address to, Mad mad, int timeoutMillis) {}

    public final List<Sent> sent = new ArrayList<>();
    public Predicate<Mad> loses = mad -> false;
    public UnaryOperator<Delivery> onArrival = UnaryOperator.identity();
    public Runnable beforeAnnouncing = () -> {};
    public boolean removed;

    private final MadPort port;
    private final Queue<Delivery> injected = new ArrayDeque<>();

    public QuirkyPort(MadPort port) {
        this.port = port;
    }

    public void inject(Address from, byte[] mad) {
        injected.add(Delivery.of(from, mad));
    }

    /** Changes every MAD that arrives from now on, in place of any earlier change. */
    public void alter(UnaryOperator<Mad> change) {
        onArrival = delivery -> delivery.status() != 0
                ? delivery
                : Delivery.of(
                        delivery.from(), change.apply(Mad.wrap(delivery.mad())).toBytes());
    }

    /** Changes one attribute in the answers to directed SMPs. */
    public <A extends Attribute<A>> void alter(AttributeType<A> type, Predicate<Mad> where, UnaryOperator<A> change) {
        alter(mad -> mad.isDirected() && mad.method().isResponse() && mad.carries(type) && where.test(mad)
                ? mad.edit()
                        .put(Smp.DATA.start(), change.apply(mad.attribute(type)))
                        .build()
                : mad);
    }

    /** The directed Gets or Sets so far, in order. */
    public List<Mad> smps(Method method) {
        return sent.stream()
                .map(Sent::mad)
                .filter(mad -> mad.isDirected() && mad.method() == method)
                .toList();
    }

    public List<Mad> smps(Method method, AttributeType<?> type) {
        return smps(method).stream().filter(mad -> mad.carries(type)).toList();
    }

    /** Hands a request to the manager on this port, and returns what that answers at once. */
    public List<Sent> repliesOf(Subnet manager, Address from, Mad request) {
        sent.clear();
        inject(from, request.toBytes());
        manager.stepPort();
        return sent.stream().filter(each -> each.mad().method().isResponse()).toList();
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
        return next == null ? null : onArrival.apply(next);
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
        beforeAnnouncing.run();
        port.announce();
    }

    @Override
    public void close() {
        port.close();
    }
}
