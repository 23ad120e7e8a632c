package dev.heddle.sim;

import dev.heddle.ib.Lid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.Rate;
import dev.heddle.ib.sa.McMemberRecord;

/** What a host must have right in order to exchange packets in a multicast group. */
public record GroupValues(Lid mlid, Mtu mtu, Rate rate, int qKey) {
    static GroupValues of(McMemberRecord record) {
        return new GroupValues(
                new Lid(record.get(McMemberRecord.MLID)),
                Mtu.ofCode(record.get(McMemberRecord.MTU)).orElseThrow(),
                Rate.ofCode(record.get(McMemberRecord.RATE)).orElseThrow(),
                record.get(McMemberRecord.Q_KEY));
    }

    /** An IPoIB interface has one MTU, rate and Q_Key, which it takes from its broadcast group. */
    boolean fitsInterfaceOf(GroupValues broadcast) {
        return mtu == broadcast.mtu && rate == broadcast.rate && qKey == broadcast.qKey;
    }
}
