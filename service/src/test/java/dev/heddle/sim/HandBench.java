package dev.heddle.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Lid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.Role;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A simulated fabric and a bare client that programs it by hand, with none of the manager's code. */
final class HandBench {
    static final int TIMEOUT_MILLIS = 100;
    static final Duration SECOND = Duration.ofSeconds(1);

    final TestFabric names;
    final Simulator sim;
    final SimulatedPort port;
    private final Map<PortId, DirectedPath> paths = new LinkedHashMap<>();
    private final Map<PortId, Lid> lids = new LinkedHashMap<>();
    private int transaction;

    HandBench(TestFabric names, SimSettings settings) {
        this.names = names;
        this.sim = new Simulator(names.build(), settings);
        this.port = sim.open(sim.defaultPort(), Role.MANAGER);
        explore();
    }

    /** {@code sm[1] - [1]a[2] - [1]b[2] - [1]far}, with the manager on {@code sm}. */
    static TestFabric line() {
        return new TestFabric()
                .switchPorts(4)
                .switches("a", "b")
                .host("sm", "a")
                .link("a", "b")
                .host("far", "b");
    }

    static HandBench onLine() {
        return new HandBench(line(), SimSettings.simulated(1));
    }

    private void explore() {
        Deque<PortId> queue = new ArrayDeque<>(List.of(sim.defaultPort()));
        paths.put(sim.defaultPort(), DirectedPath.LOCAL);
        while (!queue.isEmpty()) {
            PortId end = queue.remove();
            lids.put(end, new Lid(lids.size() + 1));
            for (Port exit : node(end).ports()) {
                PortId next = exit.peer() == null ? null : endOf(exit.peer());
                boolean passable = end.number() == 0 || exit.number() == end.number();
                if (next != null
                        && passable
                        && paths.putIfAbsent(next, paths.get(end).then(exit.number())) == null) {
                    queue.add(next);
                }
            }
        }
    }

    private Node node(PortId port) {
        return sim.topology().node(port.node()).orElseThrow();
    }

    private PortId endOf(PortId port) {
        return node(port).isSwitch() ? new PortId(port.node(), 0) : port;
    }

    /** A switch's port 0, or an adapter's port 1. */
    PortId end(String name) {
        return endOf(names.portId(name, 1));
    }

    DirectedPath path(String name) {
        return paths.get(end(name));
    }

    Lid lid(String name) {
        return lids.get(end(name));
    }

    /** Gives out LIDs, installs shortest routes and takes every port to Active. */
    HandBench bringUp() {
        forEachPort(
                info -> info.with(PortInfo.NEIGHBOR_MTU, Mtu.BYTES_2048.code()).with(PortInfo.OPERATIONAL_VLS, 2));
        installRoutes();
        forEachPort(info -> info.with(PortInfo.PORT_STATE, PortState.ARMED.code()));
        forEachPort(info -> info.with(PortInfo.PORT_STATE, PortState.ACTIVE.code()));
        assertThat(sim.refusals()).isEmpty();
        return this;
    }

    void installRoutes() {
        paths.forEach((end, path) -> {
            if (end.number() == 0) {
                byte[] table = new byte[lids.size() + 1];
                table[0] = (byte) LftBlock.NO_ROUTE;
                firstHops(end).forEach((target, exit) -> table[lids.get(target).value()] = (byte) (int) exit);
                ok(Smp.set(path, LftBlock.of(table, 0), 0));
                SwitchInfo info = ok(Smp.get(path, SwitchInfo.TYPE, 0)).attribute(SwitchInfo.TYPE);
                ok(Smp.set(path, info.with(SwitchInfo.LINEAR_FDB_TOP, lids.size()), 0));
            }
        });
    }

    private Map<PortId, Integer> firstHops(PortId from) {
        Map<PortId, Integer> exits = new HashMap<>(Map.of(from, 0));
        for (Deque<PortId> queue = new ArrayDeque<>(List.of(from)); !queue.isEmpty(); ) {
            PortId at = queue.remove();
            for (Port exit : node(at).ports()) {
                PortId next = exit.peer() == null || at.number() != 0 ? at : endOf(exit.peer());
                if (exits.putIfAbsent(next, at.equals(from) ? exit.number() : exits.get(at)) == null) {
                    queue.add(next);
                }
            }
        }
        return exits;
    }

    void forEachPort(UnaryOperator<PortInfo> change) {
        paths.forEach((end, path) -> {
            for (Port each : node(end).ports()) {
                if (end.number() == 0 || each.number() == end.number()) {
                    ok(Smp.set(path, change.apply(addressed(end, each.number())), each.number()));
                }
            }
        });
    }

    /** A port's PortInfo, made fit for a Set. */
    private PortInfo addressed(PortId end, int number) {
        return sim.portInfo(new PortId(end.node(), number))
                .forSet()
                .with(PortInfo.LID, lids.get(end).value())
                .with(PortInfo.MASTER_SM_LID, 1);
    }

    Mad portSet(String name, int number, UnaryOperator<PortInfo> change) {
        return Smp.set(path(name), change.apply(addressed(end(name), number)), number);
    }

    MadStatus setPort(String name, int number, UnaryOperator<PortInfo> change) {
        return status(portSet(name, number, change));
    }

    MadStatus setSwitch(String name, UnaryOperator<SwitchInfo> change) {
        return set(name, change.apply(get(name, SwitchInfo.TYPE, 0).forSet()), 0);
    }

    /** Changes one forwarding entry. */
    void route(String name, String target, int exit) {
        byte[] table = get(name, LftBlock.TYPE, 0).toBytes();
        table[lid(target).value()] = (byte) exit;
        ok(Smp.set(path(name), LftBlock.of(table, 0), 0));
    }

    PortInfo info(String name, int number) {
        return sim.portInfo(names.portId(name, number));
    }

    <A extends Attribute<A>> A get(String name, AttributeType<A> type, int modifier) {
        return ok(Smp.get(path(name), type, modifier)).attribute(type);
    }

    MadStatus set(String name, Attribute<?> value, int modifier) {
        return status(Smp.set(path(name), value, modifier));
    }

    MadStatus status(Mad request) {
        return ask(Address.DIRECTED, request).orElseThrow().status();
    }

    Mad ok(Mad request) {
        Mad response = ask(Address.DIRECTED, request).orElseThrow();
        assertThat(response.status()).as("%s", sim.refusals()).isEqualTo(MadStatus.OK);
        return response;
    }

    void send(Address to, Mad request) {
        port.send(to, request.toBytes(++transaction), TIMEOUT_MILLIS, 0);
    }

    /** Empty on a timeout. Requests that arrive meanwhile are thrown away. */
    Optional<Mad> ask(Address to, Mad request) {
        send(to, request);
        while (true) {
            Delivery delivery = port.receive(SECOND.toNanos());
            Mad mad = Mad.wrap(delivery.mad());
            if (delivery.status() != 0 || mad.method().isResponse()) {
                return delivery.status() == 0 ? Optional.of(mad) : Optional.empty();
            }
        }
    }

    /** All that a port receives until it has been quiet for half a second. */
    static List<Delivery> drain(MadPort port) {
        return Stream.generate(() -> port.receive(SECOND.toNanos() / 2))
                .takeWhile(Objects::nonNull)
                .toList();
    }

    /** The kinds of refusal since the last call. */
    List<SimRefusal.Kind> refused() {
        List<SimRefusal.Kind> kinds =
                sim.refusals().stream().map(SimRefusal::kind).toList();
        sim.clearRefusals();
        return kinds;
    }

    /** A fabric of mixed hardware in which a node's firmware has some trait. */
    static HandBench mixed(TestFabric names, String name, Predicate<Firmware> trait) {
        SimSettings settings = LongStream.range(0, 100)
                .mapToObj(seed -> SimSettings.simulated(seed).withMixedHardware())
                .filter(mixed -> trait.test(new SimFabric(names.build(), mixed).node(names.guid(name)).firmware))
                .findFirst()
                .orElseThrow();
        return new HandBench(names, settings);
    }
}
