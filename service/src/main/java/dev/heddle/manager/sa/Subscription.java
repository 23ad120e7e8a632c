package dev.heddle.manager.sa;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.Trap;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.sa.InformInfo;

/**
 * A port's subscription to notices, from an InformInfo.
 *
 * @param address where its request came from, which is where Reports go
 */
record Subscription(Guid subscriber, InformInfo info, Address address, boolean trusted) {
    private static final int SECURITY_NOTICE = Trap.BAD_M_KEY.noticeType();

    /** Whether both ask for the same notices, however they want them delivered. */
    boolean asksTheSameAs(InformInfo other) {
        return filter(info).equals(filter(other));
    }

    /**
     * @param subjectGid the port or group that the notice is about
     * @param subjectLid its LID
     */
    boolean covers(Notice notice, Gid subjectGid, Lid subjectLid) {
        return info.isSet(InformInfo.IS_GENERIC) == notice.isSet(Notice.IS_GENERIC)
                && (trusted || notice.get(Notice.NOTICE_TYPE) != SECURITY_NOTICE)
                && allows(InformInfo.NOTICE_TYPE, notice.get(Notice.NOTICE_TYPE))
                && allows(InformInfo.TRAP_NUMBER, notice.get(Notice.TRAP_NUMBER))
                && allows(InformInfo.PRODUCER_TYPE, notice.get(Notice.PRODUCER_TYPE))
                && coversSubject(subjectGid, subjectLid.value());
    }

    private boolean coversSubject(Gid gid, int lid) {
        Gid wanted = info.get(InformInfo.GID);
        if (!wanted.isZero()) {
            return wanted.equals(gid)
                    || (wanted.high() == Gid.DEFAULT_PREFIX && !gid.isMulticast() && wanted.low() == gid.low());
        }
        int first = info.get(InformInfo.LID_RANGE_BEGIN);
        return first == Lid.PERMISSIVE.value()
                || (lid >= first && lid <= Math.max(first, info.get(InformInfo.LID_RANGE_END)));
    }

    private boolean allows(Field<InformInfo> field, int value) {
        return info.get(field) == field.max() || info.get(field) == value;
    }

    private static InformInfo filter(InformInfo info) {
        return info.edit()
                .set(InformInfo.SUBSCRIBE, 0)
                .set(InformInfo.QUEUE_PAIR, 0)
                .set(InformInfo.RESP_TIME_VALUE, 0)
                .build();
    }
}
