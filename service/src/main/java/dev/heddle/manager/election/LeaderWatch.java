package dev.heddle.manager.election;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.ib.Lid;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.mad.Trap;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Ticker;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import dev.heddle.ib.transport.Transport;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.mkey.HeldKeys;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A standby's polling of its master. It runs beside the sweep, so a long reading of the fabric delays no failover. */
public final class LeaderWatch {
    private static final int POLLS_BETWEEN_CLAIMS = 10;

    private final Transport transport;
    private final Election election;
    private final EventLog events;
    private final Ticker ticker;
    private final HeldKeys keys;
    private final Supplier<Lid> ownLid;

    @GuardedBy("this")
    private long watchedTerm = -1;

    @GuardedBy("this")
    private long nextPoll;

    @GuardedBy("this")
    private boolean awaitingAnswer;

    @GuardedBy("this")
    private int polls;

    @GuardedBy("this")
    private int misses;

    @GuardedBy("this")
    private boolean leaderIsHeddle;

    /** Which of the keys that the master's port may hold is sent. A master changes its own key unannounced. */
    @GuardedBy("this")
    private int keyChoice;

    public LeaderWatch(
            Transport transport,
            Election election,
            EventLog events,
            Ticker ticker,
            HeldKeys keys,
            Supplier<Lid> ownLid) {
        this.transport = transport;
        this.election = election;
        this.events = events;
        this.ticker = ticker;
        this.keys = keys;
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
        } else if (!election.candidacy().allows(leader.guid())) {
            election.discover(term, "manager " + leader + " is not in allowed-managers");
        } else {
            transport.submit(
                    election.question(leader.path()).withMKey(keyOf(leader)),
                    outcome -> hear(term, leader, outcome, election.hear(outcome)));
        }
    }

    private synchronized long keyOf(Manager leader) {
        List<Long> candidates = keys.candidates(leader.guid());
        return candidates.get(Math.floorMod(keyChoice, candidates.size()));
    }

    private synchronized boolean beginPoll(Election.Term term) {
        long now = ticker.nanos();
        if (term.number() != watchedTerm) {
            watchedTerm = term.number();
            polls = 0;
            misses = 0;
            keyChoice = 0;
            leaderIsHeddle = term.leader() != null && term.leader().heddle();
        } else if (awaitingAnswer || now - nextPoll < 0) {
            return false;
        }
        awaitingAnswer = true;
        nextPoll = now + election.candidacy().pollInterval().toNanos();
        return true;
    }

    private synchronized void hear(Election.Term term, Manager leader, Outcome outcome, boolean heddle) {
        if (term.number() != watchedTerm) {
            return;
        }
        awaitingAnswer = false;
        Optional<SmInfo> answer =
                outcome.attribute(SmInfo.TYPE).filter(info -> info.get(SmInfo.SM_STATE) <= SmState.MASTER.code());
        if (answer.filter(election::trusts).isEmpty()) {
            keyChoice++;
        }
        if (answer.isEmpty() && !Liveness.isRefusal(outcome)) {
            hearSilence(term, leader);
            return;
        }
        SmState state = SmState.NOT_ACTIVE;
        if (answer.isPresent() && answer.get().guid().equals(leader.guid())) {
            state = answer.get().state();
            leaderIsHeddle = heddle;
            election.liveness().noteAnswer(leader.guid(), state == SmState.MASTER, heddle);
        }
        misses = state == SmState.MASTER || state == SmState.DISCOVERING ? 0 : misses + 1;
        if (misses > election.candidacy().pollRetries()) {
            leave(term, leader);
        } else if (state == SmState.MASTER && leader.trusted() && !election.isOutrankedBy(leader)) {
            claim(leader);
        }
    }

    @GuardedBy("this")
    private void hearSilence(Election.Term term, Manager leader) {
        Optional<SilentManager> awaited =
                election.liveness().noteSilence(leader.guid(), leader.port(), true, ticker.nanos());
        if (++misses <= election.candidacy().pollRetries()) {
            return;
        }
        if (leaderIsHeddle || awaited.isEmpty()) {
            election.liveness().giveUp(leader.guid());
            leave(term, leader);
        } else {
            awaitingAnswer = true;
            Request get =
                    Request.get(leader.path(), PortInfo.TYPE, leader.port().number());
            transport.submit(
                    get.withMKey(keys.keyFor(leader.guid())),
                    outcome -> hearPortInfo(term, leader, awaited.get(), outcome));
        }
    }

    /** A dead process loses IsSM and a dead host its link. If only our route has failed, discovery goes on with the wait. */
    private synchronized void hearPortInfo(Election.Term term, Manager leader, SilentManager awaited, Outcome outcome) {
        if (term.number() != watchedTerm) {
            return;
        }
        awaitingAnswer = false;
        if (outcome.attribute(PortInfo.TYPE)
                .filter(info -> info.has(Capability.IS_SM))
                .isEmpty()) {
            leave(term, leader);
        } else if (election.liveness().beginsWait(leader.guid())) {
            events.add(EventType.FOREIGN_MANAGER, awaited.explanation(), awaited.port());
        }
    }

    private void leave(Election.Term term, Manager leader) {
        election.discover(term, "manager " + leader + " no longer answers as master");
    }

    /** Tells the master that a standby outranks it, so that it looks and hands over. */
    @GuardedBy("this")
    private void claim(Manager leader) {
        Lid lid = ownLid.get();
        // This manager's LID is known only once the first survey is published, and the polls before that do not count.
        if (lid.isUnicast() && leader.lid().isUnicast() && polls++ % POLLS_BETWEEN_CLAIMS == 0) {
            Notice notice = Notice.of(Trap.LOCAL_CHANGE, NodeType.ADAPTER.code(), lid)
                    .edit()
                    .set(Notice.LID, lid.value())
                    .set(Notice.CAPABILITY_MASK, Capability.IS_SM.mask())
                    .set(Notice.OTHER_LOCAL_CHANGES, true)
                    .set(Notice.SM_PRIORITY_CHANGED, true)
                    .build();
            transport.post(Address.smp(leader.lid()), Smp.trap(notice).with(Smp.M_KEY, keyOf(leader)));
        }
    }
}
