package dev.heddle.plan.job;

import dev.heddle.analysis.JobDemand;
import dev.heddle.plan.routing.usage.Usage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/**
 * Moves flows off overloaded channels, round after round, and keeps the tables under which the mean job was fastest.
 * A move takes all that one switch sends to one destination, and gives it the cheapest safe way.
 */
final class JobSearch {
    /** The search ends after so many rounds without a real gain. */
    private static final int PATIENCE = 8;

    /** With most flows free, the last overload can take many rounds to hand on. They are allowed while they are cheap. */
    private static final int LONG_PATIENCE = 256;

    private static final long CHEAP = 2_000_000;
    private static final double REAL_GAIN = 1e-3;

    private static final int MAX_REFUSALS = 4;
    /** Loads are in whole kb/s, so a gain below this may be none. */
    private static final double ROUNDING = 1e-6;

    enum Aim {
        /** Flows that have no path of their own. Even at one speed, less overload leaves more room for the next. */
        PLACE,
        /** Running flows, which move only for a gain in speed. */
        RELIEVE,
        /** As {@link #RELIEVE}, with all flows free. */
        OPTIMISE
    }

    /** @param overload the sum over all channels */
    private record Score(double meanSpeed, double overload) {
        boolean beats(Score other, Aim aim) {
            return meanSpeed > other.meanSpeed + ROUNDING
                    || (aim == Aim.PLACE && meanSpeed >= other.meanSpeed && overload < other.overload - ROUNDING);
        }
    }

    private final JobTables tables;
    private final Supplier<Usage> engineUsage;
    private final JobLoads loads;
    private final SinkFlows flows;
    private final List<JobDemand> demands;
    private final List<Sink> sinks;
    private final Prices prices;
    private final CheapestPath cheapest;
    private final JobChannels[] channels;
    private final BitSet movingJobs = new BitSet();
    private final Random random = new Random(1);
    private long scoring;
    private IntPredicate required = channel -> true;

    /**
     * @param channels by job; those of the jobs that send to these sinks are kept up to date
     * @param sinks those with flows that may move
     */
    JobSearch(
            JobTables tables,
            SinkFlows flows,
            JobLoads loads,
            Supplier<Usage> engineUsage,
            List<JobDemand> demands,
            JobChannels[] channels,
            List<Sink> sinks,
            BitSet avoided) {
        this.tables = tables;
        this.flows = flows;
        this.engineUsage = engineUsage;
        this.loads = loads;
        this.demands = demands;
        this.channels = channels;
        this.sinks = new ArrayList<>(sinks);
        prices = new Prices(tables, loads);
        cheapest = new CheapestPath(tables.engine(), flows, prices, avoided);
        sinks.forEach(sink -> sink.feeds().forEach(feed -> movingJobs.set(feed.job())));
    }

    /** Lets flows move only onto one of these channels, or off it again to make way. */
    void requireOneOf(BitSet wanted) {
        required = wanted::get;
    }

    /** Places the large flows of new jobs, even those that meet no overload, so that they leave room for later ones. */
    void pack(IntPredicate isNew) {
        Packing packing = null;
        for (Sink sink : sinks) {
            for (Sink.Feed feed : sink.feeds()) {
                if (isNew.test(feed.job()) && feed.size() <= Packing.FEW) {
                    if (packing == null) {
                        packing = new Packing(tables.engine().destinations(), loads, demands);
                        prices.pack(packing);
                    }
                    flows.visit(sink);
                    for (int place = 0; place < feed.size(); place++) {
                        packIfLarge(feed.source(place), feed.kbps(place), packing);
                    }
                }
            }
        }
        prices.stopPacking();
    }

    private void packIfLarge(int source, long kbps, Packing packing) {
        if (flows.isMovable(source) && Packing.FEW * kbps >= loads.capacity(flows.channel(source))) {
            int last = tables.engine().destinations().switchOf(flows.destination());
            move(source, () -> packing.turnTo(source, last));
            packing.refresh(source);
            packing.refresh(last);
        }
    }

    /** @param budget in channels looked at */
    void run(long budget, Aim aim) {
        followMovingJobs();
        addStakes();
        Score best = score();
        JobLoads bestLoads = loads.copy();
        JobChannels[] bestChannels = channels.clone();
        tables.commit();
        long end = effort() + budget;
        long gainedAt = effort();
        boolean patient = aim != Aim.PLACE || mostFlowsMayMove();
        int inVain = 0;
        while ((inVain < PATIENCE || (patient && inVain < LONG_PATIENCE && effort() - gainedAt < CHEAP))
                && effort() < end
                && round(end)) {
            inVain++;
            followMovingJobs();
            Score score = score();
            if (score.meanSpeed > best.meanSpeed + REAL_GAIN) {
                inVain = 0;
                gainedAt = effort();
            }
            if (score.beats(best, aim)) {
                best = score;
                bestLoads.takeFrom(loads);
                bestChannels = channels.clone();
                tables.commit();
            }
            prices.raiseOverloaded();
        }
        tables.forgetUniformLoad();
        tables.rollBack(0);
        loads.takeFrom(bestLoads);
        System.arraycopy(bestChannels, 0, channels, 0, channels.length);
    }

    private boolean mostFlowsMayMove() {
        return 2L * sinks.size() >= demands.stream().mapToLong(JobDemand::ports).sum();
    }

    private long effort() {
        return cheapest.effort() + flows.effort() + scoring;
    }

    private void followMovingJobs() {
        for (int job = movingJobs.nextSetBit(0); job >= 0; job = movingJobs.nextSetBit(job + 1)) {
            channels[job] = JobChannels.of(demands.get(job), tables.tables());
            scoring += demands.get(job).inflows().stream()
                    .mapToLong(inflow -> inflow.sources().length)
                    .sum();
        }
    }

    /** A job that stays where it is loses much by a first overload, and little by one more. */
    private void addStakes() {
        double meanPorts = demands.stream().mapToInt(JobDemand::ports).average().orElse(1);
        for (int job = movingJobs.nextClearBit(0); job < channels.length; job = movingJobs.nextClearBit(job + 1)) {
            double speed = channels[job].speed(loads);
            double stake = demands.get(job).ports() / meanPorts * speed * speed;
            for (int channel : channels[job].channels()) {
                prices.raise(channel, stake);
            }
        }
    }

    private Score score() {
        double speeds = 0;
        long ports = 0;
        for (int job = 0; job < channels.length; job++) {
            speeds += demands.get(job).ports() * channels[job].speed(loads);
            ports += demands.get(job).ports();
            scoring += channels[job].channels().length;
        }
        scoring += loads.channelCount();
        double overload = 0;
        for (int channel = 0; channel < loads.channelCount(); channel++) {
            overload += loads.isOverloaded(channel) ? loads.load(channel) - 1 : 0;
        }
        return new Score(speeds / Math.max(1, ports), overload);
    }

    /** Returns whether any flow that may move met an overload. */
    private boolean round(long end) {
        boolean met = false;
        IntPredicate overloaded = loads::isOverloaded;
        Collections.shuffle(sinks, random);
        for (int i = 0; i < sinks.size() && effort() < end; i++) {
            flows.visit(sinks.get(i));
            int count = flows.memberCount();
            int offset = random.nextInt(Math.max(1, count));
            for (int place = 0; place < count; place++) {
                int sw = flows.member((place + offset) % count);
                if (flows.isMovable(sw) && flows.crosses(sw, overloaded)) {
                    met = true;
                    move(sw, () -> {});
                }
            }
        }
        return met;
    }

    /** @param onceOff runs when the flows have been taken off their path */
    private void move(int sw, Runnable onceOff) {
        tables.followUniformLoad(engineUsage);
        long kbps = flows.through(sw);
        boolean isOnRequired = flows.crosses(sw, required);
        flows.add(sw, -kbps);
        onceOff.run();
        double limit = (1 - ROUNDING) * cheapest.presentCost(sw, kbps);
        for (int refusals = 0; refusals < MAX_REFUSALS && cheapest.find(sw, kbps, limit); refusals++) {
            if (!(isOnRequired || crossesRequired()) || flows.reroute(cheapest.path(), cheapest.length(), true)) {
                break;
            }
            cheapest.barred().set(flows.refusedChannel());
        }
        cheapest.barred().clear();
        flows.add(sw, kbps);
    }

    private boolean crossesRequired() {
        for (int hop = 0; hop < cheapest.length(); hop++) {
            if (required.test(cheapest.path()[hop])) {
                return true;
            }
        }
        return false;
    }
}
