package dev.heddle.util.change;

import dev.heddle.ib.port.Ticker;
import java.time.InstantSource;

/** Replicas for tests of one owner, which no master fences. */
public final class Replicas {
    private Replicas() {}

    public static PolicyReplica inMemory() {
        return on(HeadStore.inMemory());
    }

    public static PolicyReplica on(HeadStore head) {
        return new PolicyReplica(head, null, Ticker.SYSTEM, InstantSource.system());
    }
}
