package dev.heddle.rig;

import java.util.regex.MatchResult;

/** A running {@code heddle serve}. */
public record Served(Daemon process) {
    public Served awaitSubnetUp() {
        process.awaitOutput("SUBNET UP");
        return this;
    }

    /** Waits until the API listens. */
    public Rest rest() {
        return new Rest(addresses().group(1));
    }

    /** Waits until the API listens, and returns {@code host:port}. */
    public String grpcAddress() {
        return addresses().group(2);
    }

    private MatchResult addresses() {
        return process.awaitOutput("REST on (\\S+) and gRPC on (\\S+:\\d+)\\s");
    }
}
