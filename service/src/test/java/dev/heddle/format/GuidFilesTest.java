package dev.heddle.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.topology.PortId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuidFilesTest {
    @TempDir
    Path folder;

    private final List<String> warnings = new ArrayList<>();

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("file"), text);
    }

    @Test
    void aListKeepsItsOrder() throws IOException {
        Path file = file("# spines\r\n0X2B spine02\r\n\r\n 000000000000001a#first\r\n0x2b");

        assertThat(GuidFiles.readList(file, warnings::add)).containsExactly(new Guid(0x2B), new Guid(0x1A));
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"spine01", "2c90300000010", "0x12345678901234567", "0x2c9030000001g", "0123", "- 0x5"})
    void aListPassesOverWhatItCouldMisread(String line) throws IOException {
        assertThat(GuidFiles.readList(file("0x1\n" + line + "\n0x2"), warnings::add))
                .containsExactly(new Guid(1), new Guid(2));
        assertThat(warnings).singleElement().asString().contains("line 2", "passed over");
    }

    @Test
    void aListTakesWhatOpenSmTakesAndSaysSo() throws IOException {
        Path file = file("4660\n0002c90300000010 0002c90300000020\n18446744073709551615\n");

        assertThat(GuidFiles.readList(file, warnings::add))
                .containsExactly(new Guid(0x1234), new Guid(0x2c90300000010L), new Guid(-1));
        assertThat(warnings).hasSize(3).first().asString().contains("decimal form of 0x0000000000001234");
    }

    @Test
    void aFileWithoutAnyGuidIsAnotherFile() throws IOException {
        Path file = file("# roots\nspine01\nspine02\n");

        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> GuidFiles.readList(file, warnings::add))
                .returns(2, FormatException::line);
        assertThat(warnings).isEmpty();
    }

    @Test
    void warningsAndEntriesAreBounded() throws IOException {
        GuidFiles.readList(file("0x1\n" + "-\n".repeat(100)), warnings::add);
        Path huge = file("0x1\n".repeat(GuidLines.MAX_ENTRIES + 1));

        assertThat(warnings).hasSize(21).last().asString().endsWith("80 more warnings are not shown");
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> GuidFiles.readList(huge, warnings::add))
                .withMessageContaining("more than 1048576 entries");
    }

    @Test
    void namesMayHoldAHash() throws IOException {
        assertThat(GuidFiles.readNames(file("0x1\t\"rack #1\" # remark\n0x2 bare name\n"), warnings::add))
                .containsExactly(entry(new Guid(1), "rack #1"), entry(new Guid(2), "bare name"));
    }

    @Test
    void theFirstNameCounts() throws IOException {
        Path file = file("0x1 \"leaf, rack 1\"\n0x2 \"open\n0x1 \"leaf, rack 7\"\n0x3\n0x4 \"a\" b\n");

        assertThat(GuidFiles.readNames(file, warnings::add).values()).containsExactly("leaf, rack 1", "open", "a");
        assertThat(warnings).hasSize(4).element(1).asString().contains("line 3", "already named 'leaf, rack 1'");
    }

    @Test
    void aNameLosesAnyQuotesButKeepsItsAccents() throws IOException {
        assertThat(GuidFiles.readNames(file("0x1 'Zürich'\n0x2 “leaf 2” # new\n0x3 Ann's\n"), warnings::add)
                        .values())
                .containsExactly("Zürich", "leaf 2", "Ann's");

        Path latin = Files.writeString(folder.resolve("latin"), "# Zürich\n0x1 \"Zürich\"\n", ISO_8859_1);
        assertThat(GuidFiles.readNames(latin, warnings::add)).isEmpty();
        assertThat(warnings).singleElement().asString().contains("line 2: the name is in an unknown encoding");
    }

    @Test
    void aLidBelongsToOnePort() throws IOException {
        Path file = file("""
                0x1 0x0004 0x0007

                0x2 0x0008 0x0008
                0x3 0x0008 0x0008
                0x4 0x0008 0x0008
                0x5 0x0009 0x0009
                0x5 0x000a 0x000a
                0x6 0x0009 0x0009
                0x7 0x0000 0x0000
                0x8 0xc000 0xc000
                0x9 0x000b
                """);

        assertThat(GuidFiles.readLids(file, warnings::add))
                .containsExactly(
                        entry(new Guid(1), new Lid(4)),
                        entry(new Guid(5), new Lid(10)),
                        entry(new Guid(6), new Lid(9)));
        assertThat(warnings).hasSize(6);
    }

    @Test
    void portsAndWeightsHaveCsNumbers() throws IOException {
        assertThat(GuidFiles.readPorts(file("0x1 17\n0x1 010 # octal\n0x2\n0x3 a host\n0x4 255\n"), warnings::add))
                .containsExactly(port(1, 17), port(1, 8), port(2, 0), port(3, 0));
        assertThat(GuidFiles.readHopWeights(
                        file("0x1 1 0x10\n0x1 2 3\n0x1 2 4#new\n0x1 3 0\n0x1 3 256\n0x1 0 2\n0x1 4 # 5\n"),
                        warnings::add))
                .containsExactly(entry(port(1, 1), 16), entry(port(1, 2), 4));
        assertThat(warnings).hasSize(6);
    }

    private static PortId port(long node, int number) {
        return new PortId(new Guid(node), number);
    }
}
