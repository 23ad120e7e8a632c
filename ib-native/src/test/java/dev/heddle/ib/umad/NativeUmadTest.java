package dev.heddle.ib.umad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.heddle.ib.Guid;
import dev.heddle.ib.port.PortException;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What ibsim's preloaded library lets pass unseen. No device is opened. */
class NativeUmadTest {
    private static final int NO_DESCRIPTOR = -1;
    private static final int EBADF = 9;

    @Test
    void aFailureGivesErrnoAndNotTheLibrarysOwnCode() {
        Umad umad = installedLibrary();

        assertThat(umad.register(NO_DESCRIPTOR, 0x81, 1, 0, 0xA6)).isEqualTo(-EBADF);
        assertThat(umad.send(NO_DESCRIPTOR, 0, ByteBuffer.allocateDirect(64 + 256), 256, 0, 0))
                .isEqualTo(-EBADF);
    }

    @Test
    void theMethodMaskIsTwoLongs() {
        List<Object> arguments = new ArrayList<>();
        Umad umad = over((library, call, given) -> {
            arguments.addAll(List.of(given));
            return 0;
        });

        umad.register(5, 0x03, 2, 1, 0x340006);

        assertThat(arguments).containsExactly(5, 0x03, 2, (byte) 1, new long[] {0x340006, 0});
    }

    @Test
    void issmIsOpenedWithoutBlockingAndNotInherited(@TempDir Path folder) throws IOException {
        byte[] name = Files.createFile(folder.resolve("issm0")).toString().getBytes(StandardCharsets.UTF_8);
        Umad umad = over((library, call, given) -> {
            System.arraycopy(name, 0, given[2], 0, name.length);
            return 0;
        });

        int issm = umad.openIssm(new DevicePort("mlx5_0", 1, new Guid(1), "InfiniBand", 4, 5, 0));
        String status = Files.readString(Path.of("/proc/self/fdinfo/" + issm));
        umad.closeIssm(issm);

        int flags = Integer.parseInt(status.replaceFirst("(?s).*flags:\\s*(\\d+).*", "$1"), 8);
        int wanted = Integer.parseInt("2004002", 8);
        assertThat(flags & wanted).as("O_CLOEXEC, O_NONBLOCK and O_RDWR").isEqualTo(wanted);
    }

    private static Umad over(InvocationHandler calls) {
        assumeTrue(System.getProperty("os.name").equals("Linux"), "needs Linux");
        Class<?> type = NativeUmad.LibIbumad.class;
        return new NativeUmad(
                (NativeUmad.LibIbumad) Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, calls));
    }

    private static Umad installedLibrary() {
        try {
            return NativeUmad.load(NativeUmad.LIBRARY);
        } catch (PortException e) {
            return abort(e.getMessage());
        }
    }
}
