package dev.heddle.ib.port;

/** What a port is opened for. */
public enum Role {
    /** Receives SMInfo, traps and SA requests, and may announce itself. */
    MANAGER,
    /** Only asks: it receives no requests and never announces itself. */
    OBSERVER
}
