package dev.heddle.manager.event;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.policy.audit.Subject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class EventLogTest {
    private static final Guid OWN = new Guid(1);

    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private final EventLog log = new EventLog(EventLog.UNLOGGED_SUBNET, OWN, () -> now);

    private List<String> messages() {
        return log.after(0, Integer.MAX_VALUE).stream().map(Event::message).toList();
    }

    @Test
    void aFloodOfOneClassStaysWithinItsSizeAndPushesOutNoOther() {
        log.add(EventType.LINK_DOWN, "the link");
        log.add(EventType.CHANGE, "the change");
        for (int i = 0; i < 30_000; i++) {
            log.add(EventType.SWEEP_STARTED, "idle");
            log.add(EventType.TRAP, "trap");
            log.add(log.draft(EventType.CHANGE, "job " + i, Subject.NONE.ofJob("j" + i)));
        }

        assertThat(messages())
                .startsWith("the link", "the change")
                .endsWith("job 29999")
                .doesNotContain("job 0");
        log.newestFirst()
                .collect(Collectors.groupingBy(Event::retention, Collectors.summingLong(Event::bytes)))
                .forEach((retention, bytes) -> assertThat(bytes).isLessThanOrEqualTo(retention.maxBytes()));
        assertThat(log.droppedThrough()).containsOnlyKeys(Retention.DEBUG, Retention.REPORTS, Retention.JOBS);
    }

    @Test
    void auditEntriesOutlastTheOtherEvents() {
        log.add(EventType.LINK_DOWN, "the link");
        log.add(EventType.CHANGE, "the change");

        now = now.plus(Duration.ofDays(91));
        log.dropOutdated();
        assertThat(messages()).containsExactly("the change");
        now = now.plus(Duration.ofDays(310));
        log.dropOutdated();
        assertThat(messages()).isEmpty();
    }

    @Test
    void aReaderGetsThePeersEventsAlthoughTheyComeLate() {
        EventLog peer = new EventLog(EventLog.UNLOGGED_SUBNET, new Guid(2), () -> now);
        log.ids().share(0, 2);
        peer.ids().share(1, 2);
        EventCursor cursor = log.follow();
        peer.add(EventType.LINK_DOWN, "first");
        now = now.plusMillis(300);
        log.add(EventType.TRAP, "second");
        assertThat(cursor.next(10)).extracting(Event::message).containsExactly("second");

        log.merge(peer.after(0, 10));
        log.merge(peer.after(0, 10));

        assertThat(cursor.next(10)).extracting(Event::message).containsExactly("first");
        assertThat(messages()).containsExactly("first", "second");
    }

    @Test
    void aChangeThatThePeerLoggedForAPausedManagerIsKeptOnce() {
        EventLog peer = new EventLog("test", new Guid(2), () -> now);
        Event entry = log.draft(EventType.CHANGE, "drained", Subject.NONE).by("admin", 77);
        log.add(entry);
        now = now.plusSeconds(5);
        peer.add(EventType.TRAP, "between");
        peer.add(entry);

        log.merge(peer.after(0, 10));

        assertThat(messages()).containsExactlyInAnyOrder("drained", "between");
    }

    @Test
    void anIdThatACrashLostResumesWithWhatIsNewAndAForeignOneWithAll() {
        log.add(EventType.LINK_DOWN, "old");
        assertThat(log.followAfter(500).next(10)).extracting(Event::message).containsExactly("old");

        log.ids().followEarlierRun();
        log.add(EventType.LINK_UP, "seen");
        EventCursor cursor = log.followAfter(log.last() + 500);
        log.add(EventType.LINK_DOWN, "new");

        assertThat(cursor.next(10)).extracting(Event::message).containsExactly("new");
    }

    @Test
    void aDescriptionCanForgeNeitherALineNorSubnetUp() {
        assertThat(EventLog.logLine(EventType.NODE_ADDED, "'x\nSUBNET UP\u001b[2J' has appeared"))
                .isEqualTo("'x?SUBNET?UP?[2J' has appeared");
        assertThat(EventLog.logLine(EventType.SUBNET_UP, "SUBNET UP: 3 switches"))
                .startsWith("SUBNET UP");
    }
}
