package dev.heddle.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LinesTest {
    private static final String CLEAN = "lmc 1\nqos TRUE\n";

    @TempDir
    Path folder;

    private List<String> statements(byte[] content) throws IOException {
        return Lines.read(Files.write(folder.resolve("file"), content), lines -> {
            List<String> found = new ArrayList<>();
            while (lines.nextStatement()) {
                found.add(lines.withoutComment());
            }
            return found;
        });
    }

    static Stream<byte[]> encodings() {
        return Stream.of(
                ("\uFEFF" + CLEAN).getBytes(UTF_8),
                ("\uFEFF" + CLEAN.replace("\n", "\r\n")).getBytes(UTF_16LE),
                ("\uFEFF" + CLEAN).getBytes(UTF_16BE),
                ("# Zürich\n" + CLEAN).getBytes(ISO_8859_1));
    }

    @ParameterizedTest
    @MethodSource("encodings")
    void anyEditorMaySaveTheFile(byte[] content) throws IOException {
        assertThat(statements(content)).containsExactly("lmc 1", "qos TRUE");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lmc\u00A01\u200B\n\u2060qos\u202FTRUE\n\032",
                "[root@head ~]# cat opensm.conf\n" + CLEAN + "[root@head ~]# ",
                "\033]0;ann@head: ~\007\033[01;32mann@head\033[0m:/etc$ cat opensm.conf\n" + CLEAN + "ann@head:/etc$",
                "=~=~=~= PuTTY log 2021.06.15 12:06:05 =~=~=~=\n$ cat opensm.conf\n" + CLEAN,
                "Script started on 2024-01-01 10:00:00+00:00 [TERM=\"xterm\"]\n" + CLEAN,
                "```text\n" + CLEAN + "```"
            })
    void whatComesAlongWithACopyIsLeftOut(String text) throws IOException {
        assertThat(statements(text.getBytes(UTF_8))).containsExactly("lmc 1", "qos TRUE");
    }

    @Test
    void aFileThatIsNoTextIsRefused() {
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> statements(CLEAN.getBytes(UTF_16LE)))
                .withMessageContaining("line 1: this is not plain text");
    }

    @Test
    void aMessageNamesWhatCannotBeSeen() {
        assertThat(Place.quote("a\u2003b\tc\u00AD\n")).isEqualTo("'a<U+2003>b c<U+00AD><U+000A>'");
    }
}
