package dev.heddle.stress;

import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Supplier;

/** Knows which snapshots were current while a request was under way, so that its answer can be held against each. */
final class SnapshotChain {
    /** Links point forwards only, so a snapshot is collected once no request that began before it is left. */
    private static final class Entry {
        final Snapshot snapshot;
        volatile Entry next;

        Entry(Snapshot snapshot) {
            this.snapshot = snapshot;
        }
    }

    private final Subnet subnet;
    private volatile Entry newest;

    SnapshotChain(Subnet subnet) {
        this.subnet = subnet;
        newest = new Entry(subnet.snapshot());
        subnet.onSnapshot(this::append);
    }

    private synchronized void append(Snapshot snapshot) {
        Entry entry = new Entry(snapshot);
        newest.next = entry;
        newest = entry;
    }

    /** Fails unless one snapshot accounts for the whole answer. */
    <T> void checkAnswer(Supplier<T> request, BiPredicate<T, Snapshot> agree) {
        Entry first = newest;
        Snapshot atStart = subnet.snapshot();
        T answer = request.get();
        // A snapshot is served a moment before its listeners hear of it.
        List<Snapshot> candidates = new ArrayList<>(List.of(atStart, subnet.snapshot()));
        for (Entry entry = first; entry != null; entry = entry.next) {
            candidates.add(entry.snapshot);
        }
        if (candidates.stream().noneMatch(snapshot -> agree.test(answer, snapshot))) {
            throw new AssertionError("none of revisions "
                    + candidates.stream().map(Snapshot::revision).toList() + " accounts for " + answer);
        }
    }
}
