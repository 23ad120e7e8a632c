package dev.heddle.format.backup;

import com.google.common.collect.ImmutableMap;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Writes a header, each table's name and columns followed by its rows, and at last the number of rows. */
public final class BackupWriter {
    private static final int BUFFER_BYTES = 64 << 10;

    private final GZIPOutputStream gzip;
    private final OutputStream out;
    private long rows;

    public BackupWriter(OutputStream file, BackupHeader header) throws IOException {
        gzip = new GZIPOutputStream(file, BUFFER_BYTES);
        out = new BufferedOutputStream(gzip, BUFFER_BYTES);
        line(ImmutableMap.of(
                "format", BackupHeader.FORMAT,
                "version", BackupHeader.FORMAT_VERSION,
                "schema", header.schema(),
                "release", header.release(),
                "time", header.time().toString(),
                "simulated", header.simulated()));
    }

    public void table(String name, List<String> columns) throws IOException {
        line(ImmutableMap.of("table", name, "columns", columns));
    }

    /** Each value is a number, a text, a truth value, bytes or null. */
    public void row(List<@Nullable Object> values) throws IOException {
        line(values.stream().map(BackupWriter::tagged).toList());
        rows++;
    }

    /** A file that was not finished is refused when it is read. The stream stays open. */
    public void finish() throws IOException {
        line(Map.of("rows", rows));
        out.flush();
        gzip.finish();
    }

    private static @Nullable Object tagged(@Nullable Object value) {
        return value instanceof byte[] bytes
                ? Map.of("base64", Base64.getEncoder().encodeToString(bytes))
                : value;
    }

    private void line(Object content) throws IOException {
        out.write(JsonMapper.shared().writeValueAsBytes(content));
        out.write('\n');
    }
}
