package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Ticker;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TicketTest {
    private static final long MEMORY = 2L * Limits.MAX_REQUEST_BYTES;

    private final AtomicLong nanos = new AtomicLong();
    private final Ticker ticker = new Ticker() {
        @Override
        public long read() {
            return nanos.get();
        }
    };
    private final AtomicBoolean gone = new AtomicBoolean();

    /** The repair lasts until it has been asked about this many times. */
    private final AtomicInteger repair = new AtomicInteger();

    private final Admission admission = new Admission(
            type -> new Budget.Size(1, 1, MEMORY, Duration.ZERO), () -> repair.getAndDecrement() > 0, ticker);
    private final Ticket read = ticket(CallClass.READ);
    private final Ticket change = ticket(CallClass.CHANGE);

    @AfterEach
    void stop() {
        read.stopWork();
        admission.close();
    }

    @Test
    void aReadWaitsForARepairAndAChangeDoesNot() {
        repair.set(3);

        change.startWork();
        assertThat(repair).hasValue(3);

        read.startWork();
        assertThat(repair).hasNegativeValue();
    }

    @Test
    void endlessRepairsLeaveReadersHalfOfTheTime() {
        RepairPause pause = new RepairPause(() -> true, ticker);
        List<Boolean> paused = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            paused.add(pause.isOn());
            pass(RepairPause.MAX_PAUSE.dividedBy(2));
        }

        assertThat(paused).containsExactly(true, true, false, false, true, true);
    }

    @Test
    void aCallThatGetsNoTurnIsRefused() {
        read.startWork();
        assertThat(anotherReadIsServed()).isFalse();

        read.startLargeWork(0);
        assertThat(anotherReadIsServed()).isTrue();
    }

    @Test
    void aSlowClientHoldsNoTurn() throws IOException {
        List<Boolean> servedMeanwhile = new ArrayList<>();
        read.startWork();

        new ClientOutput(read, new OutputStream() {
                    @Override
                    public void write(int value) {
                        servedMeanwhile.add(anotherReadIsServed());
                    }
                })
                .write(1);

        assertThat(servedMeanwhile).containsExactly(true);
        assertThat(anotherReadIsServed()).isFalse();
    }

    @Test
    void aReadEndsWithItsClientAndAChangeThatHasBegunDoesNot() {
        change.startWork();
        gone.set(true);
        read.startWork();
        pass(Ticket.HALF_CLOSE_GRACE);

        assertThatThrownBy(read::checkpoint).hasMessageContaining("closed its connection");
        change.checkpoint();
    }

    @Test
    void aChangeWhoseClientLeftWhileItWaitedDoesNotBegin() {
        gone.set(true);
        pass(Ticket.HALF_CLOSE_GRACE);

        assertThatThrownBy(change::startWork).hasMessageContaining("closed its connection");
    }

    @Test
    void whenTheMemoryIsTakenOnlySmallCallsGetAny() {
        read.hold(10 * MEMORY);
        ticket(CallClass.READ).hold(10 * MEMORY);
        Ticket small = ticket(CallClass.READ);

        small.hold(Limits.MAX_SMALL_CALL_BYTES);
        assertThatThrownBy(() -> small.hold(1)).hasMessageStartingWith("RESOURCE_EXHAUSTED");

        read.close();
        read.close();
        small.hold(1);
        assertThat(admission.budget(CallClass.READ).heldBytes()).isEqualTo(MEMORY / 2 + 1);
    }

    @Test
    void aChangeThatWasMadeIsNotRefusedItsAnswer() {
        change.startWork();
        ticket(CallClass.CHANGE).hold(MEMORY);
        ticket(CallClass.CHANGE).hold(MEMORY);

        change.hold(MEMORY);

        assertThat(admission.budget(CallClass.CHANGE).heldBytes()).isGreaterThan(MEMORY);
    }

    @Test
    void aTransferThatTakesTooLongIsDropped() {
        read.startTransfer();
        change.startTransfer();
        change.endTransfer();

        pass(Limits.MAX_TRANSFER_TIME);

        await().untilAsserted(() -> assertThatThrownBy(read::checkpoint).hasMessageContaining("too slowly"));
        change.checkpoint();
    }

    private Ticket ticket(CallClass type) {
        return admission.issue(type, gone::get);
    }

    private void pass(Duration time) {
        nanos.addAndGet(time.toNanos());
    }

    private boolean anotherReadIsServed() {
        Ticket other = ticket(CallClass.READ);
        return CompletableFuture.runAsync(() -> {
                    other.startWork();
                    other.stopWork();
                })
                .handle((done, refusal) -> refusal == null)
                .join();
    }
}
