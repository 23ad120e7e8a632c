package dev.heddle.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.PortAddress;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyFilesTest {
    private static final String KEYS =
            "0x0000000000000010 0x0000000000000000\n\n0x0000000000000021 0xf00dfeed5ec2e701\n\n";
    private static final String CABLE =
            "0x0000000000000010:12 0x0000000000000021:1\n\n0x0000000000000021:1 0x0000000000000010:12\n\n";

    @TempDir
    Path folder;

    @Test
    void bothAreWrittenAsTheyAreRead() throws IOException {
        Map<Guid, Long> keys = KeyFiles.readKeys(file(KEYS));
        Map<PortAddress, PortAddress> neighbors = KeyFiles.readNeighbors(file(CABLE));
        StringWriter out = new StringWriter();
        KeyFiles.writeKeys(keys, out);
        KeyFiles.writeNeighbors(neighbors, out);

        assertThat(keys).containsEntry(new Guid(0x21), 0xF00D_FEED_5EC2_E701L);
        assertThat(neighbors).containsEntry(new PortAddress(new Guid(0x10), 12), new PortAddress(new Guid(0x21), 1));
        assertThat(out).hasToString(KEYS + CABLE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0x21 0x5ec2e7zz\n",
                "0x21 5ec2e7\n",
                "0x21 0x5ec2e7 0x5ec2e7\n",
                "0x21 0x5ec2e7\n0x21 0x5ec2e70\n",
                "0x0000000000000021 0x5ec2e7"
            })
    void aBadLineIsNamedAndNotQuoted(String text) {
        assertThatThrownBy(() -> KeyFiles.readKeys(file(text)))
                .isInstanceOf(FormatException.class)
                .hasMessageContaining(", line ")
                .hasMessageNotContaining("5ec2e7");
    }

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("file"), text);
    }
}
