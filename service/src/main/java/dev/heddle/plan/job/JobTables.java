package dev.heddle.plan.job;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.usage.Usage;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tables that are being worked on. A row is copied at its first change, as most stay those of other tables. */
final class JobTables {
    private record Undo(int sw, int destination, byte port) {}

    private final UnicastTables engine;
    private final SwitchGraph graph;
    private final byte[][] rows;
    private final UnicastTables view;
    private final BitSet copied = new BitSet();
    private final Deque<Undo> undo = new ArrayDeque<>();
    private @Nullable ChannelLoads uniform;
    private double perWorstLoad;

    /** @param start has the rows and columns of the engine's tables */
    JobTables(UnicastTables engine, UnicastTables start) {
        this.engine = engine;
        graph = engine.graph();
        rows = new byte[graph.switchCount()][];
        Arrays.setAll(rows, start::row);
        view = new UnicastTables(engine.destinations(), rows);
    }

    /** A view, which changes with these tables. */
    UnicastTables tables() {
        return view;
    }

    UnicastTables engine() {
        return engine;
    }

    int channel(int sw, int destination) {
        return view.channel(sw, destination);
    }

    boolean isEngines(int sw, int destination) {
        return rows[sw][destination] == engine.row(sw)[destination];
    }

    void route(int destination, int channel) {
        set(graph.source(channel), destination, (byte) graph.port(channel));
    }

    /** Gives an entry back to the engine. */
    void release(int sw, int destination) {
        set(sw, destination, engine.row(sw)[destination]);
    }

    void set(int sw, int destination, byte port) {
        if (rows[sw][destination] == port) {
            return;
        }
        if (!copied.get(sw)) {
            copied.set(sw);
            rows[sw] = rows[sw].clone();
        }
        undo.push(new Undo(sw, destination, rows[sw][destination]));
        write(sw, destination, port);
    }

    private void write(int sw, int destination, byte port) {
        ChannelLoads counted = uniform;
        int paths = counted == null ? 0 : counted.through(sw, destination);
        if (counted != null) {
            counted.addAlong(destination, channel(sw, destination), -paths);
        }
        rows[sw][destination] = port;
        if (counted != null) {
            counted.addAlong(destination, channel(sw, destination), paths);
        }
    }

    /** From now on, follows the load of traffic between all adapters. Every route must arrive after every change. */
    void followUniformLoad(Supplier<Usage> engineUsage) {
        if (uniform == null) {
            perWorstLoad = 1.0 / Math.max(1, engineUsage.get().loads().worst());
            uniform = engineUsage.get().loadsOf(view);
        }
    }

    void forgetUniformLoad() {
        uniform = null;
    }

    /** That load on a channel, over the worst that the engine's routes give any; 0 while it is not followed. */
    double uniformLoad(int channel) {
        return uniform == null ? 0 : uniform.load(channel) * perWorstLoad;
    }

    /** A state that {@link #rollBack} can return to, until the next {@link #commit}. */
    int savepoint() {
        return undo.size();
    }

    void rollBack(int savepoint) {
        while (undo.size() > savepoint) {
            Undo last = undo.pop();
            write(last.sw, last.destination, last.port);
        }
    }

    void commit() {
        undo.clear();
    }

    boolean equalsIn(UnicastTables other) {
        for (int sw = 0; sw < rows.length; sw++) {
            if (!Arrays.equals(rows[sw], other.row(sw))) {
                return false;
            }
        }
        return true;
    }
}
