package dev.heddle.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.traffic.Traffic;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Opens the store's parsers to the fuzzer. Nothing here connects. */
public final class StoredTexts {
    public static final String LOCAL_RECORD = """
            {"storeId": 5, "revision": 6, "partitionsRevision": 4, "open": false, "managers": ["0x21"],
             "otherStores": [{"port": "0x31", "storeId": 7, "partitionsRevision": 8, "digest": 9, "open": false,
                              "drained": true, "awaited": true}],
             "drains": [{"node": "0x10", "port": 4, "forced": true}],
             "qosPolicy": "", "qosPartitions": [{"pkey": 16, "name": "blue"}]}""";

    public static final String SWEEP = """
            {"id": 7, "kind": "REPAIR", "causes": ["trap 128"], "state": "INCOMPLETE", "startMillis": 1700000000000,
             "phaseNanos": {"DISCOVER": 5, "PLAN": 9}, "gets": 1, "sets": 2, "nodesAdded": {"count": 1, "first": ["0x21"]},
             "nodesRemoved": {"count": 0, "first": []}, "linksAdded": {"count": 0, "first": []},
             "linksRemoved": {"count": 1, "first": ["0x10-3 0x20-4"]}, "lidsAssigned": 0, "lftEntries": 3, "mftBlocks": 0,
             "problems": [{"kind": "NO_LID", "port": "0x21-1", "detail": "all are taken"}], "failure": ""}""";

    private StoredTexts() {}

    /** The store takes any exception of a row's reader for damage. A row that is taken can be written again. */
    public static void sweep(String json) {
        SweepReport sweep;
        try {
            sweep = SweepJson.read(json);
        } catch (RuntimeException damaged) {
            assertThat(json).isNotEqualTo(SWEEP);
            return;
        }
        assertThat(SweepJson.read(SweepJson.write(sweep))).isEqualTo(sweep);
    }

    public static void databaseUrl(String url) {
        // The driver would look a service up in the user's own files.
        if (url.contains("service")) {
            return;
        }
        try {
            assertThat(PostgresUrl.source(url).getSocketTimeout()).isPositive();
        } catch (IllegalArgumentException refusal) {
            assertThat(refusal).hasMessageContaining("the database URL");
        }
    }

    /** The first line is the pattern. */
    public static void traffic(String text) {
        String[] columns = text.split("\n", 2);
        Traffic traffic;
        try {
            traffic = TrafficColumns.read(columns[0], columns.length == 2 ? columns[1] : "");
        } catch (IllegalArgumentException damaged) {
            return;
        }
        assertThat(TrafficColumns.read(TrafficColumns.pattern(traffic), TrafficColumns.text(traffic)))
                .isEqualTo(traffic);
    }

    /** A record that is taken holds nothing that fails later. */
    public static void localRecord(String text) {
        LocalRecordFile file = new LocalRecordFile(Path.of(""), "fuzzed");
        try {
            Files.writeString(file.file(), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        file.load().ifPresent(record -> assertThat(record.qosPolicy()).isNotNull());
    }
}
