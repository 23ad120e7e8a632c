package dev.heddle.ib.transport;

import static dev.heddle.ib.transport.ScriptedPort.answer;
import static dev.heddle.ib.transport.ScriptedPort.arrival;
import static dev.heddle.ib.transport.ScriptedPort.loss;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.PortException;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.transport.TransportCounters.Counter;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TransportTest {
    private final ScriptedPort port = new ScriptedPort();
    private final Transport transport = new Transport(port, port, TransportSettings.DEFAULT);
    private final List<Outcome> outcomes = new ArrayList<>();

    @AfterEach
    void close() {
        transport.close();
    }

    private static Request get(int modifier) {
        return Request.get(DirectedPath.of(1), PortInfo.TYPE, modifier);
    }

    private static Request counters() {
        return new Request(
                Address.gsi(new Lid(2), 0),
                Mad.request(ManagementClass.PERFORMANCE, Method.GET, 0x12, 0).build());
    }

    private long count(Counter counter) {
        return transport.counters().get(counter);
    }

    private void drain() {
        while (transport.poll(Duration.ZERO)) {}
    }

    @Test
    void aBatchIsPulledNoFurtherThanItsWindow() {
        AtomicInteger taken = new AtomicInteger();
        List<Integer> ahead = new ArrayList<>();
        transport.exchange(
                Stream.generate(taken::getAndIncrement).limit(100).iterator(),
                TransportTest::get,
                (item, outcome) -> ahead.add(taken.get() - item));
        assertThat(ahead).hasSize(100).allMatch(items -> items <= 4);
        assertThat(port.deepestQueue).isEqualTo(4);
        assertThat(transport.counters().sent(Method.GET)).isEqualTo(100);
    }

    @Test
    void callbacksMayAddWork() {
        Queue<Integer> work = new ArrayDeque<>(List.of(10));
        Iterator<Integer> draining = new Iterator<>() {
            @Override
            public boolean hasNext() {
                return !work.isEmpty();
            }

            @Override
            public Integer next() {
                return work.remove();
            }
        };
        transport.exchange(draining, TransportTest::get, (left, outcome) -> {
            if (left > 1) {
                work.add(left - 1);
            }
        });
        assertThat(port.sent).hasSize(10);
    }

    @Test
    void aLossIsRetriedUnderTheSameIdAndThenTimesOut() {
        port.fabric = mad -> List.of(loss(mad));
        assertThat(transport.exchange(get(1))).isInstanceOf(Outcome.TimedOut.class);
        assertThat(port.sent).hasSize(4).containsOnly(port.sent.get(0));
        assertThat(port.sent.get(0))
                .returns(200, ScriptedPort.Sent::timeoutMillis)
                .returns(0, ScriptedPort.Sent::retries);
        assertThat(List.of(count(Counter.RETRIED), count(Counter.TIMED_OUT))).containsExactly(3L, 1L);
    }

    @Test
    void aSendThatVanishesEndsByOurOwnDeadline() {
        port.fabric = mad -> List.of();
        assertThat(transport.exchange(withTimeout(get(1), Duration.ofSeconds(1)).withRetries(1)))
                .isInstanceOf(Outcome.TimedOut.class);
        assertThat(port.sent.stream().map(sent -> sent.mad().transactionId()))
                .hasSize(2)
                .doesNotHaveDuplicates();
        assertThat(Duration.ofNanos(port.nanos())).isEqualTo(Duration.ofMillis(2200));
    }

    @Test
    void anAnswerToAnotherQuestionIsNotBelieved() {
        Iterator<UnaryOperator<Mad>> garbling = List.<UnaryOperator<Mad>>of(
                        mad -> mad.with(Mad.MODIFIER, 2), mad -> mad.with(Mad.ATTRIBUTE_ID, 0x11), mad -> mad)
                .iterator();
        port.fabric = mad -> List.of(answer(garbling.next().apply(mad)));
        assertThat(transport.exchange(get(1)).attribute(PortInfo.TYPE)).isPresent();
        assertThat(count(Counter.MALFORMED)).isEqualTo(2);
    }

    @Test
    void duplicatesRuntsAndOtherClassesAreCountedAndDropped() {
        port.fabric = mad -> List.of(
                Delivery.of(Address.DIRECTED, new byte[5]),
                answer(mad.with(Mad.MANAGEMENT_CLASS, 0x01)),
                answer(mad),
                answer(mad));
        transport.submit(get(1), outcomes::add);
        drain();
        assertThat(outcomes).singleElement().matches(Outcome::isOk);
        assertThat(List.of(count(Counter.MALFORMED), count(Counter.UNEXPECTED))).containsExactly(1L, 2L);
    }

    @Test
    void aRefusalIsAnAnswerAndIsNotRetried() {
        port.fabric = mad -> List.of(arrival(mad.response(MadStatus.INVALID_VALUE)));
        Outcome outcome = transport.exchange(get(1));
        assertThat(((Outcome.Answered) outcome).status()).isEqualTo(MadStatus.INVALID_VALUE);
        assertThat(outcome.attribute(PortInfo.TYPE)).isEmpty();
        assertThat(port.sent).hasSize(1);
    }

    @Test
    void refusedSendsDoNotStopABatch() {
        port.fabric = mad -> {
            throw new PortException("invalid argument");
        };
        transport.exchange(
                IntStream.range(0, 20_000).iterator(), TransportTest::get, (item, outcome) -> outcomes.add(outcome));
        assertThat(outcomes).hasSize(20_000).containsOnly(new Outcome.SendFailed("invalid argument"));
    }

    @Test
    void anObserverSendsNoSet() {
        port.role = Role.OBSERVER;
        assertThat(transport.exchange(Request.set(DirectedPath.LOCAL, PortInfo.TYPE.zero(), 1)))
                .isInstanceOf(Outcome.SendFailed.class);
        assertThat(port.sent).isEmpty();
    }

    @Test
    void aFullPerformanceWindowDoesNotHoldUpSmps() {
        port.fabric = mad -> mad.isDirected() ? List.of(answer(mad)) : List.of();
        IntStream.range(0, 100).forEach(i -> transport.submit(counters(), outcomes::add));
        assertThat(transport.exchange(get(1)).isOk()).isTrue();
        assertThat(port.sent).hasSize(TransportSettings.DEFAULT.performanceWindow() + 1);
        assertThat(port.nanos()).isZero();
    }

    @Test
    void aSingleRequestOvertakesALongBatch() {
        transport.exchange(IntStream.range(0, 100).iterator(), TransportTest::get, (item, outcome) -> {
            if (item == 0) {
                transport.submit(get(999), outcomes::add);
            }
        });
        assertThat(port.sent.get(4).mad().modifier()).isEqualTo(999);
    }

    @Test
    void waitingRequestsAreBounded() {
        port.fabric = mad -> List.of();
        IntStream.rangeClosed(0, 4 + Window.MAX_WAITING).forEach(i -> transport.submit(get(i), outcomes::add));
        assertThat(outcomes).singleElement().isInstanceOf(Outcome.SendFailed.class);
    }

    @Test
    void whatACallbackThrowsReachesItsCallerAndFreesTheWindow() {
        assertThatThrownBy(() -> transport.exchange(
                        IntStream.range(0, 100).iterator(),
                        TransportTest::get,
                        (item, outcome) -> transport.exchange(get(0))))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("submit instead");
        assertThat(port.sent).hasSize(4);
        assertThat(transport.exchange(get(1)).isOk()).isTrue();
    }

    @Test
    void requestsAreAnsweredDuringABatchEvenAfterAHandlerFailed() {
        transport.handle(ManagementClass.SMP_LID_ROUTED, request -> {
            Objects.checkIndex(request.mad().modifier(), 1);
            transport.reply(request, request.mad().response(MadStatus.OK));
        });
        port.queue.add(arrival(Smp.get(SmInfo.TYPE, 1)));
        port.queue.add(arrival(Smp.get(SmInfo.TYPE, 0).with(Mad.TRANSACTION_ID, -5L)));
        transport.exchange(get(1));
        assertThat(port.sent.get(1))
                .returns(Address.smp(new Lid(9)), ScriptedPort.Sent::to)
                .returns(0, ScriptedPort.Sent::timeoutMillis)
                .returns(-5L, sent -> sent.mad().transactionId());
        assertThat(count(Counter.HANDLER_FAILED)).isEqualTo(1);
    }

    @Test
    void manyThreadsShareOneReceiver() throws InterruptedException {
        port.realTime = true;
        transport.start("test-receiver");
        CountDownLatch answers = new CountDownLatch(4 * 2 * 1000);
        Consumer<Outcome> onEnd = outcome -> {
            if (outcome.isOk()) {
                answers.countDown();
            }
        };
        for (int caller = 0; caller < 4; caller++) {
            new Thread(() -> {
                        IntStream.range(0, 1000).forEach(i -> transport.submit(get(i), onEnd));
                        transport.exchange(
                                IntStream.range(0, 1000).iterator(),
                                TransportTest::get,
                                (item, outcome) -> onEnd.accept(outcome));
                    })
                    .start();
        }
        assertThat(answers.await(50, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void closingEndsWhatIsWaiting() {
        port.realTime = true;
        transport.start("test-receiver");
        port.fabric = mad -> List.of();
        transport.submit(withTimeout(counters(), Duration.ofMinutes(1)), outcomes::add);
        port.fabric = mad -> {
            new Thread(transport::close).start();
            return List.of();
        };
        assertThatThrownBy(() -> transport.exchange(withTimeout(get(1), Duration.ofMinutes(1))))
                .isInstanceOf(CancellationException.class);
        transport.close();
        assertThat(outcomes).singleElement().isInstanceOf(Outcome.SendFailed.class);
    }

    private static Request withTimeout(Request request, Duration wait) {
        return new Request(request.to(), request.mad(), wait, request.retries());
    }
}
