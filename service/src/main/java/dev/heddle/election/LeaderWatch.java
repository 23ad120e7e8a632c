package dev.heddle.election;

import dev.heddle.ib.Lid;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.mad.Trap;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Ticker;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Transport;
import java.util.function.Supplier;

/** A standby's polling of its master. It runs beside the sweep, so a long reading of the fabric delays no failover. */
public final class LeaderWatch {
    private static final int POLLS_BETWEEN_CLAIMS = 10;

    private final Transport transport;
    private final Election election;
    private final Ticker ticker;
    private final long mKey;
    private final Supplier<Lid> ownLid;
    private long watchedTerm = -1;
    private long nextPoll;
    private boolean awaitingAnswer;
    private int polls;
    private int misses;

    public LeaderWatch(Transport transport, Election election, Ticker ticker, long mKey, Supplier<Lid> ownLid) {
        this.transport = transport;
        this.election = election;
        this.ticker = ticker;
        this.mKey = mKey;
        this.ownLid = ownLid;
    }

    /** Sends a poll if one is due. It never waits. */
    public void step() {
        Election.Term term = election.term();
        if (term.state() != ManagerState.STANDBY || !beginPoll(term)) {
            return;
        }
        Manager leader = term.leader();
        if (leader == null) {
            election.discover(term, "it has yet to find the master");
        } else {
            transport.submit(election.question(leader.path()).withMKey(mKey), outcome -> {
                election.hear(outcome);
                hear(term, leader, outcome);
            });
        }
    }

    private synchronized boolean beginPoll(Election.Term term) {
        long now = ticker.nanos();
        if (term.number() != watchedTerm) {
            watchedTerm = term.number();
            polls = 0;
            misses = 0;
        } else if (awaitingAnswer || now - nextPoll < 0) {
            return false;
        }
        awaitingAnswer = true;
        nextPoll = now + election.candidacy().pollInterval().toNanos();
        return true;
    }

    private synchronized void hear(Election.Term term, Manager leader, Outcome outcome) {
        if (term.number() != watchedTerm) {
            return;
        }
        awaitingAnswer = false;
        int state = outcome.attribute(SmInfo.TYPE)
                .filter(info -> info.guid().equals(leader.guid()))
                .map(info -> info.get(SmInfo.SM_STATE))
                .orElse(SmState.NOT_ACTIVE.code());
        boolean isMaster = state == SmState.MASTER.code();
        misses = isMaster || state == SmState.DISCOVERING.code() ? 0 : misses + 1;
        if (misses > election.candidacy().pollRetries()) {
            election.discover(term, "manager " + leader + " no longer answers as master");
        } else if (isMaster && leader.trusted() && !election.isOutrankedBy(leader)) {
            claim(leader);
        }
    }

    /** Tells the master that a standby outranks it, so that it looks and hands over. */
    private void claim(Manager leader) {
        Lid lid = ownLid.get();
        // The own LID is known only once the first survey is published, and the polls before that do not count.
        if (lid.isUnicast() && leader.lid().isUnicast() && polls++ % POLLS_BETWEEN_CLAIMS == 0) {
            Notice notice = Notice.of(Trap.LOCAL_CHANGE, NodeType.ADAPTER.code(), lid)
                    .edit()
                    .set(Notice.LID, lid.value())
                    .set(Notice.CAPABILITY_MASK, Capability.IS_SM.mask())
                    .set(Notice.OTHER_LOCAL_CHANGES, true)
                    .set(Notice.SM_PRIORITY_CHANGED, true)
                    .build();
            transport.post(Address.smp(leader.lid()), Smp.trap(notice).with(Smp.M_KEY, mKey));
        }
    }
}
