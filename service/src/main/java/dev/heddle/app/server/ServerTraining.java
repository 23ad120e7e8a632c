package dev.heddle.app.server;

import dev.heddle.ib.port.PortException;
import dev.heddle.ib.umad.UmadOpener;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.Subnets;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** The server's share of the run that {@code heddle prepare} records: a start, a bring-up, hosts' queries and repairs. */
public final class ServerTraining {
    private static final List<String> READS = List.of("/actuator/health/liveness", "/v1/subnets/default");

    private ServerTraining() {}

    /** @param profiles whether Java keeps profiles, without which one repair teaches it as much as many */
    public static void run(String fabricSpec, Path scratch, boolean profiles) {
        try (HeddleServer server = new HeddleServer()) {
            server.reloadOnHangup();
            bindLibibumad();
            Path config = Files.writeString(scratch.resolve("heddle.yaml"), "heddle:\n  priority: 1\n");
            server.start(Map.of(
                    "heddle.config",
                    config.toString(),
                    "heddle.generate",
                    fabricSpec,
                    "heddle.data-dir",
                    scratch.resolve("data").toString(),
                    "heddle.http-port",
                    "0",
                    "heddle.grpc-port",
                    "0"));
            Subnet subnet = server.bean(Subnets.class).all().get(0);
            Drill.endOfFirstSweep(subnet).join();
            for (String path : READS) {
                read(URI.create("http://127.0.0.1:" + server.httpPort() + path));
            }
            Drill.repairSimulatedCuts(profiles ? Drill.CUTS : 1, () -> {});
            if (profiles) {
                Drill.planImaginedCuts(subnet, () -> {});
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void bindLibibumad() {
        try {
            UmadOpener.loadLibrary();
        } catch (PortException absent) {
            LoggerFactory.getLogger(ServerTraining.class).info("Training goes on without libibumad");
        }
    }

    private static void read(URI uri) throws IOException {
        try (InputStream body = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            body.transferTo(OutputStream.nullOutputStream());
        }
    }
}
