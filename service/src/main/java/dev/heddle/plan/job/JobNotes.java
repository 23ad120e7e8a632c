package dev.heddle.plan.job;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a master must leave to its successor of jobs' routes: switches hold those, but not the engine's entries that they
 * replaced. Without these a job that ends would leave its routes behind.
 *
 * @param routedUpTo the jobs that were created up to this revision have their routes
 * @param entries for each that differs from the engine's: the switch's GUID, the destination's, the engine's port and
 *     the job's
 */
public record JobNotes(long routedUpTo, byte[] entries) {
    public static final JobNotes NONE = new JobNotes(0, new byte[0]);

    private static final int BYTES_PER_ENTRY = 2 * Long.BYTES + 2;

    /** Tables that were found in the switches, told apart. */
    public record Split(UnicastTables engine, UnicastTables withJobs) {}

    @FunctionalInterface
    private interface EntrySink {
        void accept(int sw, int destination, byte enginePort, byte jobPort);
    }

    public JobNotes {
        if (entries.length % BYTES_PER_ENTRY != 0) {
            throw new IllegalArgumentException("the notes on jobs' routes are cut short");
        }
    }

    public static JobNotes of(JobRoutes routes) {
        UnicastTables engine = routes.engine().tables();
        UnicastTables tables = routes.routing().tables();
        ByteArrayOutputStream entries = new ByteArrayOutputStream();
        ByteBuffer entry = ByteBuffer.allocate(BYTES_PER_ENTRY);
        for (int sw = 0; !tables.equals(engine) && sw < engine.graph().switchCount(); sw++) {
            for (int at = tables.nextDifference(engine, sw, 0);
                    at >= 0;
                    at = tables.nextDifference(engine, sw, at + 1)) {
                entries.writeBytes(entry.clear()
                        .putLong(engine.graph().node(sw).guid().value())
                        .putLong(engine.destinations().endPort(at).guid().value())
                        .put(engine.row(sw)[at])
                        .put(tables.row(sw)[at])
                        .array());
            }
        }
        long routedUpTo = routes.routed().stream()
                .mapToLong(routed -> routed.job().createRevision())
                .max()
                .orElse(0);
        return new JobNotes(routedUpTo, entries.toByteArray());
    }

    /**
     * The last master may have written only some of the entries. A destination for which a switch holds neither port
     * has been routed by another since, and is taken as it was found.
     */
    public Split split(UnicastTables found) {
        BitSet outdated = new BitSet();
        forEachEntry(found.destinations(), (sw, destination, enginePort, jobPort) -> {
            byte held = found.row(sw)[destination];
            // A switch that has restarted holds no port at all.
            if (held != enginePort && held != jobPort && held != (byte) UnicastTables.NO_ROUTE) {
                outdated.set(destination);
            }
        });
        JobTables engine = new JobTables(found, found);
        JobTables withJobs = new JobTables(found, found);
        forEachEntry(found.destinations(), (sw, destination, enginePort, jobPort) -> {
            if (!outdated.get(destination)) {
                engine.set(sw, destination, enginePort);
                withJobs.set(sw, destination, jobPort);
            }
        });
        return new Split(engine.tables(), withJobs.tables());
    }

    private void forEachEntry(Destinations destinations, EntrySink sink) {
        Map<Guid, Integer> columns = new HashMap<>();
        for (ByteBuffer rest = ByteBuffer.wrap(entries); rest.hasRemaining(); ) {
            int sw = destinations.graph().indexOf(new Guid(rest.getLong()));
            int destination = columns.computeIfAbsent(new Guid(rest.getLong()), destinations::indexOf);
            byte enginePort = rest.get();
            byte jobPort = rest.get();
            if (sw != SwitchGraph.NONE
                    && destination != Destinations.NONE
                    && sw != destinations.switchOf(destination)) {
                sink.accept(sw, destination, enginePort, jobPort);
            }
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JobNotes notes
                && routedUpTo == notes.routedUpTo
                && Arrays.equals(entries, notes.entries);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(routedUpTo);
    }
}
