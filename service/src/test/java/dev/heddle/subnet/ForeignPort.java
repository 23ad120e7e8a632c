package dev.heddle.subnet;

import dev.heddle.election.StoreTag;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.LocalPort;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.Role;

/** Makes the Heddle on this port pass for another make of manager: its SMInfo leaves without the marker and the tag. */
public final class ForeignPort implements MadPort {
    private final MadPort port;

    public ForeignPort(MadPort port) {
        this.port = port;
    }

    @Override
    public void send(Address to, byte[] bytes, int timeoutMillis, int retries) {
        Mad mad = Mad.wrap(bytes);
        boolean isSmInfo = mad.managementClass().isSmp() && mad.carries(SmInfo.TYPE);
        port.send(to, isSmInfo ? StoreTag.erase(mad).toBytes() : bytes, timeoutMillis, retries);
    }

    @Override
    public Delivery receive(long waitNanos) {
        return port.receive(waitNanos);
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
