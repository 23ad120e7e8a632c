package dev.heddle.ib.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.sa.LinkRecord;
import dev.heddle.ib.sa.Sa;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RepliesTest {
    private static final Incoming QUERY =
            new Incoming(Address.gsi(new Lid(9), 0), Sa.request(Method.GET_TABLE, LinkRecord.TYPE.zero(), 0));
    private static final Mad TABLE = Sa.table(QUERY.mad(), LinkRecord.TYPE, List.of());

    private final ScriptedPort port = new ScriptedPort();
    private final Transport transport = new Transport(port, port, TransportSettings.DEFAULT);

    @Test
    void aTableAwaitsNoAnswerButHasItsSegmentsRepeated() {
        transport.reply(QUERY, TABLE);

        assertThat(port.sent).singleElement().matches(sent -> sent.timeoutMillis() == 0 && sent.retries() > 0);
    }

    @Test
    void aTableThatIsNeverAcknowledgedIsCountedAndEndsNoRequestWithItsId() {
        List<Outcome> outcomes = new ArrayList<>();
        port.fabric = mad -> List.of();
        transport.submit(new Request(QUERY.from(), QUERY.mad()).withRetries(0), outcomes::add);
        port.queue.add(ScriptedPort.loss(
                TABLE.with(Mad.TRANSACTION_ID, port.sent.get(0).mad().transactionId())));

        transport.poll(Duration.ZERO);

        assertThat(transport.counters().get(TransportCounters.Counter.TIMED_OUT))
                .isOne();
        assertThat(outcomes).isEmpty();
    }
}
