package dev.heddle.manager.subnet;

import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.plan.PhaseTimer;
import dev.heddle.plan.Plan;
import dev.heddle.plan.RerouteGain;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.plan.SubnetPlanner;
import dev.heddle.plan.SubnetPolicy;
import dev.heddle.plan.UnroutableException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Works out what a REROUTE would gain, once the routes have been still for a while, and says so when it would pay. The
 * tick's thread calls {@link #step}; the planning runs on a thread of its own, which pauses during sweeps.
 */
final class RerouteAdvisor {
    private static final Logger LOG = System.getLogger(RerouteAdvisor.class.getName());

    /** Faults come in bursts, and advice on the routes in between would be stale at once. */
    static final Duration STILL = Duration.ofSeconds(5);

    /** Jobs come and go without end, so for their sake alone the advice is renewed only this often. */
    private static final Duration FOR_JOBS = Duration.ofMinutes(1);

    /** The pause after each piece of advice is this many times what it took, less its own pauses. */
    private static final int REST = 10;

    /** A second plan takes a few bytes for each entry, and must leave room for a repair at the same time. */
    private static final int HEAP_BYTES_PER_ENTRY = 24;

    private record Advice(RoutePlan routes, @Nullable RerouteGain gain) {}

    private final Ticker ticker;
    private final EventLog events;
    private final Executor executor;
    private final Runnable giveWay;
    private final long heapBytes;
    private final AtomicLong paused = new AtomicLong();

    private @Nullable RoutePlan seen;
    private long seenAt;
    private long startedAt;
    private long revisionConsidered;

    private volatile @Nullable Advice advice;
    private volatile boolean working;
    private volatile long restEnd;
    private volatile boolean announced;

    /** @param giveWay blocks for as long as the processors are needed for a sweep */
    RerouteAdvisor(Ticker ticker, EventLog events, Executor executor, Runnable giveWay, long heapBytes) {
        this.ticker = ticker;
        this.events = events;
        this.executor = executor;
        this.giveWay = giveWay;
        this.heapBytes = heapBytes;
        restEnd = ticker.nanos();
    }

    /** Empty unless the advice is on this snapshot's routes. Any thread may ask. */
    Optional<RerouteGain> gainFor(Snapshot snapshot) {
        return Optional.ofNullable(advice)
                .filter(last -> snapshot.plan().map(Plan::routes).equals(Optional.of(last.routes)))
                .map(Advice::gain);
    }

    /** @param snapshot one that no sweep is working on */
    void step(Snapshot snapshot) {
        SubnetPlan plan = snapshot.subnetPlan().orElse(null);
        RoutePlan routes = plan == null ? null : plan.forwarding().routes();
        long now = ticker.nanos();
        if (!Objects.equals(routes, seen)) {
            seen = routes;
            seenAt = now;
        }
        Advice last = advice;
        if (last != null && !last.routes.equals(routes)) {
            // Advice that nobody can ask for any more must not keep its tables in the heap.
            advice = null;
        }
        if (plan != null && last != null && snapshot.unicastRevision() != revisionConsidered && voids(plan, last)) {
            advice = null;
        }
        if (plan != null && snapshot.assessment().up() && !working && isDue(snapshot, now)) {
            working = true;
            startedAt = now;
            revisionConsidered = snapshot.unicastRevision();
            executor.execute(() -> advise(snapshot, plan, now));
        }
    }

    /** What jobs had to gain is gone once they have been optimised, or have all ended. */
    private static boolean voids(SubnetPlan later, Advice advice) {
        SubnetPolicy.Jobs jobs = later.policy().jobs();
        boolean wasForJobs = advice.gain != null && advice.gain.now().jobSpeed().isPresent();
        return wasForJobs && (jobs.together() || List.of().equals(jobs.running()));
    }

    private boolean isDue(Snapshot snapshot, long now) {
        boolean outdated = advice == null
                || (snapshot.unicastRevision() != revisionConsidered && now - startedAt >= FOR_JOBS.toNanos());
        return outdated && now - seenAt >= STILL.toNanos() && now - restEnd >= 0;
    }

    private void advise(Snapshot snapshot, SubnetPlan plan, long start) {
        RerouteGain gain = null;
        paused.set(0);
        try {
            if (plan.forwarding().routing().tables().entries() <= heapBytes / HEAP_BYTES_PER_ENTRY) {
                SubnetPlanner planner =
                        new SubnetPlanner(PhaseTimer.pausing(this::pause), (stage, done, total) -> pause());
                gain = RerouteGain.of(planner, snapshot.fabric(), snapshot.topology(), plan);
                announce(gain);
            }
        } catch (RuntimeException | VirtualMachineError e) {
            boolean expected = e instanceof UnroutableException || e instanceof CancellationException;
            LOG.log(expected ? Level.DEBUG : Level.ERROR, "The gain of a REROUTE was not worked out", e);
        }
        advice = new Advice(plan.forwarding().routes(), gain);
        long end = ticker.nanos();
        restEnd = end + REST * Math.max(0, end - start - paused.get());
        working = false;
    }

    private void pause() {
        long start = ticker.nanos();
        giveWay.run();
        paused.addAndGet(ticker.nanos() - start);
    }

    private void announce(RerouteGain gain) {
        if (gain.pays() && !announced) {
            events.add(EventType.REROUTE_ADVISED, "a REROUTE sweep would " + gain.summary());
        }
        announced = gain.pays();
    }
}
