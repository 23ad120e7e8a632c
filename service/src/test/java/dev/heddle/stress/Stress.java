package dev.heddle.stress;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/**
 * Readers, changes of partitions and jobs, join storms, link flaps, reloads and sweeps, all at once, against a whole Heddle in
 * this process on the built-in simulator. Whatever goes wrong is thrown.
 */
public final class Stress {
    /** 128 hosts under 80 switches: small enough for many sweeps a second, and with routes that have a choice. */
    public static final String FABRIC = "fattree3:8";

    /** @param rounds how often each kind of load did its work */
    public record Result(Map<String, Long> rounds, Footprint halfway, Footprint end) {}

    private record Load(String name, Duration pause, Consumer<Random> round) {}

    private final Map<String, LongAdder> rounds = new TreeMap<>();
    private final CompletableFuture<Void> failure = new CompletableFuture<>();
    private final Tenants tenants = new Tenants();
    private final OperatorGroups groups = new OperatorGroups();
    private final ScheduledJobs jobs = new ScheduledJobs();
    private final HostOutages outages = new HostOutages();
    private final ConfigEdits config;
    private final Path folder;
    private volatile boolean over;

    private Stress(Path folder) {
        this.folder = folder;
        config = new ConfigEdits(folder);
    }

    public static Result run(Duration time) throws IOException {
        try (Rig rig = new Rig()) {
            return new Stress(rig.folder()).runAndRestart(time);
        }
    }

    private Result runAndRestart(Duration time) {
        Result result;
        try (Stage stage = new Stage(folder, config.file)) {
            Turmoil turmoil = new Turmoil(stage);
            result = load(stage, turmoil, time);
            stage.settle(() -> {
                checkAcknowledged(stage);
                tenants.checkProgrammed(stage);
            });
            turmoil.checkThatGroupsEnd();
        }
        try (Stage restarted = new Stage(folder, config.file)) {
            Stage.eventually(() -> checkAcknowledged(restarted));
        }
        return result;
    }

    private void checkAcknowledged(Stage stage) {
        tenants.checkServed(stage);
        groups.checkServed(stage);
        jobs.checkRouted(stage);
        outages.checkOver(stage);
        config.checkPlannedBy(stage);
    }

    private Result load(Stage stage, Turmoil turmoil, Duration time) {
        AuditFollower audit = new AuditFollower(stage);
        Readers readers = new Readers(stage);
        List<Load> loads = List.of(
                new Load("REST tables", Duration.ofMillis(1), readers::tableOverRest),
                new Load("REST pages of links", Duration.ofMillis(1), random -> readers.linksInPages()),
                new Load("REST, other reads", Duration.ofMillis(5), readers::anythingElse),
                new Load("gRPC tables", Duration.ofMillis(1), readers::tableOverGrpc),
                new Load("gRPC paths and counts", Duration.ofMillis(1), readers::pathAndCounts),
                new Load("Partition changes", Duration.ofMillis(50), random -> tenants.change(stage, random)),
                new Load("Group changes", Duration.ofMillis(20), random -> groups.change(stage, random)),
                new Load("Job changes", Duration.ofMillis(50), random -> jobs.change(stage, random)),
                new Load("Outages of a host", Duration.ofMillis(200), random -> outages.next(stage)),
                new Load("Resumed audit streams", Duration.ofMillis(200), random -> audit.catchUp()),
                new Load("Reloads", Duration.ofMillis(500), random -> config.reload(stage, random)),
                new Load("Join storms", Duration.ofMillis(200), turmoil::joinStorm),
                new Load("Link flaps", Duration.ofMillis(150), turmoil::flap),
                new Load("Requested sweeps", Duration.ofMillis(200), turmoil::sweep));
        List<Thread> threads = loads.stream().map(this::start).toList();
        Footprint halfway;
        Footprint end;
        try {
            halfway = footprintAfter(time.dividedBy(2), stage);
            end = footprintAfter(time.dividedBy(2), stage);
        } finally {
            over = true;
            threads.forEach(Uninterruptibles::joinUninterruptibly);
        }
        failure.getNow(null);
        turmoil.restoreAll();
        Map<String, Long> counts = new TreeMap<>();
        rounds.forEach((name, count) -> counts.put(name, count.sum()));
        return new Result(counts, halfway, end);
    }

    private Footprint footprintAfter(Duration time, Stage stage) {
        failure.copy()
                .completeOnTimeout(null, time.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        return Footprint.now(stage.folder, stage.subnet.events());
    }

    private Thread start(Load load) {
        LongAdder count = rounds.computeIfAbsent(load.name, name -> new LongAdder());
        Random random = new Random(load.name.hashCode());
        Thread thread = new Thread(
                () -> {
                    while (!over) {
                        load.round.accept(random);
                        count.increment();
                        Uninterruptibles.sleepUninterruptibly(load.pause);
                    }
                },
                load.name);
        thread.setUncaughtExceptionHandler(
                (where, cause) -> failure.completeExceptionally(new AssertionError(load.name + " failed", cause)));
        thread.start();
        return thread;
    }
}
