package dev.heddle.ib.port;

import org.jspecify.annotations.Nullable;

/** A port that can be opened again after a reset of its adapter. Meanwhile its calls throw {@link PortLostException}. */
public final class ReopenablePort implements MadPort {
    /** @param failure why the port is of no use, if it is not */
    private record Handle(MadPort port, @Nullable String failure) {
        MadPort usable() {
            if (failure != null) {
                throw new PortLostException(failure);
            }
            return port;
        }
    }

    private final Opener opener;
    private final Role role;
    private volatile Handle handle;
    private volatile Runnable onLoss = () -> {};

    /** Guarded by this port's monitor. */
    private boolean closed;

    /** @throws PortException if the port cannot be opened */
    public ReopenablePort(Opener opener, Role role) {
        this.opener = opener;
        this.role = role;
        handle = new Handle(opener.open(role), null);
    }

    /** The listener is called on the thread that receives, once for each loss. */
    public void onLoss(Runnable listener) {
        onLoss = listener;
    }

    /** Why the port was lost or could not be opened again, or null while it is open. */
    public @Nullable String failure() {
        return handle.failure();
    }

    /** Tries once to open a lost port again, without IsSM. Returns whether it did. */
    public synchronized boolean reopen() {
        if (closed || failure() == null) {
            return false;
        }
        try {
            handle = new Handle(opener.reopen(role, local()), null);
            return true;
        } catch (PortException e) {
            giveUp(e);
            return false;
        }
    }

    /** Counts the port as lost. The thread that receives closes it, since that may be reading its descriptor. */
    public synchronized void giveUp(PortException cause) {
        handle = new Handle(handle.port(), String.valueOf(cause.getMessage()));
    }

    @Override
    public LocalPort local() {
        return handle.port().local();
    }

    @Override
    public Role role() {
        return role;
    }

    @Override
    public void announce() {
        handle.usable().announce();
    }

    @Override
    public void send(Address to, byte[] mad, int timeoutMillis, int retries) {
        handle.usable().send(to, mad, timeoutMillis, retries);
    }

    @Override
    public @Nullable Delivery receive(long waitNanos) {
        Handle used = handle;
        try {
            return used.usable().receive(waitNanos);
        } catch (PortLostException e) {
            used.port().close();
            if (noteLoss(used, e)) {
                onLoss.run();
            }
            throw e;
        }
    }

    private synchronized boolean noteLoss(Handle used, PortLostException cause) {
        boolean news = used.failure() == null && used.equals(handle);
        if (news) {
            giveUp(cause);
        }
        return news;
    }

    @Override
    public synchronized void close() {
        closed = true;
        handle.port().close();
    }
}
