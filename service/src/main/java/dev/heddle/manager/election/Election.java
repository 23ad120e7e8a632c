package dev.heddle.manager.election;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.SmControl;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This manager's SMInfo state machine. The sweep and the port's thread both move it, and neither waits for the other. */
public final class Election {
    /**
     * A state, with what belongs to it. Every change makes a new term, so a sweep can tell that the one it began in is over.
     *
     * @param leader the manager that a standby watches
     * @param predecessor the port GUID of the manager that handed the fabric over
     */
    public record Term(
            long number,
            ManagerState state,
            @Nullable Manager leader,
            @Nullable Guid predecessor) {}

    private final Guid self;
    private final BiConsumer<Term, String> onChange;
    private final Liveness liveness;
    private final AtomicReference<Term> term;
    private final AtomicInteger activity = new AtomicInteger();
    private volatile Candidacy candidacy;
    private volatile boolean aside;
    private volatile Supplier<StoreTag> ownTag = () -> StoreTag.UNKNOWN;
    private volatile PeerListener peers = (manager, state, tag) -> {};

    /** @param onChange hears each new term and its reason, on the thread that began it */
    public Election(Guid self, Candidacy candidacy, boolean observer, BiConsumer<Term, String> onChange) {
        this.self = self;
        this.candidacy = candidacy;
        this.onChange = onChange;
        liveness = new Liveness(this::candidacy);
        term = new AtomicReference<>(
                new Term(0, observer ? ManagerState.OBSERVING : ManagerState.DISCOVERING, null, null));
    }

    public Term term() {
        return Objects.requireNonNull(term.get());
    }

    public ManagerState state() {
        return term().state();
    }

    public Candidacy candidacy() {
        return candidacy;
    }

    /** Other managers learn of a new priority from the next SMInfo. */
    public void stand(Candidacy newCandidacy) {
        candidacy = newCandidacy;
    }

    /** While it is discovering, has this manager show as not active, so that no other defers to it. */
    public void standAside(boolean standsAside) {
        aside = standsAside;
    }

    public Liveness liveness() {
        return liveness;
    }

    /** Our SMInfo. Its activity count rises with every use, which shows others that we are alive. */
    public SmInfo info() {
        ManagerState state = state();
        SmState shown = aside && state == ManagerState.DISCOVERING ? SmState.NOT_ACTIVE : state.reported();
        return SmInfo.of(self, candidacy.smKey(), activity.incrementAndGet(), candidacy.priority(), shown);
    }

    /** From now on our SMInfo carries the supplier's tag. The port's thread calls both, so neither may block. */
    public void exchangeTags(Supplier<StoreTag> own, PeerListener listener) {
        ownTag = own;
        peers = listener;
    }

    /** Adds the marker and our tag to an SMP that carries our SMInfo. */
    public Mad mark(Mad smp) {
        return ownTag.get().mark(smp);
    }

    /** A Get of SMInfo that carries our own, by which a master learns of a manager whose trap was lost. */
    public Request question(DirectedPath path) {
        return new Request(Address.DIRECTED, mark(Smp.set(path, info(), 0).with(Mad.METHOD, Method.GET.code())));
    }

    /** Takes note of an SMP that carries another manager's SMInfo. Returns whether that manager is a Heddle. */
    public boolean hear(Mad smp) {
        SmInfo info = smp.attribute(SmInfo.TYPE);
        Optional<StoreTag> tag = StoreTag.of(smp);
        // An observer may share its port, and so its GUID, with the master.
        boolean isOwn = info.guid().equals(self) && state() != ManagerState.OBSERVING;
        if (tag.isPresent() && !isOwn && isPeer(info) && info.get(SmInfo.SM_STATE) <= SmState.MASTER.code()) {
            peers.heard(info.guid(), info.state(), tag.get());
        }
        return tag.isPresent();
    }

    /** As {@link #hear(Mad)}, for the outcome of a Get or Set of SMInfo. */
    public boolean hear(Outcome outcome) {
        return outcome instanceof Outcome.Answered answered && outcome.isOk() && hear(answered.response());
    }

    /** Our SMInfo and that of others, in which the SM_Key is known only where it is ours. */
    public List<SmInfo> infos(List<Manager> others) {
        return Stream.concat(
                        Stream.of(info()),
                        others.stream()
                                .map(other -> SmInfo.of(
                                        other.guid(),
                                        other.trusted() ? candidacy.smKey() : 0,
                                        other.activity(),
                                        other.priority(),
                                        other.state())))
                .toList();
    }

    public boolean trusts(SmInfo other) {
        return other.get(SmInfo.SM_KEY) == candidacy.smKey();
    }

    private boolean isPeer(SmInfo other) {
        return trusts(other) && candidacy.allows(other.guid());
    }

    public boolean isOutrankedBy(Manager other) {
        return other.outranks(candidacy.priority(), self);
    }

    /** Empty in the states in which there is nothing to decide. A manager that may not be master does not count. */
    public Optional<Decision> decide(Term during, List<Manager> answering, List<SilentManager> unanswering) {
        List<Manager> others = answering.stream()
                .filter(other -> candidacy.allows(other.guid()))
                .toList();
        List<SilentManager> silent = unanswering.stream()
                .filter(other -> candidacy.allows(other.guid()))
                .toList();
        return switch (during.state()) {
            case DISCOVERING -> Optional.of(Decision.whileDiscovering(candidacy.priority(), self, others, silent));
            case MASTER -> Optional.of(Decision.asMaster(candidacy.priority(), self, others, silent));
            case STANDBY, NOT_ACTIVE, OBSERVING -> Optional.empty();
        };
    }

    /** Each of these moves returns the new term, or nothing if the given one was over already. */
    public Optional<Term> lead(Term during) {
        return move(during, ManagerState.MASTER, null, null, "no other manager has a better claim");
    }

    /** Stays master, in a term that owes nothing to what was known in the last. */
    public Optional<Term> leadAnew(Term during, String reason) {
        return move(during, ManagerState.MASTER, null, null, reason);
    }

    public Optional<Term> follow(Term during, Manager leader, String reason) {
        return move(during, ManagerState.STANDBY, leader, null, reason);
    }

    public Optional<Term> discover(Term during, String reason) {
        return move(during, ManagerState.DISCOVERING, null, null, reason);
    }

    /** Ends the term, whichever it is. An observer stays one, and so does a manager that was disabled. */
    public void startOver(String reason) {
        Term now = term();
        boolean aloof = now.state() == ManagerState.OBSERVING || now.state() == ManagerState.NOT_ACTIVE;
        if (move(now, aloof ? now.state() : ManagerState.DISCOVERING, null, null, reason)
                .isEmpty()) {
            startOver(reason);
        }
    }

    /** Obeys a Set of SMInfo. Returns false if its sender or the present state rules it out. */
    public boolean obey(SmControl control, SmInfo sender) {
        SmState expected = control == SmControl.ACKNOWLEDGE ? SmState.STANDBY : SmState.MASTER;
        if (!isPeer(sender) || sender.state() != expected) {
            return false;
        }
        Term now = term();
        ManagerState next = successor(now.state(), control);
        if (next == null) {
            return false;
        }
        if (control == SmControl.ACKNOWLEDGE) {
            return true;
        }
        Guid predecessor = control == SmControl.HANDOVER ? sender.guid() : null;
        if (predecessor != null) {
            // The sender's port names it as master until we have written to it.
            liveness.giveUp(predecessor);
        }
        String reason = sender.guid() + " sent " + control.name().toLowerCase(Locale.ROOT);
        return move(now, next, null, predecessor, reason).isPresent() || obey(control, sender);
    }

    private static @Nullable ManagerState successor(ManagerState state, SmControl control) {
        return switch (state) {
            case STANDBY ->
                switch (control) {
                    case HANDOVER -> ManagerState.MASTER;
                    case ACKNOWLEDGE -> ManagerState.STANDBY;
                    case DISABLE -> ManagerState.NOT_ACTIVE;
                    case DISCOVER -> ManagerState.DISCOVERING;
                    case STANDBY -> null;
                };
            case NOT_ACTIVE -> control == SmControl.STANDBY ? ManagerState.STANDBY : null;
            case MASTER, DISCOVERING -> control == SmControl.HANDOVER ? ManagerState.MASTER : null;
            case OBSERVING -> null;
        };
    }

    private Optional<Term> move(
            Term during, ManagerState state, @Nullable Manager leader, @Nullable Guid predecessor, String reason) {
        Term next = new Term(during.number() + 1, state, leader, predecessor);
        if (!term.compareAndSet(during, next)) {
            return Optional.empty();
        }
        onChange.accept(next, reason);
        return Optional.of(next);
    }
}
