package dev.heddle.app.server;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepPhase;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.util.text.Counted;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs how far a long sweep has come. It has a thread of its own, since the sweep's may be routing for minutes. */
final class SweepProgress {
    private static final Logger LOG = LoggerFactory.getLogger(SweepProgress.class);
    private static final Duration INTERVAL = Duration.ofSeconds(5);
    private static final Duration LONG_SWEEP = Duration.ofSeconds(3);

    private SweepProgress() {}

    /** Returns what ends the logging. */
    static Runnable logFor(Subnets subnets) {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                .setNameFormat("heddle-progress")
                .setDaemon(true)
                .build());
        var unused = timer.scheduleWithFixedDelay(
                () -> subnets.all().forEach(SweepProgress::log),
                INTERVAL.toMillis(),
                INTERVAL.toMillis(),
                TimeUnit.MILLISECONDS);
        return timer::shutdownNow;
    }

    private static void log(Subnet subnet) {
        subnet.sweeps().newestFirst().stream()
                .map(Sweep::report)
                .flatMap(sweep -> describe(sweep).stream())
                .forEach(line -> LOG.info("{}: {}", subnet.name(), line));
    }

    /** Empty unless the sweep is under way, and has been for long. */
    static Optional<String> describe(SweepReport sweep) {
        SweepPhase phase = sweep.phase();
        if (phase == null || sweep.duration().compareTo(LONG_SWEEP) < 0) {
            return Optional.empty();
        }
        return Optional.of("Sweep " + sweep.id() + " has run for "
                + sweep.duration().toSeconds() + " s and is " + activity(phase) + ": "
                + Counted.of(sweep.gets(), "Get") + " and " + Counted.of(sweep.sets(), "Set") + " so far");
    }

    private static String activity(SweepPhase phase) {
        return switch (phase) {
            case DISCOVER -> "discovering the fabric";
            case ELECT -> "asking the other managers";
            case READ_TABLES -> "reading tables";
            case PLAN -> "routing";
            case VERIFY -> "proving the routes";
            case CONFIGURE_PORTS -> "configuring ports";
            case WRITE_TABLES -> "writing tables";
            case ACTIVATE -> "activating links";
        };
    }
}
