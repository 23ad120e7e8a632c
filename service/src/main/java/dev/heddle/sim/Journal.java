package dev.heddle.sim;

import dev.heddle.ib.mad.Mad;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Counts what happens, and keeps the first refusals: later ones tend to be their consequences. */
final class Journal {
    static final int MAX_REFUSALS = 256;

    private final List<SimRefusal> refusals = new ArrayList<>();
    private final List<Consumer<AppliedSet>> hooks = new CopyOnWriteArrayList<>();
    private long refused;
    long gets;
    long sets;
    long counterReads;
    long counterClears;
    long undeliverable;
    long traps;
    long repressedTraps;

    void refuse(SimRefusal.Kind kind, SimPort where, String reason) {
        refused++;
        if (refusals.size() < MAX_REFUSALS) {
            refusals.add(new SimRefusal(kind, where.id(), reason));
        }
    }

    List<SimRefusal> refusals() {
        return List.copyOf(refusals);
    }

    void clearRefusals() {
        refusals.clear();
    }

    Runnable addHook(Consumer<AppliedSet> hook) {
        hooks.add(hook);
        return () -> hooks.remove(hook);
    }

    void applied(SimNode node, Mad set) {
        for (Consumer<AppliedSet> hook : hooks) {
            hook.accept(new AppliedSet(node.spec.guid(), set.attributeId(), set.modifier()));
        }
    }

    Tally tally() {
        return new Tally(gets, sets, counterReads, counterClears, undeliverable, traps, repressedTraps, refused);
    }
}
