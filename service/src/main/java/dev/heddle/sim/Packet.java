package dev.heddle.sim;

import dev.heddle.ib.Gid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Mad;
import org.jspecify.annotations.Nullable;

/** A MAD with the headers that carry it. Directed-route SMPs have the permissive LID at both ends. */
record Packet(
        Mad mad,
        int source,
        int destination,
        int sourceQp,
        int destinationQp,
        int sl,
        PKey key,
        @Nullable Grh grh) {
    record Grh(Gid source, Gid destination) {}

    static Packet smp(Mad mad, int source, int destination) {
        return new Packet(mad, source, destination, 0, 0, 0, PKey.DEFAULT, null);
    }

    boolean isSmp() {
        return mad.managementClass().isSmp();
    }

    /** The way back, under the replier's own key. */
    @SuppressWarnings("ArgumentSelectionDefectChecker")
    Packet reply(Mad response, PKey replyKey) {
        Grh back = grh == null ? null : new Grh(grh.destination, grh.source);
        return new Packet(response, destination, source, destinationQp, sourceQp, sl, replyKey, back);
    }

    Packet carrying(Mad other) {
        return new Packet(other, source, destination, sourceQp, destinationQp, sl, key, grh);
    }
}
