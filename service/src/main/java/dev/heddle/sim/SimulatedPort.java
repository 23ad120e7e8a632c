package dev.heddle.sim;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.LocalPort;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.PortException;
import dev.heddle.ib.port.PortLostException;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.sa.Sa;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A process's handle on an end port of the simulated fabric. It behaves as libibumad and the kernel do. */
public final class SimulatedPort implements MadPort {
    private static final int MAX_QUEUED = 200_000;
    private static final Set<Method> SA_REQUESTS =
            EnumSet.of(Method.GET, Method.SET, Method.GET_TABLE, Method.GET_MULTI, Method.DELETE);

    private final SimFabric fabric;
    private final SimPort port;
    private final Role role;
    private final int id;
    private final Deque<Delivery> inbox = new ArrayDeque<>();
    private final AwaitedRequests awaited;
    private boolean announced;
    private boolean closed;
    private boolean lost;
    private boolean frozen;
    private long taken;

    SimulatedPort(SimFabric fabric, SimPort port, Role role) {
        this.fabric = fabric;
        this.port = port;
        this.role = role;
        this.id = fabric.nextClientId();
        this.awaited = new AwaitedRequests(fabric, port, this::enqueue);
        if (!port.node.powered) {
            throw new PortException("simulated node " + port.node.spec.guid() + " is off: power it on");
        }
        if (role == Role.MANAGER && port.clients.stream().anyMatch(other -> other.role == Role.MANAGER)) {
            throw refuse("another subnet manager holds it: stop that one, or choose another port");
        }
        port.clients = Stream.concat(port.clients.stream(), Stream.of(this)).toList();
    }

    @Override
    public LocalPort local() {
        return new LocalPort("sim", port.number, port.spec.guid());
    }

    @Override
    public Role role() {
        return role;
    }

    @Override
    public void announce() {
        fabric.time.run(() -> {
            requireOpen();
            if (role != Role.MANAGER) {
                throw refuse("an observer cannot announce itself as a manager");
            }
            showIsSm(true);
        });
    }

    @Override
    public void send(Address to, byte[] bytes, int timeoutMillis, int retries) {
        fabric.time.run(() -> {
            requireOpen();
            Packet packet = address(to, checked(to, bytes));
            if (timeoutMillis <= 0 || packet.mad().method().isResponse()) {
                fabric.network.send(port, packet);
            } else if (!awaited.send(to, packet, TimeUnit.MILLISECONDS.toNanos(timeoutMillis), retries)) {
                throw refuse("a request with this transaction ID is still waiting");
            }
        });
    }

    @Override
    public @Nullable Delivery receive(long waitNanos) {
        return fabric.time.<@Nullable Delivery>call(() -> {
            requireOpen();
            if (frozen || inbox.isEmpty()) {
                awaitDelivery(waitNanos);
                requireOpen();
            }
            Delivery delivery = frozen ? null : inbox.poll();
            taken += delivery == null ? 0 : 1;
            return delivery;
        });
    }

    /** On simulated time a party may empty this queue during the wait, and the waiter must then look at what changed. */
    private void awaitDelivery(long waitNanos) {
        long takenBefore = taken;
        fabric.time.await(id, () -> closed || taken != takenBefore || !(frozen || inbox.isEmpty()), waitNanos);
    }

    /** Also the abrupt death of the process: the kernel clears IsSM, and whatever was under way is lost. */
    @Override
    public void close() {
        fabric.time.run(() -> {
            if (!closed) {
                closed = true;
                inbox.clear();
                awaited.abandonAll();
                port.clients =
                        port.clients.stream().filter(other -> other.id != id).toList();
                showIsSm(false);
                fabric.time.wake(id);
            }
        });
    }

    /** A frozen process keeps its IsSM bit but receives nothing, until it is thawed. */
    public void freeze(boolean stopped) {
        fabric.time.run(() -> {
            frozen = stopped;
            fabric.time.wake(id);
        });
    }

    void lose() {
        lost = true;
        close();
    }

    boolean takes(Packet packet) {
        Mad mad = packet.mad();
        if (packet.destinationQp() != (packet.isSmp() ? 0 : 1)) {
            return false;
        }
        if (mad.method().isResponse()) {
            return mad.transactionId() >>> Integer.SIZE == id;
        }
        boolean registered = packet.isSmp()
                || (mad.managementClass() == ManagementClass.SUBNET_ADMINISTRATION
                        && SA_REQUESTS.contains(mad.method()));
        return role == Role.MANAGER
                && registered
                && mad.get(Mad.CLASS_VERSION) == mad.managementClass().version();
    }

    void accept(Packet packet) {
        Mad mad = packet.mad();
        if (mad.method().isResponse()) {
            if (!awaited.endBy(packet)) {
                return;
            }
            mad = mad.isDirected() ? mad.with(Smp.HOP_POINTER, 0) : mad;
        }
        enqueue(Delivery.of(senderOf(packet), fabric.faultInjector.garble(mad)));
    }

    private Mad checked(Address to, byte[] bytes) {
        Mad mad;
        try {
            mad = Mad.wrap(bytes);
        } catch (MalformedMadException e) {
            throw refuse("no agent can send this MAD: " + e.getMessage());
        }
        boolean rmpp = mad.managementClass() == ManagementClass.SUBNET_ADMINISTRATION
                && (!mad.isComplete() || mad.isSet(Sa.RMPP_ACTIVE));
        if (bytes.length < Mad.SIZE && !rmpp) {
            mad = Mad.wrap(Arrays.copyOf(bytes, Mad.SIZE));
        }
        String objection = SendRules.objection(port, to, mad);
        if (objection != null) {
            throw refuse(objection);
        }
        long low = Integer.toUnsignedLong(mad.get(Mad.TRANSACTION_ID_LOW));
        return mad.method().isResponse() ? mad : mad.with(Mad.TRANSACTION_ID, (long) id << Integer.SIZE | low);
    }

    private Packet address(Address to, Mad mad) {
        int destination = to.lid().value();
        if (mad.managementClass().isSmp()) {
            return Packet.smp(mad, mad.isDirected() ? destination : port.lid, destination);
        }
        Address.GlobalRoute route = to.globalRoute();
        Packet.Grh grh = route == null
                ? null
                : new Packet.Grh(Gid.of(port.info().get(PortInfo.GID_PREFIX), port.guid), route.gid());
        int source = port.lid | (to.pathBits() & ((1 << port.lmc) - 1));
        return new Packet(mad, source, destination, 1, to.queuePair(), to.sl(), port.key(to.pKeyIndex()), grh);
    }

    private Address senderOf(Packet packet) {
        if (packet.isSmp()) {
            return packet.mad().isDirected() ? Address.DIRECTED : Address.smp(new Lid(packet.source()));
        }
        Packet.Grh grh = packet.grh();
        return new Address(
                new Lid(packet.source()),
                packet.sourceQp(),
                packet.sl(),
                packet.destination() & ((1 << port.lmc) - 1),
                port.findKey(packet.key()::admits),
                grh == null ? null : new Address.GlobalRoute(grh.source(), 0, 0xFF, 0, 0));
    }

    private void enqueue(Delivery delivery) {
        if (inbox.size() < MAX_QUEUED) {
            inbox.add(delivery);
            fabric.time.wake(id);
        }
    }

    private void showIsSm(boolean shown) {
        if (announced != shown) {
            announced = shown;
            int mask = port.info().get(PortInfo.CAPABILITY_MASK);
            int bit = Capability.IS_SM.mask();
            port.update(port.info().with(PortInfo.CAPABILITY_MASK, shown ? mask | bit : mask & ~bit));
            fabric.traps.capabilitiesChanged(port);
        }
    }

    private void requireOpen() {
        if (lost) {
            throw new PortLostException("simulated port " + port + " was reset or removed");
        }
        if (closed) {
            throw new PortException("simulated port " + port + " is closed");
        }
    }

    private PortException refuse(String reason) {
        fabric.journal.refuse(SimRefusal.Kind.KERNEL, port, reason);
        return new PortException("simulated port " + port + ": " + reason);
    }
}
