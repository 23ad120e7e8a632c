package dev.heddle.ib.umad;

import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.LocalPort;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.PortException;
import dev.heddle.ib.port.PortLostException;
import dev.heddle.ib.port.Role;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open port with an agent for each management class. */
final class UmadPort implements MadPort {
    private static final int CLOSED = -1;
    private static final int CLASS_OFFSET = 1;
    private static final long NANOS_PER_MILLI = 1_000_000;

    private record Agent(int descriptor, int number) {}

    private final Umad umad;
    private final PortChoice choice;
    private final Role role;
    private final int[] descriptors;
    private final @Nullable Agent[] agentByClass = new Agent[256];
    private final UmadBuffer outgoing;
    private final UmadBuffer incoming;
    private final int[] receivedLength = new int[1];

    /** Belongs to the one thread that receives, as the incoming buffer does. */
    private int lastRead;

    /** Guarded by this port's monitor, as the outgoing buffer is. */
    private int issm = CLOSED;

    private volatile boolean closed;
    private volatile boolean refusesOwnNode;

    UmadPort(Umad umad, PortChoice choice, Role role) {
        this.umad = umad;
        this.choice = choice;
        this.role = role;
        this.descriptors = new int[choice.isSplit() ? 2 : 1];
        Arrays.fill(descriptors, CLOSED);
        try {
            for (int i = 0; i < descriptors.length; i++) {
                descriptors[i] = open(i == 0 ? choice.smi() : choice.gsi());
            }
            for (ManagementClass managementClass : ManagementClass.values()) {
                agentByClass[managementClass.code()] = register(managementClass);
            }
        } catch (PortException e) {
            close();
            throw e;
        }
        this.outgoing = new UmadBuffer(umad.headerSize());
        this.incoming = new UmadBuffer(umad.headerSize());
    }

    @Override
    public LocalPort local() {
        return new LocalPort(
                choice.smi().device(), choice.smi().number(), choice.smi().guid());
    }

    @Override
    public Role role() {
        return role;
    }

    @Override
    public synchronized void announce() {
        requireOpen();
        if (role != Role.MANAGER) {
            throw new PortException("An observer does not announce itself as a manager");
        }
        if (issm == CLOSED) {
            int result = umad.openIssm(choice.smi());
            if (result < 0) {
                throw result == -Errno.EAGAIN ? taken() : cannotOpen("issm", choice.smi(), -result);
            }
            issm = result;
        }
    }

    @Override
    public synchronized void send(Address to, byte[] mad, int timeoutMillis, int retries) {
        requireOpen();
        Agent agent = mad.length < Mad.HEADER_SIZE ? null : agentByClass[Byte.toUnsignedInt(mad[CLASS_OFFSET])];
        if (agent == null) {
            throw new PortException("No agent of " + local() + " sends this MAD's class");
        }
        outgoing.write(to, mad);
        int result =
                umad.send(agent.descriptor(), agent.number(), outgoing.memory(), mad.length, timeoutMillis, retries);
        if (result < 0) {
            if (asksOwnNode(mad)) {
                refusesOwnNode = true;
            }
            throw new PortException(local() + " refused a MAD: " + umad.describe(-result));
        }
    }

    /**
     * Older kernels tell a reader nothing of a reset, and refuse sends with the EINVAL that a duplicate gets too. A working
     * port never refuses this Get, with which every sweep begins.
     */
    private static boolean asksOwnNode(byte[] bytes) {
        Mad mad = Mad.wrap(bytes);
        return mad.isDirected() && mad.method() == Method.GET && !mad.isSet(Smp.HOP_COUNT);
    }

    @Override
    public @Nullable Delivery receive(long waitNanos) {
        requireOpen();
        if (refusesOwnNode) {
            throw lost("it refuses SMPs for its own node");
        }
        // Rounding up keeps a caller that waits for a deadline from spinning through its last millisecond.
        long waitMillis = -Math.floorDiv(-Math.max(waitNanos, 0), NANOS_PER_MILLI);
        int readable = umad.poll(descriptors, (int) Math.min(waitMillis, Integer.MAX_VALUE));
        if (readable <= 0) {
            return nothing(readable);
        }
        // The halves of a split device take turns, so that a flood of SA requests cannot shut out SMPs.
        do {
            lastRead = (lastRead + 1) % descriptors.length;
        } while ((readable & 1 << lastRead) == 0);
        int result = read(descriptors[lastRead]);
        if (result == -Errno.ENOSPC) {
            incoming.makeRoom(receivedLength[0]);
            result = read(descriptors[lastRead]);
        }
        return result < 0 ? nothing(result) : incoming.read(receivedLength[0]);
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            if (issm != CLOSED) {
                umad.closeIssm(issm);
            }
            Arrays.stream(descriptors)
                    .filter(descriptor -> descriptor != CLOSED)
                    .forEach(umad::closePort);
        }
    }

    private int read(int descriptor) {
        receivedLength[0] = incoming.room();
        return umad.receive(descriptor, incoming.memory(), receivedLength);
    }

    private @Nullable Delivery nothing(int result) {
        if (result == 0 || result == -Errno.EINTR || result == -Errno.EAGAIN) {
            return null;
        }
        // Once the adapter is gone, poll gives POLLERR and read gives EIO, for as long as the descriptor is open.
        throw lost(umad.describe(-result));
    }

    private PortLostException lost(String sign) {
        return new PortLostException("The adapter of " + local() + " was reset or removed (" + sign + ")");
    }

    private int open(DevicePort port) {
        int result = umad.openPort(port);
        if (result < 0) {
            throw cannotOpen("umad", port, -result);
        }
        return result;
    }

    private Agent register(ManagementClass managementClass) {
        int descriptor = descriptors[managementClass.isSmp() ? 0 : descriptors.length - 1];
        int rmppVersion = managementClass == ManagementClass.SUBNET_ADMINISTRATION ? 1 : 0;
        long methods = role == Role.MANAGER ? requestsServed(managementClass) : 0;
        int result = umad.register(descriptor, managementClass.code(), managementClass.version(), rmppVersion, methods);
        // A method has one owner on a port, and the kernel refuses a second with EINVAL.
        if (result == -Errno.EINVAL && methods != 0) {
            throw taken();
        }
        if (result < 0) {
            throw new PortException(
                    "Cannot register for management class 0x%02x on %s (%s): see the kernel log, and choose a port of a physical function"
                            .formatted(managementClass.code(), local(), umad.describe(-result)));
        }
        return new Agent(descriptor, result);
    }

    private static long requestsServed(ManagementClass managementClass) {
        List<Method> methods =
                switch (managementClass) {
                    case SMP_DIRECTED, SMP_LID_ROUTED ->
                        List.of(Method.GET, Method.SET, Method.TRAP, Method.TRAP_REPRESS);
                    case SUBNET_ADMINISTRATION ->
                        List.of(Method.GET, Method.SET, Method.GET_TABLE, Method.GET_MULTI, Method.DELETE);
                    case PERFORMANCE, CONGESTION_CONTROL -> List.of();
                };
        return methods.stream().mapToLong(method -> 1L << method.code()).sum();
    }

    private PortException taken() {
        return new PortException("Another subnet manager holds " + local()
                + ": stop it (systemctl stop opensm), choose another port, or run beside it with --observe");
    }

    private PortException cannotOpen(String kind, DevicePort port, int errno) {
        String cure =
                switch (errno) {
                    case Errno.EACCES, Errno.EPERM ->
                        "run as root, or give this user read and write access to /dev/infiniband/" + kind + "*";
                    case Errno.ENOENT -> "load ib_umad (modprobe ib_umad); a container also needs /dev/infiniband";
                    default -> "see the kernel log";
                };
        return new PortException(
                "Cannot open the " + kind + " device of " + port + " (" + umad.describe(errno) + "): " + cure);
    }

    private void requireOpen() {
        if (closed) {
            throw new PortException(local() + " is closed");
        }
    }
}
