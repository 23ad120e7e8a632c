package dev.heddle.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.format.PrefixRoutes.Route;
import dev.heddle.ib.Guid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrefixRoutesTest {
    @TempDir
    Path folder;

    private PrefixRoutes read(String text) throws IOException {
        return PrefixRoutes.read(Files.writeString(folder.resolve("routes"), text));
    }

    @Test
    void numbersAreHexadecimalAndAStarIsAny() throws IOException {
        assertThat(read("# routers\r\n\r\n0xFEC0000000000001\t10 # east\r\nfec0000000000001 *\r\n* 0x21")
                        .routes())
                .containsExactly(
                        new Route(0xFEC0_0000_0000_0001L, new Guid(0x10)),
                        new Route(0xFEC0_0000_0000_0001L, Guid.ZERO),
                        new Route(0, new Guid(0x21)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0x1", "0x1 0x2 0x3", "fec0::/64 0x2", "0x1 router", "0x1 0x12345678901234567", "-1 *"})
    void aBadLineIsNamed(String line) {
        assertThatThrownBy(() -> read("* *\n" + line))
                .isInstanceOf(FormatException.class)
                .hasMessageContaining("routes, line 2");
    }

    @Test
    void aFileHasOnlySoManyRoutes() {
        assertThatThrownBy(() -> read("* *\n".repeat(PrefixRoutes.MAX_ROUTES + 1)))
                .hasMessageContaining("at most 4096");
    }
}
