package dev.heddle.store;

import dev.heddle.plan.job.JobNotes;
import dev.heddle.plan.routing.repair.RouteNotes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;

/** The notes on a subnet's latest routes. Bytes are stored as Base64, since the two databases share no binary type. */
record JdbcRouteNoteStore(Database database, String subnet) implements RouteNotes.Store {
    @Override
    public RouteNotes load() {
        return database
                .read(sql -> sql.queryHints(
                        "SELECT engine, checksum, flood_tree, lanes, service_levels, jobs_routed_up_to, job_entries FROM route_note WHERE subnet = ?",
                        row -> new RouteNotes(
                                row.getString(1),
                                row.getLong(2),
                                Base64.getDecoder().decode(row.getString(3)),
                                row.getInt(4),
                                Base64.getDecoder().decode(row.getString(5)),
                                new JobNotes(row.getLong(6), inflate(row.getString(7)))),
                        subnet))
                .stream()
                .findFirst()
                .orElse(RouteNotes.NONE);
    }

    @Override
    public void save(RouteNotes notes) {
        database.write(sql -> {
            sql.update("DELETE FROM route_note WHERE subnet = ?", subnet);
            sql.update(
                    "INSERT INTO route_note (subnet, engine, checksum, flood_tree, lanes, service_levels, jobs_routed_up_to, job_entries) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    subnet,
                    notes.engine(),
                    notes.checksum(),
                    Base64.getEncoder().encodeToString(notes.floodTree()),
                    notes.vls(),
                    Base64.getEncoder().encodeToString(notes.serviceLevels()),
                    notes.jobs().routedUpTo(),
                    deflate(notes.jobs().entries()));
        });
    }

    /** A fabric full of all-to-all jobs has megabytes of entries, which repeat few GUIDs. */
    private static String deflate(byte[] bytes) {
        try (InputStream deflated = new DeflaterInputStream(new ByteArrayInputStream(bytes))) {
            return Base64.getEncoder().encodeToString(deflated.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] inflate(String text) {
        byte[] deflated = Base64.getDecoder().decode(text);
        try (InputStream bytes = new InflaterInputStream(new ByteArrayInputStream(deflated))) {
            return deflated.length == 0 ? deflated : bytes.readAllBytes();
        } catch (IOException e) {
            throw new IllegalArgumentException("the notes on jobs' routes are damaged", e);
        }
    }
}
