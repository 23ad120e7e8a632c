package dev.heddle.manager.sweep;

import dev.heddle.manager.election.Election;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What sweeps and the work between them share. The sweep's thread owns it. */
final class CurrentTerm {
    private final Election election;
    private volatile @Nullable MasterSweep master;
    private boolean snapshotIsTrue;

    CurrentTerm(Election election) {
        this.election = election;
    }

    void begin(MasterSweep begun) {
        master = begun;
    }

    void end() {
        master = null;
    }

    /** Whether a term has begun that no sweep has ended, although the election may have. */
    boolean hasBegun() {
        return master != null;
    }

    /** Absent unless this manager is master. Any thread may ask. */
    Optional<MasterSweep> master() {
        return Optional.ofNullable(master)
                .filter(found -> found.term() == election.term().number());
    }

    @Nullable
    MasterSweep masterIn(SweepRun run) {
        MasterSweep found = master;
        return found != null && found.term() == run.term().number() ? found : null;
    }

    /** False after work that was cut short, of whose writes the snapshot knows nothing. */
    boolean snapshotIsTrue() {
        return snapshotIsTrue;
    }

    void trustSnapshot() {
        snapshotIsTrue = true;
    }

    void distrustSnapshot() {
        snapshotIsTrue = false;
    }
}
