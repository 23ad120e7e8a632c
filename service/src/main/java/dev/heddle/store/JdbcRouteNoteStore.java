package dev.heddle.store;

import dev.heddle.plan.routing.repair.RouteNotes;
import java.util.Base64;

/** The notes on a subnet's latest routes. Bytes are stored as Base64, since the two databases share no binary type. */
record JdbcRouteNoteStore(Database database, String subnet) implements RouteNotes.Store {
    @Override
    public RouteNotes load() {
        return database
                .read(sql -> sql.queryHints(
                        "SELECT engine, checksum, flood_tree, lanes, service_levels FROM route_note WHERE subnet = ?",
                        row -> new RouteNotes(
                                row.getString(1),
                                row.getLong(2),
                                Base64.getDecoder().decode(row.getString(3)),
                                row.getInt(4),
                                Base64.getDecoder().decode(row.getString(5))),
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
                    "INSERT INTO route_note (subnet, engine, checksum, flood_tree, lanes, service_levels) VALUES (?, ?, ?, ?, ?, ?)",
                    subnet,
                    notes.engine(),
                    notes.checksum(),
                    Base64.getEncoder().encodeToString(notes.floodTree()),
                    notes.vls(),
                    Base64.getEncoder().encodeToString(notes.serviceLevels()));
        });
    }
}
