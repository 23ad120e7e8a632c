package dev.heddle.fuzz;

import com.google.common.primitives.Bytes;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.GidField;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.sa.InformInfo;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.MultiPathRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.sa.ServiceRecord;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.model.Values;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Each 256 bytes reach a master as a MAD from a host. The last may be shorter or longer, as after RMPP. */
public final class RequestTarget {
    private static final Duration MOMENT = Duration.ofMillis(60);

    /** A bring-up costs far more than a request, and requests go deeper on the groups and services of earlier ones. */
    private static final int INPUTS_PER_MANAGER = 100;

    private static TamperedManager manager;
    private static int inputs;

    private RequestTarget() {}

    static Stream<byte[]> seeds() {
        Gid far = Gid.parse("fe80::2:c903:0:21");
        McMemberRecord member = McMemberRecord.TYPE
                .zero()
                .with(McMemberRecord.MGID, Gid.ipoibBroadcast(PKey.DEFAULT))
                .with(McMemberRecord.PORT_GID, far)
                .with(McMemberRecord.P_KEY, PKey.DEFAULT.value())
                .with(McMemberRecord.JOIN_STATE, 1);
        PathRecord path =
                PathRecord.TYPE.zero().with(PathRecord.SGID, far).with(PathRecord.DGID, Gid.parse("fe80::2:c903:0:11"));
        ServiceRecord service = ServiceRecord.TYPE
                .zero()
                .with(ServiceRecord.SERVICE_GID, far)
                .with(ServiceRecord.P_KEY, PKey.DEFAULT.value())
                .with(ServiceRecord.LEASE, 1);
        MultiPathRecord sets =
                MultiPathRecord.TYPE.zero().with(MultiPathRecord.SGID_COUNT, 1).with(MultiPathRecord.DGID_COUNT, 1);
        InformInfo everyTrap = InformInfo.TYPE
                .zero()
                .with(InformInfo.LID_RANGE_BEGIN, 0xFFFF)
                .with(InformInfo.IS_GENERIC, 1)
                .with(InformInfo.SUBSCRIBE, 1)
                .with(InformInfo.NOTICE_TYPE, 0xFFFF)
                .with(InformInfo.TRAP_NUMBER, 0xFFFF)
                .with(InformInfo.PRODUCER_TYPE, 0xFF_FFFF)
                .with(InformInfo.QUEUE_PAIR, 1);
        int firstGid = Sa.DATA_OFFSET + MultiPathRecord.TYPE.size();
        Stream<Mad> mads = Stream.of(
                Sa.request(Method.SET, member, 0x10083),
                Sa.request(Method.SET, member.with(McMemberRecord.MGID, Gid.ZERO), 0x130C7),
                Sa.request(Method.DELETE, member, 0x10003),
                Sa.request(Method.GET, path, 0xC),
                Sa.request(Method.GET, path.with(PathRecord.DGID, Gid.ipoibBroadcast(PKey.DEFAULT)), 0xC),
                Sa.request(
                                Method.GET_MULTI,
                                sets,
                                MultiPathRecord.COMPONENTS.mask(MultiPathRecord.SGID_COUNT)
                                        | MultiPathRecord.COMPONENTS.mask(MultiPathRecord.DGID_COUNT))
                        .with(new GidField<>(firstGid), far)
                        .with(new GidField<>(firstGid + 16), path.get(PathRecord.DGID)),
                Sa.request(Method.SET, service, 0x17),
                Sa.request(Method.DELETE, service, 0x7),
                Sa.request(Method.SET, everyTrap, 0),
                Smp.trap(Notice.linkStateChanged(new Lid(2))),
                Values.lidRoutedSet(SmInfo.of(far.guid(), 1, 0, 5, SmState.MASTER), 1));
        List<byte[]> single = Stream.concat(
                        mads,
                        MadTarget.SA_TYPES.stream()
                                .map(type -> Sa.request(Method.GET_TABLE, type.zero(), 0)
                                        .with(Sa.SM_KEY, 1)))
                .map(Mad::toBytes)
                .toList();
        // Jazzer is slow to make inputs longer than its longest seed.
        return Stream.concat(single.stream(), Stream.of(Bytes.concat(single.get(0), single.get(1), single.get(2))));
    }

    public static void fuzzerTestOneInput(byte[] bytes) {
        if (inputs++ % INPUTS_PER_MANAGER == 0 || manager.subnet.state() != ManagerState.MASTER) {
            manager = new TamperedManager(mad -> {});
            manager.runFor(MOMENT);
        }
        Lid host = manager.sim
                .portInfo(manager.sim.topology().endPorts().get(3).id())
                .lid();
        int count = Math.max(1, bytes.length / Mad.SIZE);
        for (int i = 0; i < count; i++) {
            byte[] mad = Arrays.copyOfRange(bytes, i * Mad.SIZE, i + 1 < count ? (i + 1) * Mad.SIZE : bytes.length);
            boolean isSmp = mad.length > 1 && (mad[1] & 0x7F) == 1;
            manager.port.inject(isSmp ? Address.smp(host) : Address.gsi(host, 0), mad);
        }
        manager.runFor(MOMENT);
    }
}
