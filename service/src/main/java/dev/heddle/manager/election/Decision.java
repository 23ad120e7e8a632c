package dev.heddle.manager.election;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.SmState;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What a manager does after a look at the others. */
public sealed interface Decision {
    /** Be master, and configure the fabric. */
    record Lead() implements Decision {}

    /** Be standby, and watch that manager. */
    record Follow(Manager leader) implements Decision {}

    /** Give the fabric to a manager of higher rank, and then watch it. */
    record HandOver(Manager successor) implements Decision {}

    /** Stay master, but write nothing until a second master of lower rank has handed over. */
    record Wait(Manager rival) implements Decision {}

    /** Write nothing until a manager that may be master answers, dies, or has been silent for too long. */
    record AwaitAnswer(SilentManager manager) implements Decision {}

    /**
     * A newcomer disturbs no master, whatever its rank or key, and where there is none, defers to a manager of higher
     * rank.
     */
    static Decision whileDiscovering(int priority, Guid self, List<Manager> others, List<SilentManager> silent) {
        Predicate<Manager> better =
                other -> other.trusted() && other.state() != SmState.NOT_ACTIVE && other.outranks(priority, self);
        return highest(others, Manager::isMaster)
                .<Decision>map(Follow::new)
                .or(() -> silent.stream().findFirst().map(AwaitAnswer::new))
                .or(() -> highest(others, better).map(Follow::new))
                .orElseGet(Lead::new);
    }

    /** A manager without our SM_Key cannot make a master give way, or the key would protect nothing. */
    static Decision asMaster(int priority, Guid self, List<Manager> others, List<SilentManager> silent) {
        Predicate<Manager> better = other -> other.trusted() && other.outranks(priority, self);
        return highest(others, better.and(Manager::isMaster))
                .<Decision>map(HandOver::new)
                .or(() -> highest(others, other -> other.trusted() && other.isMaster())
                        .map(Wait::new))
                .or(() -> silent.stream().findFirst().map(AwaitAnswer::new))
                .or(() -> highest(others, better.and(other -> other.state() != SmState.NOT_ACTIVE))
                        .map(HandOver::new))
                .orElseGet(Lead::new);
    }

    private static Optional<Manager> highest(List<Manager> managers, Predicate<Manager> condition) {
        return managers.stream()
                .filter(condition)
                .max(Comparator.comparingInt(Manager::priority)
                        .thenComparing(Manager::guid, Comparator.reverseOrder()));
    }
}
