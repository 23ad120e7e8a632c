package dev.heddle.election;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.SmControl;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.SmState;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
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
    private final Candidacy candidacy;
    private final BiConsumer<Term, String> onChange;
    private final AtomicReference<Term> term;
    private final AtomicInteger activity = new AtomicInteger();

    /** @param onChange hears each new term and its reason, on the thread that began it */
    public Election(Guid self, Candidacy candidacy, boolean observer, BiConsumer<Term, String> onChange) {
        this.self = self;
        this.candidacy = candidacy;
        this.onChange = onChange;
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

    /** Our SMInfo. Its activity count rises with every use, which shows others that we are alive. */
    public SmInfo info() {
        return SmInfo.of(self, candidacy.smKey(), activity.incrementAndGet(), candidacy.priority(), state().reported());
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

    public boolean isOutrankedBy(Manager other) {
        return other.outranks(candidacy.priority(), self);
    }

    /** Empty in the states in which there is nothing to decide. */
    public Optional<Decision> decide(Term during, List<Manager> others) {
        return switch (during.state()) {
            case DISCOVERING -> Optional.of(Decision.whileDiscovering(candidacy.priority(), self, others));
            case MASTER -> Optional.of(Decision.asMaster(candidacy.priority(), self, others));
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

    /** Obeys a Set of SMInfo. Returns false if its sender or the present state rules it out. */
    public boolean obey(SmControl control, SmInfo sender) {
        SmState expected = control == SmControl.ACKNOWLEDGE ? SmState.STANDBY : SmState.MASTER;
        if (!trusts(sender) || sender.state() != expected) {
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
