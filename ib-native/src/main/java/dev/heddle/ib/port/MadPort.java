package dev.heddle.ib.port;

import org.jspecify.annotations.Nullable;

/** A local InfiniBand port, real or simulated. Any thread may send; one at a time receives. */
public interface MadPort extends AutoCloseable {
    /** A port that has been chosen but not yet opened. */
    @FunctionalInterface
    interface Opener {
        /** Registers the role's agents, or throws {@link PortException}. */
        MadPort open(Role role);

        /** Opens the very port that was lost, and no other that has taken its name. */
        default MadPort reopen(Role role, LocalPort lost) {
            return open(role);
        }
    }

    LocalPort local();

    Role role();

    /**
     * Sets the port's IsSM capability until it is closed, so that other managers find this one.
     *
     * @throws PortException if another manager holds the port, or the role is not {@link Role#MANAGER}
     */
    void announce();

    /**
     * Sends through the agent of the MAD's class, and may keep the array. The high half of a request's transaction ID
     * is overwritten. An SA MAD with the RMPP Active flag may have any length.
     *
     * @param timeoutMillis how long a response is awaited, after which it is discarded; 0 when none is expected
     * @param retries how often to send again before a timeout is delivered; for RMPP, how often to repeat a segment
     * @throws PortException if the MAD is refused at once; one that fails later may vanish without notice
     */
    void send(Address to, byte[] mad, int timeoutMillis, int retries);

    /**
     * The next response, request or timeout of any class, or null if there is none within the wait. It may return null
     * sooner. On simulated time, waiting is what moves the clock.
     *
     * @throws PortLostException if the adapter was reset or removed
     * @throws PortException if the port is closed
     */
    @Nullable
    Delivery receive(long waitNanos);

    @Override
    void close();
}
