package dev.heddle.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuidFilesTest {
    @TempDir
    Path folder;

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("file"), text);
    }

    @Test
    void aListKeepsItsOrder() throws IOException {
        assertThat(GuidFiles.readList(file("# spines\r\n0X2B spine02\r\n\r\n 000000000000001a#first\r\n0x2b")))
                .containsExactly(new Guid(0x2B), new Guid(0x1A));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spine01",
                "1234",
                "0002c90300000010 0002c90300000020",
                "0x2c90300000010, 0x2c90300000020",
                "0x12345678901234567"
            })
    void aListRefusesWhatItCouldMisread(String line) throws IOException {
        Path file = file("0x1\n" + line);

        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> GuidFiles.readList(file))
                .returns(2, FormatException::line);
    }

    @Test
    void namesMayHoldAHash() throws IOException {
        assertThat(GuidFiles.readNames(file("0x1\t\"rack #1\" # remark\n0x2 bare name\n")))
                .containsExactly(entry(new Guid(1), "rack #1"), entry(new Guid(2), "bare name"));
    }

    @Test
    void aLidBelongsToOnePort() throws IOException {
        assertThat(GuidFiles.readLids(file("0x1 0x0004 0x0007\n\n"))).containsExactly(entry(new Guid(1), new Lid(4)));

        Path clash = file("0x1 0x0004 0x0004\n0x2 0x0004 0x0004\n");
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> GuidFiles.readLids(clash))
                .returns(2, FormatException::line);
    }

    @Test
    void aNameLosesAnyQuotesButKeepsItsAccents() throws IOException {
        assertThat(GuidFiles.readNames(file("0x1 'Zürich'\n0x2 “leaf 2” # new\n0x3 Ann's\n"))
                        .values())
                .containsExactly("Zürich", "leaf 2", "Ann's");

        Path latin = Files.writeString(folder.resolve("latin"), "# Zürich\n0x1 \"Zürich\"\n", ISO_8859_1);
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> GuidFiles.readNames(latin))
                .withMessageContaining("line 2: the name is in an unknown encoding");
    }
}
