package dev.heddle.server;

import com.google.common.base.Throwables;
import dev.heddle.change.StoreException;
import dev.heddle.format.RootedTopology;
import dev.heddle.ib.port.PortException;
import dev.heddle.rpc.Subnets;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.Simulator;
import dev.heddle.store.Database;
import dev.heddle.subnet.Subnet;
import dev.heddle.subnet.SubnetSettings;
import dev.heddle.subnet.Timing;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.grpc.server.lifecycle.GrpcServerLifecycle;

/**
 * One running Heddle. It checks all settings, sets the subnets sweeping, and only then starts Spring, so that a fabric
 * does not wait for the API.
 */
public final class HeddleServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HeddleServer.class);
    private static final Path DATA = Path.of("heddle-data");

    private final Subnets subnets = new Subnets();
    private final Deque<Runnable> stops = new ArrayDeque<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private @Nullable ConfigurableApplicationContext api;

    /** A subnet whose files have been read, and whose port has not been opened. */
    private record Prepared(
            String name,
            FabricSettings fabric,
            SubnetSettings settings,
            @Nullable RootedTopology simulation) {}

    /**
     * Returns when the API listens.
     *
     * @param flags properties that win over every other source
     * @throws StartupException after closing whatever had been started
     */
    public void start(Map<String, String> flags) {
        try {
            Settings settings = new Settings(flags);
            Logging.startServing(settings.logLevels());
            Listeners listeners = Listeners.check(settings.server(), settings.environment());
            List<Prepared> prepared =
                    settings.subnets().stream().map(HeddleServer::prepare).toList();
            Database database = database(settings);
            stopLater(database::close);
            stopLater(subnets::close);
            prepared.forEach(subnet -> open(subnet, database));
            List<Subnet> live = subnets.all().stream()
                    .filter(subnet -> subnets.simulator(subnet.name()).isEmpty())
                    .toList();
            FirstSweeps.giveHeadStart(live);
            serve(settings, listeners);
            FirstSweeps.rehearseRepairs(live);
        } catch (StartupException | StoreException failure) {
            close();
            throw new StartupException(String.valueOf(failure.getMessage()), failure);
        } catch (RuntimeException | OutOfMemoryError defect) {
            close();
            throw defect;
        }
    }

    public int httpPort() {
        return Objects.requireNonNull(((WebServerApplicationContext) api()).getWebServer())
                .getPort();
    }

    public int grpcPort() {
        return bean(GrpcServerLifecycle.class).getPort();
    }

    public <T> T bean(Class<T> type) {
        return api().getBean(type);
    }

    public <T> Collection<T> beans(Class<T> type) {
        return api().getBeansOfType(type).values();
    }

    public void awaitClose() throws InterruptedException {
        closed.await();
    }

    /** Stops the API, then the subnets, then the database. The fabric keeps its tables and goes on forwarding. */
    @Override
    public synchronized void close() {
        while (!stops.isEmpty()) {
            try {
                stops.pop().run();
            } catch (RuntimeException failure) {
                LOG.warn("A part did not stop cleanly: {}", failure.getMessage());
            }
        }
        closed.countDown();
    }

    /** A signal may close the server while it starts, and what has just been started must then stop too. */
    private synchronized void stopLater(Runnable stop) {
        stops.push(stop);
        if (closed.getCount() == 0) {
            throw new StartupException("stopped while starting");
        }
    }

    private static Prepared prepare(Settings.OfSubnet subnet) {
        FabricSettings fabric = subnet.fabric();
        try {
            return new Prepared(
                    subnet.name(), fabric, subnet.resolve(), fabric.isSimulated() ? fabric.simulation() : null);
        } catch (IllegalArgumentException refused) {
            throw failureOf(subnet.name(), refused);
        }
    }

    private static Database database(Settings settings) {
        ServerSettings server = settings.server();
        if (server.databaseUrl() != null) {
            try {
                return Database.postgres(server.databaseUrl().text());
            } catch (IllegalArgumentException refused) {
                throw new StartupException("heddle.database-url: " + refused.getMessage());
            }
        }
        if (!server.dataDir().isEmpty()) {
            return Database.sqlite(Path.of(server.dataDir()));
        }
        // Partitions that were tried out on a simulation must not reach the hardware at the next start.
        boolean simulated =
                settings.subnets().stream().allMatch(subnet -> subnet.fabric().isSimulated());
        return Database.sqlite(simulated ? DATA.resolve("simulated") : DATA);
    }

    private synchronized void open(Prepared subnet, Database database) {
        String name = subnet.name();
        RootedTopology simulation = subnet.simulation();
        try {
            if (simulation == null) {
                Subnet opened = Subnet.open(
                        name, subnet.fabric().device(), subnet.settings(), database.subnet(name), Timing.REAL);
                subnets.add(opened, null);
                LOG.info(
                        "{}: attached to {}, port GUID {}",
                        name,
                        opened.localPort(),
                        opened.localPort().guid());
            } else {
                LOG.info(
                        "{}: simulating {}; no hardware is touched",
                        name,
                        subnet.fabric().source());
                Simulator simulator = new Simulator(simulation.topology(), SimSettings.REAL_TIME);
                simulator.hosts().start();
                simulator.traffic().startWorkload();
                subnets.add(
                        Subnet.open(
                                name,
                                simulator.opener(simulation.origin()),
                                subnet.settings(),
                                database.subnet(name),
                                Timing.REAL),
                        simulator);
            }
        } catch (PortException | IllegalArgumentException refused) {
            throw failureOf(name, refused);
        }
    }

    private void serve(Settings settings, Listeners listeners) {
        ConfigurableApplicationContext context;
        try {
            context = ApiApplication.start(
                    settings.environment(),
                    listeners,
                    List.of(subnets, settings.server().security()));
        } catch (RuntimeException failure) {
            LOG.debug("Spring did not start", failure);
            throw new StartupException(
                    "the API cannot start: " + Throwables.getRootCause(failure).getMessage(), failure);
        }
        api = context;
        stopLater(context::close);
        stopLater(() -> LOG.info("Stopping; the fabric keeps its tables"));
        String scheme = listeners.usesTls() ? "https" : "http";
        LOG.info(
                "Serving REST on {}://{} and gRPC on {} (browse /docs)",
                scheme,
                listeners.at(httpPort()),
                listeners.at(grpcPort()));
        if (!listeners.usesTls() && !listeners.address().isLoopbackAddress()) {
            LOG.warn("Tokens cross the network unencrypted: set heddle.security.tls-bundle");
        }
    }

    private ConfigurableApplicationContext api() {
        return Objects.requireNonNull(api, "not started");
    }

    private static StartupException failureOf(String subnet, RuntimeException cause) {
        return new StartupException(
                (subnet.equals(Subnets.FIRST) ? "" : "subnet " + subnet + ": ") + cause.getMessage(), cause);
    }
}
