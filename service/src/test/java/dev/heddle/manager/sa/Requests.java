package dev.heddle.manager.sa;

import dev.heddle.ib.Gid;
import dev.heddle.ib.sa.GuidInfoRecord;
import dev.heddle.ib.sa.InformInfo;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.ServiceRecord;

/** The requests that tests of aliases and limits share. */
final class Requests {
    static final Ask<GuidInfoRecord> GUIDS = Ask.of(GuidInfoRecord.TYPE, GuidInfoRecord.COMPONENTS);
    static final Ask<McMemberRecord> MEMBERS = Ask.of(McMemberRecord.TYPE, McMemberRecord.COMPONENTS);
    static final Ask<PathRecord> PATHS = Ask.of(PathRecord.TYPE, PathRecord.COMPONENTS);

    private Requests() {}

    static Gid gid(long guid) {
        return new Gid(Gid.DEFAULT_PREFIX, guid);
    }

    static Ask<GuidInfoRecord> slot(int lid, int index, long guid) {
        return GUIDS.with(GuidInfoRecord.LID, lid)
                .with(GuidInfoRecord.BLOCK, index / 8)
                .with(GuidInfoRecord.GUID.element(index % 8), guid);
    }

    static Ask<McMemberRecord> member(Gid port, Gid group, int joinState) {
        return MEMBERS.with(McMemberRecord.MGID, group)
                .with(McMemberRecord.PORT_GID, port)
                .with(McMemberRecord.JOIN_STATE, joinState);
    }

    /** With all that it takes to make the group. */
    static Ask<McMemberRecord> creator(Gid port, Gid group, int joinState) {
        return member(port, group, joinState)
                .with(McMemberRecord.P_KEY, 0xFFFF)
                .with(McMemberRecord.Q_KEY, 7)
                .with(McMemberRecord.SL, 0)
                .with(McMemberRecord.FLOW_LABEL, 0)
                .with(McMemberRecord.TRAFFIC_CLASS, 0);
    }

    static Ask<ServiceRecord> service(Gid port, long id) {
        return Ask.of(ServiceRecord.TYPE, ServiceRecord.COMPONENTS)
                .with(ServiceRecord.SERVICE_ID, id)
                .with(ServiceRecord.SERVICE_GID, port);
    }

    static Ask<PathRecord> path(Gid from, Gid to) {
        return PATHS.with(PathRecord.SGID, from).with(PathRecord.DGID, to);
    }

    static InformInfo subscription(int trap) {
        return InformInfo.TYPE
                .zero()
                .edit()
                .set(InformInfo.LID_RANGE_BEGIN, 0xFFFF)
                .set(InformInfo.IS_GENERIC, 1)
                .set(InformInfo.SUBSCRIBE, 1)
                .set(InformInfo.NOTICE_TYPE, 0xFFFF)
                .set(InformInfo.TRAP_NUMBER, trap)
                .set(InformInfo.PRODUCER_TYPE, 0xFF_FFFF)
                .build();
    }
}
