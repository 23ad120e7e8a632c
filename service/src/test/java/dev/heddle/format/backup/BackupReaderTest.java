package dev.heddle.format.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.format.FormatException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackupReaderTest {
    private static final BackupHeader HEADER = new BackupHeader(11, "1.2", Instant.parse("2026-01-02T03:04:05Z"), true);
    private static final List<Object> ROW =
            Arrays.asList(Long.MIN_VALUE, 0.1, 2.0, "a\r\n\0\"\u2028\uD83D\uDE00", true, null);

    private static byte[] sample() throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        BackupWriter writer = new BackupWriter(file, HEADER);
        writer.table("empty", List.of("a"));
        writer.table("full", List.of("a", "b", "c", "d", "e", "f"));
        writer.row(ROW);
        writer.table("bytes", List.of("a"));
        writer.row(List.of(new byte[] {0, -1}));
        writer.finish();
        return file.toByteArray();
    }

    @Test
    void everyKindOfValueReadsBack() throws IOException {
        BackupReader reader = open(sample());

        assertThat(reader.header()).isEqualTo(HEADER);
        assertThat(reader.nextTable()).contains(new BackupReader.Section("empty", List.of("a")));
        assertThat(reader.nextRow()).isEmpty();
        assertThat(reader.nextTable()).isPresent();
        assertThat(reader.nextRow()).contains(ROW);
        assertThat(reader.nextTable()).isPresent();
        assertThat((byte[]) reader.nextRow().orElseThrow().get(0)).containsExactly(0, -1);
        assertThat(reader.nextTable()).isEmpty();
    }

    @Test
    void aFileThatIsCutAnywhereIsRefused() throws IOException {
        byte[] whole = sample();
        for (int length = 2; length < whole.length; length++) {
            assertRefused(Arrays.copyOf(whole, length), "cut short");
        }
        String lines = Backups.text(whole);
        assertRefused(Backups.gzip(lines.substring(0, lines.indexOf("{\"rows"))), "cut short");
    }

    @Test
    void noFlippedBitGivesOtherContent() throws IOException {
        byte[] whole = sample();
        for (int bit = 0; bit < whole.length * Byte.SIZE; bit++) {
            byte[] damaged = whole.clone();
            damaged[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);
            try {
                open(damaged).checkRest();
            } catch (FormatException refused) {
                assertThat(refused)
                        .hasMessageMatching(
                                bit < 16 ? ".*not a backup.*" : "file: the backup is (damaged|cut short).*");
                continue;
            }
            // gzip's header has a time, and other bytes that mean nothing.
            assertThat(Backups.text(damaged)).isEqualTo(Backups.text(whole));
        }
    }

    @Test
    void otherFilesAreNamedForWhatTheyAre() throws IOException {
        String lines = Backups.text(sample());

        assertRefused(new byte[0], "empty");
        assertRefused("SQLite format 3\0".getBytes(StandardCharsets.UTF_8), "a SQLite database");
        assertRefused(lines.getBytes(StandardCharsets.UTF_8), "pack it with gzip again");
        assertRefused(Backups.gzip("-- PostgreSQL database dump\n"), "not a backup");
        assertRefused(Backups.gzip(lines.replace("\"version\":1", "\"version\":2")), "later format, of Heddle '1.2'");
        assertRefused(Backups.gzip(lines.replaceFirst("\\[-9[^\n]*\n", "")), "does not count its rows");
        assertRefused(Backups.gzip(lines + lines), "does not count its rows");
        assertRefused(Backups.gzip(lines.replace(",null]", "]")), "line 4: a row has 5 values");
    }

    private static void assertRefused(byte[] file, String cause) {
        assertThatThrownBy(() -> open(file).checkRest())
                .isInstanceOf(FormatException.class)
                .hasMessageContaining(cause);
    }

    private static BackupReader open(byte[] file) {
        return BackupReader.open("file", new ByteArrayInputStream(file));
    }
}
