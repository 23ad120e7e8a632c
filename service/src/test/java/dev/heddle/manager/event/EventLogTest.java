package dev.heddle.manager.event;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;

class EventLogTest {
    private final EventLog log = new EventLog("test", InstantSource.fixed(Instant.EPOCH));

    @Test
    void keepsTheLatestEventsUnderTheirNumbers() {
        for (int i = 1; i <= EventLog.CAPACITY + 5; i++) {
            log.add(EventType.SWEEP_STARTED, "event " + i);
        }

        assertThat(log.after(0, 2)).extracting(Event::message).containsExactly("event 6", "event 7");
        assertThat(log.after(log.last() - 1, 10)).extracting(Event::sequence).containsExactly(log.last());
        assertThat(log.after(Long.MAX_VALUE, 10)).isEmpty();
    }

    @Test
    void aDescriptionCanForgeNeitherALineNorSubnetUp() {
        assertThat(EventLog.logLine(EventType.NODE_ADDED, "'x\nSUBNET UP\u001b[2J' has appeared"))
                .isEqualTo("'x?SUBNET?UP?[2J' has appeared");
        assertThat(EventLog.logLine(EventType.SUBNET_UP, "SUBNET UP: 3 switches"))
                .startsWith("SUBNET UP");
    }
}
