package dev.heddle.manager.event;

import dev.heddle.ib.Guid;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;

class EventLogTest {
    private final EventLog log = new EventLog("test", Guid.ZERO, InstantSource.fixed(Instant.EPOCH));

    @Test
    void aDescriptionCanForgeNeitherALineNorSubnetUp() {
        assertThat(EventLog.logLine(EventType.NODE_ADDED, "'x\nSUBNET UP\u001b[2J' has appeared"))
                .isEqualTo("'x?SUBNET?UP?[2J' has appeared");
        assertThat(EventLog.logLine(EventType.SUBNET_UP, "SUBNET UP: 3 switches"))
                .startsWith("SUBNET UP");
    }
}
