package dev.heddle.manager.counters;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.ib.PKey;
import dev.heddle.ib.port.Ticker;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Transport;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Reads the counters at both ends of every link. It has no thread and never waits: {@link #step} starts the polls that
 * are due, and each answer sends the next request. Requests that go unanswered move to a small queue of their own, so
 * dead nodes hold up only each other.
 */
public final class CounterPoller {
    public static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(10);

    private static final int PROMPT_IN_FLIGHT = 12;
    private static final int SLOW_IN_FLIGHT = 4;
    private static final int ATTEMPTS = 3;
    private static final long LOOK_EVERY = Duration.ofMillis(500).toNanos();

    private static final class PollQueue {
        final Deque<Visit> waiting = new ArrayDeque<>();
        int room;

        PollQueue(int room) {
            this.room = room;
        }
    }

    private final Transport transport;
    private final Ticker ticker;
    private final BooleanSupplier givingWay;
    private final Readings readings;
    private volatile long interval;

    @GuardedBy("this")
    private final PollQueue prompt = new PollQueue(PROMPT_IN_FLIGHT);

    @GuardedBy("this")
    private final PollQueue slow = new PollQueue(SLOW_IN_FLIGHT);

    @GuardedBy("this")
    private Map<PortId, Agent> agents = Map.of();

    @GuardedBy("this")
    private long followedRevision = -1;

    @GuardedBy("this")
    private long nextLook;

    @GuardedBy("this")
    private boolean sending;

    /**
     * @param interval between two polls of a port; zero for none at all
     * @param givingWay while it holds, only {@link #step} sends, so that polls slow to a trickle but never stop
     */
    public CounterPoller(
            Transport transport, Ticker ticker, InstantSource clock, Duration interval, BooleanSupplier givingWay) {
        this.givingWay = givingWay;
        this.transport = transport;
        this.ticker = ticker;
        this.interval = interval.toNanos();
        this.readings = new Readings(ticker, clock);
        this.nextLook = ticker.nanos();
    }

    /** Zero ends the polls. */
    public void pollEvery(Duration newInterval) {
        interval = newInterval.toNanos();
    }

    public Readings readings() {
        return readings;
    }

    /**
     * Starts the polls that are due. Call it at least twice a second.
     *
     * @param mayClear true for the master alone: a counter that is never cleared stays full, but an observer must
     *     change nothing, and two managers would lose each other's counts
     */
    public synchronized void step(Snapshot snapshot, boolean mayClear) {
        beginDueVisits(snapshot, mayClear);
        send();
    }

    @GuardedBy("this")
    private void beginDueVisits(Snapshot snapshot, boolean mayClear) {
        long now = ticker.nanos();
        FabricPort local = Optional.ofNullable(snapshot.fabric().local())
                .flatMap(snapshot.fabric()::port)
                .orElse(null);
        if (interval == 0 || now - nextLook < 0 || local == null) {
            return;
        }
        nextLook = now + Math.min(LOOK_EVERY, interval);
        follow(snapshot);
        readings.countFailures(agents.values());
        for (Agent agent : agents.values()) {
            if (!agent.busy && (!agent.polledOnce || now - agent.lastPolled >= agent.period(interval, mayClear))) {
                begin(agent, snapshot, local, mayClear);
            }
        }
    }

    @GuardedBy("this")
    private void follow(Snapshot snapshot) {
        if (snapshot.revision() == followedRevision) {
            return;
        }
        followedRevision = snapshot.revision();
        Map<PortId, Agent> found = new LinkedHashMap<>();
        for (EndPort endPort : snapshot.topology().endPorts()) {
            Agent agent = Objects.requireNonNullElseGet(agents.get(endPort.id()), () -> new Agent(endPort.id()));
            agent.follow(endPort);
            found.put(agent.id, agent);
        }
        agents = found;
        readings.follow(snapshot);
    }

    @GuardedBy("this")
    private void begin(Agent agent, Snapshot snapshot, FabricPort local, boolean mayClear) {
        boolean reachable = local.isActive()
                && agent.lid.isUnicast()
                && snapshot.fabric().port(agent.id).filter(FabricPort::isActive).isPresent();
        if (!reachable || agent.ports.isEmpty()) {
            agent.ports.forEach(readings.ledger::missed);
            return;
        }
        int sl = snapshot.slFromManager(agent.lid);
        List<PKey> keys = Objects.requireNonNullElse(local.pKeys(), List.of());
        agent.busy = true;
        agent.polledOnce = true;
        agent.lastPolled = ticker.nanos();
        Visit visit = new Visit(agent, sl, keys, mayClear, readings.ledger);
        visit.timeoutsInARow = agent.silent ? ATTEMPTS - 1 : 0;
        (agent.silent ? slow : prompt).waiting.add(visit);
    }

    /** A request may end within the call that submits it, so a flag keeps the sending from recursing. */
    @GuardedBy("this")
    private void send() {
        if (sending) {
            return;
        }
        sending = true;
        try {
            while (sendNext(prompt) || sendNext(slow)) {
                // Each turn has sent one request.
            }
        } finally {
            sending = false;
        }
    }

    @GuardedBy("this")
    private boolean sendNext(PollQueue queue) {
        Visit visit = queue.room == 0 ? null : queue.waiting.poll();
        if (visit == null) {
            return false;
        }
        queue.room--;
        transport.submit(visit.request(), outcome -> ended(queue, visit, outcome));
        return true;
    }

    private synchronized void ended(PollQueue queue, Visit visit, Outcome outcome) {
        queue.room++;
        if (outcome instanceof Outcome.Answered answer) {
            visit.timeoutsInARow = 0;
            visit.answered(answer.response());
        } else if (++visit.timeoutsInARow == ATTEMPTS) {
            visit.abandon();
        }
        if (visit.isDone()) {
            visit.agent.busy = false;
            visit.agent.silent = visit.timeoutsInARow > 0;
        } else if (visit.timeoutsInARow > 0) {
            slow.waiting.add(visit);
        } else {
            prompt.waiting.addFirst(visit);
        }
        if (!givingWay.getAsBoolean()) {
            send();
        }
    }
}
