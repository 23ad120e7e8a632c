package dev.heddle.app.server;

import com.google.common.base.Throwables;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.manager.subnet.Timing;
import dev.heddle.store.DataDirectory;
import dev.heddle.store.Database;
import dev.heddle.store.LocalRecordFile;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.StoreException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.grpc.server.lifecycle.GrpcServerLifecycle;

/**
 * One running Heddle. It checks all settings, sets the subnets sweeping, and starts Spring beside them, so that neither
 * the fabric nor the API waits for the other.
 */
public final class HeddleServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HeddleServer.class);

    private final Subnets subnets = new Subnets();

    @GuardedBy("this")
    private final Deque<Runnable> stops = new ArrayDeque<>();

    private final CountDownLatch closed = new CountDownLatch(1);
    private final CompletableFuture<Reloader> reloader = new CompletableFuture<>();
    private final AtomicBoolean reloadIsDue = new AtomicBoolean();
    private @Nullable ConfigurableApplicationContext api;

    /**
     * Returns when the API listens.
     *
     * @param flags properties that win over every other source
     * @throws StartupException after closing whatever had been started
     */
    public void start(Map<String, String> flags) {
        try {
            Instant startTime = Timing.REAL.clock().instant();
            Settings settings = new Settings(flags);
            Logging.startServing(settings.logLevels());
            LOG.info("Heddle {} is starting on Java {}", version(), Runtime.version());
            LoadedSettings loaded = LoadedSettings.of(settings);
            Listeners listeners = Listeners.check(settings.server());
            List<PreparedSubnet> prepared = settings.subnets().stream()
                    .map(subnet -> PreparedSubnet.of(
                            subnet, Objects.requireNonNull(loaded.subnets().get(subnet.name()))))
                    .toList();
            Database database = settings.database();
            stopLater(DataDirectory.forManager(settings.dataDirectory())::close);
            stopLater(database::close);
            stopLater(subnets::close);
            prepared.forEach(subnet -> open(
                    subnet,
                    database.subnet(subnet.name(), new LocalRecordFile(settings.dataDirectory(), subnet.name()))));
            stopLater(SweepProgress.logFor(subnets));
            Reloader settingsInForce = new Reloader(flags, loaded, subnets.all(), startTime, Timing.REAL.clock());
            serve(
                    settings,
                    listeners,
                    Stream.concat(Stream.of(subnets, database), settingsInForce.beans().stream())
                            .toList());
            reloader.complete(settingsInForce);
            if (settings.server().drill()) {
                Drill.schedule(subnets.all().stream()
                        .filter(subnet -> subnets.simulator(subnet.name()).isEmpty())
                        .toList());
            }
        } catch (StartupException | StoreException failure) {
            close();
            throw new StartupException(String.valueOf(failure.getMessage()), failure);
        } catch (RuntimeException | OutOfMemoryError defect) {
            close();
            throw defect;
        }
    }

    public static String version() {
        return Objects.requireNonNullElse(HeddleServer.class.getPackage().getImplementationVersion(), "(not packaged)");
    }

    /** Call it before {@link #start}. A signal that comes during the start is served when that has ended. */
    public void reloadOnHangup() {
        HangupSignal.handle(() -> {
            if (reloadIsDue.compareAndSet(false, true)) {
                var unused = reloader.thenAccept(this::reloadForSignal);
            }
        });
    }

    /** Signals that come while one waits here are served with it. */
    private void reloadForSignal(Reloader settings) {
        synchronized (reloadIsDue) {
            reloadIsDue.set(false);
            try {
                var unused = settings.reload("SIGHUP", false);
            } catch (RefusedException announced) {
                // An event and the log have the cause.
            } catch (RuntimeException defect) {
                LOG.error("A reload met a defect in Heddle", defect);
            }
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

    /** Subnets are opened under the lock, so that a concurrent close misses none. */
    private synchronized void open(PreparedSubnet subnet, SubnetStores stores) {
        subnet.openInto(subnets, stores);
    }

    private void serve(Settings settings, Listeners listeners, List<Object> beans) {
        ConfigurableApplicationContext context;
        try {
            context = ApiApplication.start(settings.environment(), listeners, beans);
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
}
