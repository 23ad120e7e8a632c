package dev.heddle.manager.sweep.schedule;

import dev.heddle.ib.port.Ticker;
import dev.heddle.util.change.RisingIds;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * The latest sweeps, waiting and running ones included. Of the routine sweeps that did nothing, only the last is kept.
 * Any thread may read the history.
 */
public final class SweepHistory {
    public static final int CAPACITY = 1000;

    private final NavigableMap<Long, Sweep> sweeps = new ConcurrentSkipListMap<>();
    private final RisingIds ids;
    private final Ticker ticker;
    private @Nullable Sweep lastRoutine;

    public SweepHistory(RisingIds ids, Ticker ticker) {
        this.ids = ids;
        this.ticker = ticker;
    }

    public Optional<Sweep> find(long id) {
        return Optional.ofNullable(sweeps.get(id));
    }

    public List<Sweep> newestFirst() {
        return List.copyOf(sweeps.descendingMap().values());
    }

    Sweep add() {
        Sweep sweep = new Sweep(ids.next(), ticker);
        sweeps.put(sweep.id(), sweep);
        if (sweeps.size() > CAPACITY) {
            sweeps.pollFirstEntry();
        }
        return sweep;
    }

    /** Lets a timer's sweep that did nothing replace the last such. Only the control loop's thread calls it. */
    public void noteRoutine(Sweep sweep) {
        if (lastRoutine != null) {
            sweeps.remove(lastRoutine.id());
        }
        lastRoutine = sweep;
    }
}
