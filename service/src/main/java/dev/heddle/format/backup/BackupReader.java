package dev.heddle.format.backup;

import com.google.common.io.BaseEncoding;
import dev.heddle.format.FormatException;
import dev.heddle.format.Place;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads what {@link BackupWriter} wrote, in one pass. gzip's checksum comes last, so nothing that was read can be trusted
 * until {@link #nextTable} has found the end. Every fault is a {@link FormatException}.
 */
public final class BackupReader implements AutoCloseable {
    private static final JsonMapper JSON = new JsonMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build());

    private static final String GZIP_START = "\u001f\u008b";
    private static final String SQLITE_START = "SQLite format 3";
    private static final String UNPACKED_START = "{\"format\":\"" + BackupHeader.FORMAT;
    private static final String FOREIGN = "this is not a backup of Heddle's; 'heddle backup' makes one";

    /** A table's name and columns, which its rows follow. */
    public record Section(String table, List<String> columns) {}

    private final String source;
    private final BufferedReader lines;
    private final BackupHeader header;
    private int line;
    private long rows;
    private int width;
    private @Nullable JsonNode ahead;

    private BackupReader(String source, InputStream unpacked) {
        this.source = source;
        lines = new BufferedReader(new InputStreamReader(unpacked, StandardCharsets.UTF_8));
        header = readHeader();
    }

    public static BackupReader open(Path file) {
        try {
            InputStream bytes = Files.newInputStream(file);
            try {
                return open(file.toString(), bytes);
            } catch (FormatException refused) {
                bytes.close();
                throw refused;
            }
        } catch (NoSuchFileException missing) {
            throw new Place(file.toString(), 0).error("no such file");
        } catch (IOException unreadable) {
            throw new Place(file.toString(), 0).error("it may not be read");
        }
    }

    public static BackupReader open(String source, InputStream file) {
        Place whole = new Place(source, 0);
        try {
            byte[] first = file.readNBytes(UNPACKED_START.length());
            String start = new String(first, StandardCharsets.ISO_8859_1);
            if (start.startsWith(SQLITE_START)) {
                throw whole.error("this is a SQLite database and not a backup; 'heddle backup' makes one");
            } else if (start.equals(UNPACKED_START)) {
                throw whole.error("this backup has been unpacked: pack it with gzip again");
            } else if (!start.startsWith(GZIP_START)) {
                throw whole.error(start.isEmpty() ? "the file is empty" : FOREIGN);
            }
            return new BackupReader(
                    source,
                    new GZIPInputStream(
                            new SequenceInputStream(new ByteArrayInputStream(first), new Unmeasured(file))));
        } catch (IOException fault) {
            throw unreadable(source, fault);
        }
    }

    public BackupHeader header() {
        return header;
    }

    /** Passes over the rows that were not taken. Empty at the end, when the file has proved to be whole. */
    public Optional<Section> nextTable() {
        while (nextRow().isPresent()) {
            // Each has been checked and counted.
        }
        JsonNode next = take();
        if (next.has("rows")) {
            if (!next.get("rows").isIntegralNumber()
                    || !next.get("rows").asString().equals(Long.toString(rows))
                    || readLine() != null) {
                throw error("the backup is damaged: its last line does not count its rows");
            }
            return Optional.empty();
        }
        JsonNode columns = next.path("columns");
        if (!next.path("table").isString()
                || !columns.isArray()
                || columns.isEmpty()
                || !columns.valueStream().allMatch(JsonNode::isString)) {
            throw error("expected a table and its columns");
        }
        width = columns.size();
        return Optional.of(new Section(
                next.get("table").asString(),
                columns.valueStream().map(JsonNode::asString).toList()));
    }

    /** Each value is a Long, Double, String, Boolean, byte[] or null. Empty at the end of the table. */
    public Optional<List<@Nullable Object>> nextRow() {
        JsonNode next = take();
        if (!next.isArray()) {
            ahead = next;
            return Optional.empty();
        }
        if (width == 0 || next.size() != width) {
            throw error("a row has " + next.size() + " values for " + width + " columns");
        }
        rows++;
        List<@Nullable Object> values = new ArrayList<>();
        next.forEach(value -> values.add(valueOf(value)));
        return Optional.of(values);
    }

    /** Reads to the end, and returns the number of rows in the whole file. */
    public long checkRest() {
        while (nextTable().isPresent()) {
            // Passing over a table checks it.
        }
        return rows;
    }

    /** A fault of the current line. Damage makes nonsense long before the checksum shows it, so that is read first. */
    public FormatException error(String problem) {
        try {
            lines.transferTo(Writer.nullWriter());
        } catch (IOException fault) {
            return unreadable(source, fault);
        }
        return new Place(source, line).error(problem);
    }

    @Override
    public void close() {
        try {
            lines.close();
        } catch (IOException fault) {
            throw unreadable(source, fault);
        }
    }

    private BackupHeader readHeader() {
        String text = Objects.requireNonNullElse(readLine(), "");
        JsonNode first = text.contains(BackupHeader.FORMAT) ? parse(text) : JSON.nullNode();
        if (!first.path("format").equals(JSON.stringNode(BackupHeader.FORMAT))) {
            line = 0;
            throw error(FOREIGN);
        }
        try {
            String release = first.path("release").stringValue();
            if (first.path("version").intValue() != BackupHeader.FORMAT_VERSION) {
                throw error("this backup is in a later format, of Heddle " + Place.quote(String.valueOf(release))
                        + ": restore it with that");
            }
            return new BackupHeader(
                    first.path("schema").intValue(),
                    Objects.requireNonNullElse(release, ""),
                    Instant.parse(first.path("time").asString()),
                    first.path("simulated").booleanValue());
        } catch (JacksonException | DateTimeException malformed) {
            throw error("the backup's first line is damaged");
        }
    }

    private JsonNode take() {
        JsonNode next = ahead;
        ahead = null;
        if (next != null) {
            return next;
        }
        String text = readLine();
        if (text == null) {
            throw new Place(source, 0).error("the backup is cut short");
        }
        return parse(text);
    }

    private JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (JacksonException malformed) {
            throw error("the backup is damaged: this is not JSON");
        }
    }

    private @Nullable String readLine() {
        try {
            String text = lines.readLine();
            line += text == null ? 0 : 1;
            return text;
        } catch (IOException fault) {
            throw unreadable(source, fault);
        }
    }

    private @Nullable Object valueOf(JsonNode value) {
        if (value.isNull()) {
            return null;
        } else if (value.isString()) {
            return value.stringValue();
        } else if (value.isBoolean()) {
            return value.booleanValue();
        } else if (value.isInt() || value.isLong()) {
            return value.longValue();
        } else if (value.isDouble()) {
            return value.doubleValue();
        } else if (value.path("base64").isString()
                && BaseEncoding.base64().canDecode(value.get("base64").stringValue())) {
            return BaseEncoding.base64().decode(value.get("base64").stringValue());
        }
        throw error("no column holds a value such as " + Place.quote(value.toString()));
    }

    private static FormatException unreadable(String source, IOException fault) {
        Place whole = new Place(source, 0);
        if (fault instanceof EOFException) {
            return whole.error("the backup is cut short");
        }
        return whole.error((fault instanceof ZipException ? "the backup is damaged: " : "it cannot be read: ")
                + fault.getMessage());
    }

    /** gzip asks how much is left, which fails on a pipe. */
    private static final class Unmeasured extends FilterInputStream {
        Unmeasured(InputStream in) {
            super(in);
        }

        @Override
        public int available() {
            return 0;
        }
    }
}
