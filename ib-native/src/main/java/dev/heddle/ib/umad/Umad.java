package dev.heddle.ib.umad;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * The C calls that a port needs. A negative result is minus errno: libibumad's own return values hide the cause of
 * most failures.
 */
interface Umad {
    /** Every port of every device, whatever its link layer. */
    List<DevicePort> ports();

    /** Returns a descriptor. */
    int openPort(DevicePort port);

    void closePort(int descriptor);

    /** Returns an agent's number. Bit n of {@code methods} asks for incoming requests with method n. */
    int register(int descriptor, int managementClass, int classVersion, int rmppVersion, long methods);

    /** The bytes in front of each MAD. It changes when the first port is opened. */
    int headerSize();

    int send(int descriptor, int agent, ByteBuffer buffer, int madLength, int timeoutMillis, int retries);

    /** Returns a set in which bit n says that descriptor n of the array can be read. */
    int poll(int[] descriptors, int timeoutMillis);

    /** Reads without waiting. {@code madLength[0]} gives the room, and gets the length or, on ENOSPC, the need. */
    int receive(int descriptor, ByteBuffer buffer, int[] madLength);

    /** Opens the port's issm device without blocking, and returns a descriptor. */
    int openIssm(DevicePort port);

    void closeIssm(int descriptor);

    String describe(int errno);
}
