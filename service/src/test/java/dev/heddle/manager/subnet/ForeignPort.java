package dev.heddle.manager.subnet;

import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.LocalPort;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.Role;
import dev.heddle.manager.election.StoreTag;

/** Makes the Heddle on this port pass for another make of manager: SMInfo passes it without the marker and the tag. */
public final class ForeignPort implements MadPort {
    private final MadPort port;

    public ForeignPort(MadPort port) {
        this.port = port;
    }

    @Override
    public void send(Address to, byte[] bytes, int timeoutMillis, int retries) {
        port.send(to, unmarked(bytes), timeoutMillis, retries);
    }

    @Override
    public Delivery receive(long waitNanos) {
        Delivery next = port.receive(waitNanos);
        return next == null || next.status() != 0 ? next : Delivery.of(next.from(), unmarked(next.mad()));
    }

    private static byte[] unmarked(byte[] bytes) {
        try {
            Mad mad = Mad.wrap(bytes);
            return mad.managementClass().isSmp() && mad.carries(SmInfo.TYPE)
                    ? StoreTag.erase(mad).toBytes()
                    : bytes;
        } catch (MalformedMadException garbled) {
            return bytes;
        }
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
