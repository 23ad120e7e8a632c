package dev.heddle.ib.umad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Hex;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.perf.Perf;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.LocalPort;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.PortException;
import dev.heddle.ib.port.PortLostException;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.umad.FakeUmad.Registration;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UmadPortTest {
    private static final int SM_DISABLED = 0x400;

    private final FakeUmad umad = new FakeUmad();

    private void port(String device, int number, long guid, String linkLayer, int state, int capabilities) {
        umad.ports.add(
                new DevicePort(device, number, new Guid(guid), linkLayer, state, state == 1 ? 2 : 5, capabilities));
    }

    private MadPort open(String choice, Role role) {
        return new UmadOpener(choice, () -> umad).open(role);
    }

    private MadPort openPlain() {
        port("mlx5_0", 1, 1, "InfiniBand", 2, 0);
        return open("", Role.MANAGER);
    }

    private static void assertFails(Runnable action, String... parts) {
        assertThatThrownBy(action::run)
                .isInstanceOf(PortException.class)
                .hasMessageContainingAll(parts)
                .hasMessageNotContaining("\n");
    }

    private static byte[] arrival(int madLength, int managementClass) {
        byte[] bytes = new byte[64 + madLength];
        bytes[65] = (byte) managementClass;
        return bytes;
    }

    @Test
    void theFirstInfiniBandPortThatIsUpIsChosen() {
        port("mlx5_0", 1, 1, "Ethernet", 4, 0);
        port("mlx5_1", 1, 2, "InfiniBand", 1, 0);
        port("mlx5_1", 2, 3, "InfiniBand", 2, 0);
        port("mlx5_2", 1, 4, "IB", 4, 0);
        assertThat(open("", Role.OBSERVER).local()).isEqualTo(new LocalPort("mlx5_1", 2, new Guid(3)));
        assertThat(open("mlx5_2", Role.OBSERVER).local()).hasToString("mlx5_2:1");
        assertThat(open("0x0000000000000004", Role.OBSERVER).local()).hasToString("mlx5_2:1");
        assertFails(() -> open("0x9", Role.MANAGER), "no port 0x0000000000000009", "mlx5_1:2");
        assertFails(() -> open("mlx5_0", Role.MANAGER), "mlx5_0:1 is Ethernet");
        assertFails(() -> open("mlx5_1:1", Role.MANAGER), "mlx5_1:1 is down", "cable");
        assertFails(() -> open("mlx5_1:3", Role.MANAGER), "no port mlx5_1:3", "mlx5_1:2");
    }

    @Test
    void aSwitchHasOnlyPortZeroWhoseStateMeansNothing() {
        port("switch0", 0, 1, "InfiniBand", 1, 0);
        assertThat(open("", Role.MANAGER).local().number()).isZero();
    }

    @Test
    void aManagerRegistersForRequestsAndAnObserverForNone() {
        openPlain();
        assertThat(umad.agents)
                .containsExactly(
                        new Registration(0, 0x01, 1, 0, 0xA6),
                        new Registration(0, 0x81, 1, 0, 0xA6),
                        new Registration(0, 0x03, 2, 1, 0x340006),
                        new Registration(0, 0x04, 1, 0, 0),
                        new Registration(0, 0x21, 2, 0, 0));
        umad.agents.clear();
        MadPort observer = open("", Role.OBSERVER);
        assertThat(umad.agents).hasSize(5).allMatch(agent -> agent.methods() == 0);
        assertFails(observer::announce, "observer");
        assertThat(umad.open).containsExactly(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "mlx5_0", "smi0:1"})
    void theHalvesOfASplitDeviceServeTheirOwnClassesInTurn(String choice) {
        port("mlx5_0", 1, 7, "InfiniBand", 4, SM_DISABLED);
        port("smi0", 1, 7, "InfiniBand", 4, 0);
        MadPort port = open(choice, Role.MANAGER);
        port.announce();
        assertThat(umad.agents).extracting(Registration::descriptor).containsExactly(1, 1, 0, 0, 0);
        assertThat(umad.open).contains(FakeUmad.ISSM + 1);
        umad.arrive(0, arrival(256, 0x03));
        umad.arrive(0, arrival(256, 0x03));
        umad.arrive(1, arrival(256, 0x01));
        assertThat(List.of(port.receive(0).mad()[1], port.receive(0).mad()[1]))
                .containsExactlyInAnyOrder((byte) 1, (byte) 3);
        port.close();
        assertThat(umad.open).isEmpty();
    }

    @Test
    void aReplyCarriesTheAddressBlockOfItsRequest() {
        MadPort port = openPlain();
        byte[] block =
                Hex.bytes(36, "00000abc 80010000 0123 05 02 01 03 40 28 fe800000000000000002c90300000021 000abcde");
        ByteBuffer request = ByteBuffer.wrap(arrival(256, 0x03))
                .order(ByteOrder.nativeOrder())
                .put(20, block)
                .putShort(56, (short) 9);
        umad.arrive(0, request.array());
        Delivery delivery = port.receive(0);
        assertThat(delivery.from())
                .isEqualTo(new Address(
                        new Lid(0x123),
                        0xABC,
                        5,
                        2,
                        9,
                        new Address.GlobalRoute(Gid.parse("fe80::2:c903:0:21"), 3, 0x40, 0x28, 0xABCDE)));

        port.send(delivery.from(), delivery.mad(), 0, 0);
        port.send(
                Address.DIRECTED, Smp.get(DirectedPath.LOCAL, NodeInfo.TYPE, 0).toBytes(), 200, 0);
        assertThat(umad.writes.get(0).bytes()).isEqualTo(request.array());
        assertThat(Arrays.copyOfRange(umad.writes.get(1).bytes(), 20, 64))
                .isEqualTo(Hex.bytes(44, "00000000 00000000 ffff"));
        assertThat(umad.writes)
                .extracting(write -> write.agent().managementClass())
                .containsExactly(0x03, 0x81);
    }

    @Test
    void buffersGrowForRmppInBothDirections() {
        MadPort port = openPlain();
        umad.arrive(0, arrival(5000, 0x03));
        umad.arrive(0, arrival(256, 0x01));
        Delivery large = port.receive(0);
        port.send(large.from(), large.mad(), 0, 3);
        assertThat(umad.writes.get(0).bytes()).hasSize(64 + 5000);
        assertThat(port.receive(0).mad()).hasSize(256);
    }

    @Test
    void aTimeoutHasItsStatusAndOnlyTheHeader() {
        MadPort port = openPlain();
        umad.arrive(
                0,
                ByteBuffer.wrap(arrival(24, 0x81))
                        .order(ByteOrder.nativeOrder())
                        .putInt(4, 110)
                        .array());
        assertThat(port.receive(0))
                .returns(Delivery.TIMED_OUT, Delivery::status)
                .returns(24, delivery -> delivery.mad().length);
    }

    @Test
    void aSignalEndsTheWaitAndADeadDeviceIsReported() {
        MadPort port = openPlain();
        umad.failures.put("poll", Errno.EINTR);
        assertThat(port.receive(1_000_001)).isNull();
        assertThat(umad.lastWaitMillis).isEqualTo(2);
        umad.failures.put("poll", Errno.EIO);
        assertFails(() -> port.receive(0), "mlx5_0:1", "reset or removed");
        umad.failures.put("send", Errno.EINVAL);
        assertFails(() -> port.send(Address.DIRECTED, Smp.get(NodeInfo.TYPE, 0).toBytes(), 1, 0), "errno 22");
    }

    @Test
    void aReadThatFailsMeansThatThePortIsLost() {
        MadPort port = openPlain();
        umad.arrive(0, arrival(256, 1));
        umad.failures.put("receive", Errno.EIO);

        assertThatThrownBy(() -> port.receive(0)).isInstanceOf(PortLostException.class);
    }

    @Test
    void whereReadsNeverFailARefusedGetOfTheOwnNodeMeansTheSame() {
        MadPort port = openPlain();
        umad.failures.put("send", Errno.EINVAL);
        Mad own = Smp.get(DirectedPath.LOCAL, NodeInfo.TYPE, 0);
        for (Mad other : List.of(own.response(MadStatus.OK), own.with(Smp.HOP_COUNT, 1), Smp.get(NodeInfo.TYPE, 0))) {
            assertFails(() -> port.send(Address.DIRECTED, other.toBytes(), 1, 0), "errno 22");
        }
        assertThat(port.receive(0)).isNull();

        assertFails(() -> port.send(Address.DIRECTED, own.toBytes(), 1, 0), "errno 22");

        assertThatThrownBy(() -> port.receive(0)).isInstanceOf(PortLostException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "mlx5_0", "mlx5_0:1"})
    void aPortIsOpenedAgainByItsGuidWhateverItIsThenCalled(String choice) {
        AtomicInteger loads = new AtomicInteger();
        UmadOpener opener = new UmadOpener(choice, () -> {
            loads.incrementAndGet();
            return umad;
        });
        port("mlx5_0", 1, 1, "InfiniBand", 4, 0);
        LocalPort before = opener.open(Role.MANAGER).local();
        umad.ports.clear();
        port("mlx5_0", 1, 2, "InfiniBand", 4, 0);
        assertFails(() -> opener.reopen(Role.MANAGER, before), before.guid().toString(), "restart");
        port("mlx5_1", 1, 1, "InfiniBand", 1, 0);
        assertFails(() -> opener.reopen(Role.MANAGER, before), "mlx5_1:1 is down");
        umad.ports.remove(1);
        port("mlx5_1", 1, 1, "InfiniBand", 2, 0);

        assertThat(opener.reopen(Role.MANAGER, before).local()).isEqualTo(new LocalPort("mlx5_1", 1, before.guid()));
        assertThat(loads).hasValue(1);
    }

    @ParameterizedTest
    @CsvSource({
        "openPort, 13, /dev/infiniband/umad*",
        "openPort, 2, modprobe ib_umad",
        "register, 22, Another subnet manager holds mlx5_0:1",
        "register, 93, kernel log"
    })
    void aFailedOpenNamesTheCureAndLeavesNothingOpen(String call, int errno, String cure) {
        umad.failures.put(call, errno);
        assertFails(this::openPlain, cure);
        assertThat(umad.open).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"11, --observe", "13, /dev/infiniband/issm*"})
    void aFailedAnnouncementNamesTheCure(int errno, String cure) {
        umad.failures.put("openIssm", errno);
        assertFails(openPlain()::announce, cure);
    }

    @Test
    void whatIsMissingIsNamed() {
        assertFails(() -> NativeUmad.load("libibumad-missing.so.3"), "libibumad-missing.so.3", "install");
        assertFails(() -> open("", Role.MANAGER), "No InfiniBand device", "modprobe");
        port("mlx5_9", 1, 9, "InfiniBand", 4, SM_DISABLED);
        assertFails(() -> open("", Role.MANAGER), "mlx5_9:1", "virtual function");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new UmadOpener("mlx5_0:one"))
                .withMessageContaining("DEVICE:PORT");
    }

    @Test
    void neitherAShortNorAFailedReadShrinksTheRoomForTheNext() {
        MadPort port = openPlain();
        umad.arrive(0, arrival(24, 0x81));
        umad.arrive(0, arrival(256, 0x81));

        assertThat(port.receive(0).mad()).hasSize(24);
        umad.failures.put("receive", Errno.EAGAIN);
        assertThat(port.receive(0)).isNull();
        umad.failures.clear();
        assertThat(port.receive(0).mad()).hasSize(256);
    }

    @Test
    void generalServicesAreAskedOnQueuePairOneWithItsKey() {
        openPlain().send(Address.gsi(new Lid(0x123), 5), Perf.classPortInfo().toBytes(), 200, 0);

        assertThat(Arrays.copyOfRange(umad.writes.get(0).bytes(), 20, 64))
                .isEqualTo(Hex.bytes(44, "00000001 80010000 0123 05"));
    }
}
