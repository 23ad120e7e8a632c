package dev.heddle.ib.umad;

import dev.heddle.ib.Guid;
import dev.heddle.ib.port.PortException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import jnr.ffi.LastError;
import jnr.ffi.LibraryLoader;
import jnr.ffi.Pointer;
import jnr.ffi.Runtime;
import jnr.ffi.annotations.IgnoreError;
import jnr.ffi.annotations.In;
import jnr.ffi.types.size_t;

/** The binding to libibumad and libc. Structure offsets are those of 64-bit Linux. */
final class NativeUmad implements Umad {
    static final String LIBRARY = "libibumad.so.3";

    private static final int MAX_DEVICES = 256;
    private static final int NAME_SIZE = 20;
    private static final int PATH_SIZE = 256;

    // umad_ca_t
    private static final int CA_SIZE = 208;
    private static final int CA_PORTS = 128;
    private static final int CA_PORT_SLOTS = 10;

    // umad_port_t
    private static final int PORT_NUMBER = 20;
    private static final int PORT_STATE = 40;
    private static final int PORT_PHYSICAL_STATE = 44;
    private static final int PORT_CAPABILITY_MASK = 52;
    private static final int PORT_GUID = 64;
    private static final int PORT_LINK_LAYER = 88;
    private static final int PORT_SIZE = 112;

    private static final int POLL_ENTRY_SIZE = 8;
    private static final int POLL_EVENTS = 4;
    private static final int POLL_RESULT = 6;
    private static final short POLLIN = 1;
    private static final int O_RDWR = 2;
    private static final int O_NONBLOCK = 0x800;
    private static final int O_CLOEXEC = 0x8_0000;

    /** Public only because jnr-ffi implements it from another class loader. */
    public interface LibIbumad {
        int umad_init();

        int umad_get_cas_names(byte[] names, int max);

        int umad_get_ca(String name, ByteBuffer ca);

        int umad_release_ca(ByteBuffer ca);

        int umad_get_issm_path(String name, int port, byte[] path, int max);

        int umad_open_port(String name, int port);

        int umad_close_port(int descriptor);

        int umad_register(int descriptor, int managementClass, int version, byte rmppVersion, @In long[] methods);

        @IgnoreError
        @size_t
        int umad_size();

        int umad_send(int descriptor, int agent, ByteBuffer umad, int length, int timeoutMillis, int retries);

        int umad_recv(int descriptor, ByteBuffer umad, int[] length, int timeoutMillis);
    }

    /** Public only because jnr-ffi implements it from another class loader. */
    public interface LibC {
        int open(@In byte[] path, int flags);

        int close(int descriptor);

        int poll(ByteBuffer entries, @size_t long count, int timeoutMillis);

        String strerror(int errno);
    }

    private final LibIbumad umad;
    private final LibC libc;
    private final Runtime runtime;
    private final ByteBuffer pollEntries = direct(2 * POLL_ENTRY_SIZE);

    NativeUmad(LibIbumad umad) {
        this.umad = umad;
        // The process's own symbols and not libc's, so that a preloaded simulator sees these calls too.
        libc = LibraryLoader.create(LibC.class)
                .failImmediately()
                .searchDefault()
                .load();
        runtime = Runtime.getRuntime(libc);
    }

    static NativeUmad load(String library) {
        try {
            return new NativeUmad(
                    LibraryLoader.create(LibIbumad.class).failImmediately().load(library));
        } catch (LinkageError e) {
            throw new PortException(
                    "Cannot load " + library
                            + ": install libibumad3 (Debian, Ubuntu) or libibumad (Red Hat, SUSE), and check that java.io.tmpdir is not mounted noexec",
                    e);
        }
    }

    @Override
    public List<DevicePort> ports() {
        byte[] names = new byte[MAX_DEVICES * NAME_SIZE];
        int devices = umad.umad_init() < 0 ? 0 : umad.umad_get_cas_names(names, MAX_DEVICES);
        List<DevicePort> ports = new ArrayList<>();
        for (int i = 0; i < devices; i++) {
            String device = text(names, i * NAME_SIZE);
            ByteBuffer ca = direct(CA_SIZE);
            if (umad.umad_get_ca(device, ca) == 0) {
                IntStream.range(0, CA_PORT_SLOTS)
                        .mapToLong(slot -> ca.getLong(CA_PORTS + slot * Long.BYTES))
                        .filter(address -> address != 0)
                        .forEach(address -> ports.add(portAt(device, address)));
                umad.umad_release_ca(ca);
            }
        }
        return ports;
    }

    private DevicePort portAt(String device, long address) {
        byte[] bytes = new byte[PORT_SIZE];
        Pointer.wrap(runtime, address).get(0, bytes, 0, PORT_SIZE);
        ByteBuffer host = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        ByteBuffer network = ByteBuffer.wrap(bytes);
        return new DevicePort(
                device,
                host.getInt(PORT_NUMBER),
                new Guid(network.getLong(PORT_GUID)),
                text(bytes, PORT_LINK_LAYER),
                host.getInt(PORT_STATE),
                host.getInt(PORT_PHYSICAL_STATE),
                network.getInt(PORT_CAPABILITY_MASK));
    }

    @Override
    public int openPort(DevicePort port) {
        int result = umad.umad_open_port(port.device(), port.number());
        // Only EIO comes from the open itself. The other failures mean that no umad device belongs to the port.
        return result < 0 && result != -Errno.EIO ? -Errno.ENOENT : withCause(result);
    }

    @Override
    public void closePort(int descriptor) {
        umad.umad_close_port(descriptor);
    }

    @Override
    public int register(int descriptor, int managementClass, int classVersion, int rmppVersion, long methods) {
        return withCause(umad.umad_register(
                descriptor, managementClass, classVersion, (byte) rmppVersion, new long[] {methods, 0}));
    }

    @Override
    public int headerSize() {
        return umad.umad_size();
    }

    @Override
    public int send(int descriptor, int agent, ByteBuffer buffer, int madLength, int timeoutMillis, int retries) {
        return withCause(umad.umad_send(descriptor, agent, buffer, madLength, timeoutMillis, retries));
    }

    @Override
    public int poll(int[] descriptors, int timeoutMillis) {
        for (int i = 0; i < descriptors.length; i++) {
            pollEntries.putInt(i * POLL_ENTRY_SIZE, descriptors[i]).putShort(i * POLL_ENTRY_SIZE + POLL_EVENTS, POLLIN);
        }
        int result = withCause(libc.poll(pollEntries, descriptors.length, timeoutMillis));
        int readable = 0;
        for (int i = 0; i < descriptors.length; i++) {
            readable |= pollEntries.getShort(i * POLL_ENTRY_SIZE + POLL_RESULT) == 0 ? 0 : 1 << i;
        }
        return result <= 0 ? result : readable;
    }

    @Override
    public int receive(int descriptor, ByteBuffer buffer, int[] madLength) {
        return withCause(umad.umad_recv(descriptor, buffer, madLength, 0));
    }

    @Override
    public int openIssm(DevicePort port) {
        byte[] path = new byte[PATH_SIZE];
        if (umad.umad_get_issm_path(port.device(), port.number(), path, PATH_SIZE) < 0) {
            return -Errno.ENOENT;
        }
        return withCause(libc.open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC));
    }

    @Override
    public void closeIssm(int descriptor) {
        libc.close(descriptor);
    }

    @Override
    public String describe(int errno) {
        return libc.strerror(errno);
    }

    private int withCause(int result) {
        if (result >= 0) {
            return result;
        }
        int errno = LastError.getLastError(runtime);
        return errno == 0 ? -Errno.EIO : -errno;
    }

    private static ByteBuffer direct(int size) {
        return ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
    }

    private static String text(byte[] bytes, int start) {
        return new String(bytes, start, NAME_SIZE, StandardCharsets.US_ASCII).split("\0", 2)[0];
    }
}
