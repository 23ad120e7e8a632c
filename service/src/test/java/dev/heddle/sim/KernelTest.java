package dev.heddle.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.ClassPortInfo;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.PortException;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.transport.Request;
import dev.heddle.ib.transport.Transport;
import dev.heddle.ib.transport.TransportSettings;
import dev.heddle.model.Values;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelTest {
    private static final SmInfo SM_INFO = SmInfo.of(new Guid(7), 1, 0, 3, SmState.MASTER);

    private final HandBench bench = HandBench.onLine();
    private final Mad nodeInfo = Smp.get(bench.path("far"), NodeInfo.TYPE, 0);

    @Test
    void overwritesTheHighHalfOfTheTransactionId() {
        bench.port.send(
                Address.DIRECTED,
                nodeInfo.with(Mad.TRANSACTION_ID, 0x7777_0000_0005L).toBytes(),
                100,
                0);

        Mad response = Mad.wrap(HandBench.drain(bench.port).get(0).mad());

        assertThat(response.get(Mad.TRANSACTION_ID_LOW)).isEqualTo(5);
        assertThat(response.transactionId() >>> 32).isNotIn(0L, 0x7777L);
        assertThat(response.isSet(Smp.RETURNING)).isTrue();
        assertThat(response.length()).isEqualTo(256);
        assertThat(Values.returnPath(response)).isEqualTo(DirectedPath.of(1, 1, 1));
    }

    @Test
    void throwsAwayAnAnswerThatNobodyAwaits() {
        bench.port.send(Address.DIRECTED, nodeInfo.toBytes(1), 0, 0);

        assertThat(HandBench.drain(bench.port)).isEmpty();
        assertThat(bench.sim.tally().gets()).isOne();
    }

    @Test
    void retriesAndThenReturnsTheBareHeader() {
        bench.sim.controls().inject(Faults.NONE.withLoss(0, 1));
        bench.port.send(Address.DIRECTED, nodeInfo.toBytes(1), 100, 2);

        Delivery timeout = bench.port.receive(HandBench.SECOND.toNanos());

        assertThat(timeout.status()).isEqualTo(Delivery.TIMED_OUT);
        assertThat(timeout.mad()).hasSize(24);
        assertThat(bench.sim.ticker().nanos()).isEqualTo(Duration.ofMillis(300).toNanos());
        assertThat(bench.sim.tally().gets()).isEqualTo(3);
    }

    @Test
    void refusesATransactionIdThatIsPending() {
        bench.port.send(Address.DIRECTED, nodeInfo.toBytes(1), 100, 0);

        assertRefused(Address.DIRECTED, nodeInfo.toBytes(1), "transaction ID");
    }

    @Test
    void refusesMalformedSends() {
        assertRefused(
                Address.DIRECTED, Smp.get(DirectedPath.of(2), NodeInfo.TYPE, 0).toBytes(), "first hop");
        assertRefused(
                Address.DIRECTED, Smp.get(DirectedPath.of(0), NodeInfo.TYPE, 0).toBytes(), "first hop");
        assertRefused(Address.DIRECTED, nodeInfo.with(Smp.HOP_COUNT, 64).toBytes(), "63 hops");
        assertRefused(Address.DIRECTED, nodeInfo.with(Smp.HOP_POINTER, 1).toBytes(), "HopPointer");
        assertRefused(Address.DIRECTED, nodeInfo.with(Smp.DR_SLID, 1).toBytes(), "permissive");
        assertRefused(Address.DIRECTED, nodeInfo.with(Smp.RETURNING, true).toBytes(), "direction");
        assertRefused(
                Address.DIRECTED, nodeInfo.with(Mad.MANAGEMENT_CLASS, 0x30).toBytes(), "no agent");
        assertRefused(Address.DIRECTED, Arrays.copyOf(nodeInfo.toBytes(), 257), "256 bytes");
        assertRefused(Address.gsi(new Lid(1), 0), Smp.get(NodeInfo.TYPE, 0).toBytes(), "queue pair 0");
    }

    @Test
    void dropsDirectedRoutesThatNoFabricCouldFollow() {
        assertThat(bench.ask(Address.DIRECTED, Smp.get(bench.path("far").then(1), NodeInfo.TYPE, 0)))
                .isEmpty();
        assertThat(bench.ask(Address.DIRECTED, Smp.get(bench.path("a").then(5), NodeInfo.TYPE, 0)))
                .isEmpty();
        assertThat(bench.refused()).containsExactly(SimRefusal.Kind.DIRECTED_ROUTE, SimRefusal.Kind.DIRECTED_ROUTE);

        assertThat(bench.ask(Address.DIRECTED, Smp.get(bench.path("a").then(4), NodeInfo.TYPE, 0)))
                .isEmpty();
        assertThat(bench.refused())
                .as("a port that is down is nobody's mistake")
                .isEmpty();
    }

    @Test
    void dropsSmpsBeyondASmallQueue() {
        for (int i = 0; i < 12; i++) {
            bench.send(Address.DIRECTED, nodeInfo);
        }

        assertThat(HandBench.drain(bench.port))
                .filteredOn(delivery -> delivery.status() == 0)
                .hasSize(8);
        assertThat(bench.refused()).hasSize(4).containsOnly(SimRefusal.Kind.SMP_OVERFLOW);
    }

    @Test
    void oneManagerHoldsAPortUntilItDies() {
        PortId at = bench.end("sm");
        bench.port.announce();
        assertThat(bench.sim.portInfo(at).has(Capability.IS_SM)).isTrue();
        assertThatThrownBy(() -> bench.sim.open(at, Role.MANAGER)).isInstanceOf(PortException.class);
        assertThatThrownBy(bench.sim.open(at, Role.OBSERVER)::announce).isInstanceOf(PortException.class);

        bench.sim.kill(at);

        assertThat(bench.sim.portInfo(at).has(Capability.IS_SM)).isFalse();
        assertThatThrownBy(() -> bench.port.receive(0)).isInstanceOf(PortException.class);
        bench.sim.open(at, Role.MANAGER).announce();
    }

    @Test
    void answersSmInfoItselfWhenNoManagerIsRegistered() {
        bench.sim.open(bench.end("far"), Role.OBSERVER);

        assertThat(bench.status(Smp.get(bench.path("far"), SmInfo.TYPE, 0))).isEqualTo(MadStatus.UNSUPPORTED_ATTRIBUTE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"far", "b"})
    void carriesSmInfoBetweenManagersByRouteAndByLid(String peerName) {
        bench.bringUp();
        MadPort peer = bench.sim.open(bench.end(peerName), Role.MANAGER);
        bench.sim.addParty(() -> {
            Delivery request = peer.receive(0);
            if (request != null) {
                peer.send(
                        request.from(),
                        Mad.wrap(request.mad()).response(MadStatus.OK, SM_INFO).toBytes(),
                        0,
                        0);
            }
        });

        assertThat(bench.get(peerName, SmInfo.TYPE, 0)).isEqualTo(SM_INFO);
        assertThat(bench.ask(Address.smp(bench.lid(peerName)), Smp.get(SmInfo.TYPE, 0))
                        .orElseThrow()
                        .attribute(SmInfo.TYPE))
                .isEqualTo(SM_INFO);
    }

    @Test
    void aDirectedResponseMustKeepItsHopPointer() {
        MadPort peer = bench.sim.open(bench.end("far"), Role.MANAGER);
        bench.send(Address.DIRECTED, Smp.get(bench.path("far"), SmInfo.TYPE, 0));
        Mad request = Mad.wrap(peer.receive(HandBench.SECOND.toNanos()).mad());
        byte[] zeroed = request.response(MadStatus.OK).with(Smp.HOP_POINTER, 0).toBytes();

        assertThat(request.get(Smp.HOP_POINTER)).isEqualTo(4);
        assertThatThrownBy(() -> peer.send(Address.DIRECTED, zeroed, 0, 0)).hasMessageContaining("HopPointer");
    }

    @Test
    void aFrozenManagerKeepsIsSmAndAnswersNothing() {
        bench.port.announce();
        bench.port.freeze(true);
        bench.send(Address.DIRECTED, nodeInfo);

        assertThat(HandBench.drain(bench.port)).isEmpty();
        assertThat(bench.info("sm", 1).has(Capability.IS_SM)).isTrue();
        bench.port.freeze(false);
        assertThat(HandBench.drain(bench.port)).hasSize(1);
    }

    @Test
    void servesSeveralThreadsOnRealTime() throws InterruptedException {
        Simulator sim = new Simulator(HandBench.line().build(), SimSettings.REAL_TIME);
        AtomicInteger answers = new AtomicInteger();
        List<Thread> threads = IntStream.range(0, 3)
                .mapToObj(i -> new Thread(() -> {
                    try (Transport transport =
                            new Transport(sim.opener().open(Role.OBSERVER), sim.ticker(), TransportSettings.DEFAULT)) {
                        transport.start("receiver-" + i);
                        transport.exchange(
                                Collections.nCopies(500, new Request(Address.DIRECTED, nodeInfo))
                                        .iterator(),
                                request -> request,
                                (request, outcome) -> answers.addAndGet(outcome.isOk() ? 1 : 0));
                    }
                }))
                .toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }

        assertThat(answers).hasValue(1500);
        assertThat(sim.refusals()).isEmpty();
    }

    @Test
    void passesSmInfoUpWithoutALookAtItsMKey() {
        MadPort peer = bench.sim.open(bench.end("far"), Role.MANAGER);
        bench.setPort("far", 1, info -> info.with(PortInfo.M_KEY, 42).with(PortInfo.M_KEY_PROTECT_BITS, 2));

        bench.send(Address.DIRECTED, Smp.set(bench.path("far"), SM_INFO, 1));

        assertThat(HandBench.drain(peer)).hasSize(1);
    }

    @Test
    void deliversARequestOnlyInTheVersionAndWithAMethodThatWereRegistered() {
        MadPort peer = bench.bringUp().sim.open(bench.end("far"), Role.MANAGER);
        Address far = Address.gsi(bench.lid("far"), 0);
        Mad get = Sa.request(Method.GET, ClassPortInfo.TYPE.zero(), 0);

        assertThat(bench.ask(far, get.with(Mad.CLASS_VERSION, 1)).map(Mad::status))
                .contains(MadStatus.UNSUPPORTED_ATTRIBUTE);
        assertThat(bench.ask(far, get.with(Mad.METHOD, Method.GET_TRACE_TABLE.code())))
                .isEmpty();
        assertThat(HandBench.drain(peer)).isEmpty();
        bench.send(far, get);
        assertThat(HandBench.drain(peer)).hasSize(1);
    }

    @Test
    void delaysAnswersUntilTheyAreOvertakenOrTooLateToBeDelivered() {
        bench.sim.controls().inject(Faults.NONE.withDisorder(1, 0));
        IntStream.rangeClosed(1, 8).forEach(id -> bench.port.send(Address.DIRECTED, nodeInfo.toBytes(id), 250, 0));

        List<Delivery> ends = HandBench.drain(bench.port);

        assertThat(ends).hasSize(8).map(Delivery::status).containsOnly(0, Delivery.TIMED_OUT);
        assertThat(ends.stream()
                        .filter(end -> end.status() == 0)
                        .map(end -> Mad.wrap(end.mad()).get(Mad.TRANSACTION_ID_LOW))
                        .toList())
                .matches(ids -> !ids.equals(ids.stream().sorted().toList()), "out of order");
    }

    private void assertRefused(Address to, byte[] mad, String reason) {
        assertThatThrownBy(() -> bench.port.send(to, mad, 100, 0))
                .isInstanceOf(PortException.class)
                .hasMessageContaining(reason);
        assertThat(bench.refused()).containsExactly(SimRefusal.Kind.KERNEL);
    }
}
