package dev.heddle.fuzz;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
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
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Stream;

/** Each 256 bytes reach a master as a MAD from a host. */
public final class RequestTarget {
    private static final Duration MOMENT = Duration.ofMillis(60);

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
        Stream<Mad> mads = Stream.of(
                Sa.request(Method.SET, member, 0x10083),
                Sa.request(Method.SET, member.with(McMemberRecord.MGID, Gid.ZERO), 0x130C7),
                Sa.request(Method.DELETE, member, 0x10003),
                Sa.request(Method.GET, path, 0xC),
                Sa.request(Method.GET_MULTI, MultiPathRecord.TYPE.zero(), 0),
                Sa.request(Method.SET, ServiceRecord.TYPE.zero(), 0x7),
                Sa.request(Method.SET, InformInfo.TYPE.zero(), 0),
                Smp.trap(Notice.linkStateChanged(new Lid(2))),
                Smp.set(SmInfo.of(far.guid(), 1, 0, 5, SmState.MASTER), 1));
        return Stream.concat(
                        mads,
                        MadTarget.SA_TYPES.stream()
                                .map(type -> Sa.request(Method.GET_TABLE, type.zero(), 0)
                                        .with(Sa.SM_KEY, 1)))
                .map(Mad::toBytes);
    }

    public static void fuzzerTestOneInput(byte[] bytes) {
        TamperedManager manager = new TamperedManager(mad -> {});
        manager.runFor(MOMENT);
        Lid host = manager.sim
                .portInfo(manager.sim.topology().endPorts().get(3).id())
                .lid();
        for (int start = 0; start < bytes.length; start += Mad.SIZE) {
            byte[] mad = Arrays.copyOfRange(bytes, start, start + Mad.SIZE);
            boolean isSmp = (mad[1] & 0x7F) == 1;
            manager.port.inject(isSmp ? Address.smp(host) : Address.gsi(host, 0), mad);
        }
        manager.runFor(MOMENT);
    }
}
