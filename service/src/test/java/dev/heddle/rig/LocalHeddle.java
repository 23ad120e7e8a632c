package dev.heddle.rig;

import dev.heddle.app.server.HeddleServer;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.springframework.util.FileSystemUtils;

/**
 * A whole Heddle in the test's own process, on the built-in simulator and free loopback ports. Starting one takes
 * seconds, so tests share {@link #shared} unless they need other settings.
 */
public final class LocalHeddle implements AutoCloseable {
    /** A fat tree of 32 hosts, {@code node00000} on, 8 leaves and 4 spines, which no test changes. */
    public static final String DEFAULT = "/v1/subnets/default";

    /** The same fabric, for tests that change something. They put back what they cut. */
    public static final String SCRATCH = "/v1/subnets/scratch";

    private static LocalHeddle shared;

    private final HeddleServer server = new HeddleServer();
    private final Path folder;
    private final ManagedChannel channel;

    /** @param settings properties, such as {@code heddle.generate} */
    public LocalHeddle(Map<String, String> settings) {
        try {
            this.folder = Files.createTempDirectory("heddle-test");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Map<String, String> all = new HashMap<>(Map.of(
                "heddle.http-port",
                "0",
                "heddle.grpc-port",
                "0",
                "heddle.data-dir",
                folder.toString(),
                "logging.level.dev.heddle",
                "warn"));
        all.putAll(settings);
        server.start(all);
        this.channel = Grpc.newChannelBuilderForAddress(
                        "127.0.0.1", server.grpcPort(), InsecureChannelCredentials.create())
                .build();
    }

    /** Both subnets are up, and sweep only when asked or trapped. */
    public static synchronized LocalHeddle shared() {
        if (shared == null) {
            shared = new LocalHeddle(Map.of(
                    "heddle.generate", "fattree2:8",
                    "heddle.sweep-interval", "1h",
                    "heddle.subnets.scratch.generate", "fattree2:8"));
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
            shared.sweep(DEFAULT);
            shared.sweep(SCRATCH);
        }
        return shared;
    }

    public Rest rest() {
        return new Rest("http://127.0.0.1:" + server.httpPort());
    }

    public ManagedChannel channel() {
        return channel;
    }

    public HeddleServer server() {
        return server;
    }

    /** Returns when a heavy sweep has brought the subnet at this path up to date. */
    public void sweep(String subnet) {
        rest().post(subnet + "/sweeps", "{\"kind\": \"HEAVY\", \"wait\": true}").json();
    }

    @Override
    public void close() {
        channel.shutdownNow();
        server.close();
        FileSystemUtils.deleteRecursively(folder.toFile());
    }
}
