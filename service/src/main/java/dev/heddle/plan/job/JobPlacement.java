package dev.heddle.plan.job;

import dev.heddle.analysis.JobDemand;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.traffic.Traffic;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.usage.Usage;
import dev.heddle.policy.job.Job;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One piece of work for {@link JobRouter}: it puts all flows on paths, and searches among those that may move. */
final class JobPlacement {
    /** The channels that a search may look at while a scheduler or a repair waits. */
    private static final long EFFORT_ALONE = 4_000_000;

    /** For all jobs together, so many for each entry of the tables, so that the time follows that of routing. */
    private static final long EFFORT_PER_ENTRY = 6;

    private static final long MIN_EFFORT_TOGETHER = 4 * EFFORT_ALONE;

    /** What is known of the paths that a job's flows have in the earlier tables. */
    enum Standing {
        /** They are the engine's, and carry nothing yet. */
        NEW,
        /** They are its own. */
        ROUTED,
        /** They may be its own, and in use. */
        UNCERTAIN
    }

    private final JobRouter.Task task;
    private final Destinations destinations;
    private final List<Job> jobs;
    private final List<Standing> standings;
    private final List<JobDemand> demands = new ArrayList<>();
    private final JobChannels[] channels;
    private final JobTables tables;
    private final JobLoads loads;
    private final JobTurns turns;
    private final SinkFlows flows;
    private final JobTurns.@Nullable Taken keptTurns;
    private @Nullable Usage engineUsage;
    private boolean anyHomeIsBack;

    /** @param before routes on the same engine routing, to build on; if absent, work starts from the engine's tables */
    JobPlacement(
            JobRouter.Task task,
            List<Job> jobs,
            Function<Job, Standing> standing,
            @Nullable JobRoutes before,
            @Nullable Usage earlierUsage) {
        this.task = task;
        this.jobs = jobs;
        UnicastTables engine = task.engine().tables();
        JobRoutes.Kept kept = before == null ? null : before.kept();
        destinations = engine.destinations();
        standings = jobs.stream().map(standing).toList();
        channels = new JobChannels[jobs.size()];
        tables =
                new JobTables(engine, before == null ? engine : before.routing().tables());
        loads = kept == null ? JobLoads.idle(engine.graph()) : kept.loads().copy();
        keptTurns = kept == null ? null : kept.turns();
        engineUsage = earlierUsage;
        turns = new JobTurns(tables, task.engine().vls(), this::turnsSoFar);
        flows = new SinkFlows(tables, turns, loads);
    }

    private JobTurns.Taken turnsSoFar() {
        if (keptTurns != null) {
            return keptTurns.copy();
        }
        return JobTurns.Taken.of(engineUsage().turns().toGraphWith(task.engine().floodTree()));
    }

    private Usage engineUsage() {
        Routing engine = task.engine();
        if (engineUsage == null) {
            engineUsage = task.engineUsage().get();
        } else if (!engineUsage.isOf(engine.tables())) {
            engineUsage = engineUsage.after(engine.tables(), engine.vls());
        }
        return engineUsage;
    }

    /** Takes out the jobs that have ended and puts in the new ones, at the cost of their own flows. */
    JobRoutes exchange(JobRoutes before, Map<Long, JobRoutes.Routed> routed, CarryOver.Homes homes) {
        for (int job = 0; job < channels.length; job++) {
            JobRoutes.Routed known = routed.remove(jobs.get(job).createRevision());
            demands.add(known == null ? JobDemand.of(jobs.get(job).traffic(), destinations) : known.demand());
            channels[job] = known == null ? JobChannels.EMPTY : known.channels();
        }
        List<JobRoutes.Routed> were = before.routed();
        Predicate<Sink.Feed> hasEnded =
                feed -> routed.containsKey(were.get(feed.job()).job().createRevision());
        if (!routed.isEmpty()) {
            Sink.of(were.stream().map(JobRoutes.Routed::demand).toList(), destinations.count())
                    .forEach(sink -> remove(sink, hasEnded));
        }
        List<Sink> sinks = Sink.of(demands, destinations.count());
        for (Sink sink : sinks) {
            flows.begin(sink.destination());
            sink.feeds().stream().filter(feed -> isNew(feed.job())).forEach(this::addOnPresentRoutes);
        }
        search(sinks);
        return result(before.routing().tables(), homes);
    }

    private void remove(Sink sink, Predicate<Sink.Feed> hasEnded) {
        List<Sink.Feed> ended = sink.feeds().stream().filter(hasEnded).toList();
        if (!ended.isEmpty()) {
            flows.visit(sink);
            ended.forEach(feed -> IntStream.range(0, feed.size())
                    .forEach(place -> flows.remove(feed.source(place), feed.kbps(place))));
        }
    }

    private boolean isNew(int job) {
        return standings.get(job) == Standing.NEW;
    }

    private void addOnPresentRoutes(Sink.Feed feed) {
        feed.letAllMove();
        for (int place = 0; place < feed.size(); place++) {
            flows.add(feed.source(place), feed.kbps(place));
        }
    }

    /** Starts from other engine routes than those under the earlier tables. */
    JobRoutes carryOver(UnicastTables earlier, CarryOver.Homes homes, boolean goHome) {
        FormerPaths former = new FormerPaths(earlier, destinations);
        List<CarryOver.Earlier> ofJobs = new ArrayList<>();
        for (int job = 0; job < channels.length; job++) {
            Traffic traffic = jobs.get(job).traffic();
            demands.add(JobDemand.of(traffic, destinations));
            ofJobs.add(new CarryOver.Earlier(
                    jobs.get(job).createRevision(), isNew(job) ? source -> false : former.flowsOf(traffic)));
        }
        List<Sink> sinks = Sink.of(demands, destinations.count());
        CarryOver carryOver = new CarryOver(former, flows, destinations, homes, goHome);
        for (Sink sink : sinks) {
            carryOver.carry(sink, ofJobs);
            tables.commit();
            sink.feeds().stream()
                    .filter(feed -> standings.get(feed.job()) == Standing.UNCERTAIN)
                    .forEach(Sink.Feed::letAllMove);
        }
        for (int job = 0; job < channels.length; job++) {
            channels[job] = JobChannels.of(demands.get(job), tables.tables());
        }
        search(sinks);
        if (!task.together() && !former.gained().isEmpty()) {
            relieveBy(former.gained(), sinks);
        }
        anyHomeIsBack = carryOver.anyHomeIsBack();
        return result(task.engine().tables(), carryOver.homes());
    }

    /** Whether {@link #carryOver} left an overload, and flows away from a home that is usable again. */
    boolean mayGainAtHome() {
        return anyHomeIsBack && loads.hasOverload();
    }

    private void search(List<Sink> sinks) {
        if (task.together()) {
            sinks.forEach(sink -> sink.feeds().forEach(Sink.Feed::letAllMove));
        }
        for (Sink sink : sinks) {
            sink.feeds().stream().filter(feed -> isNew(feed.job())).forEach(sink::letLightFlowsFollow);
        }
        List<Sink> open = sinks.stream().filter(Sink::hasMovable).toList();
        if (!open.isEmpty()) {
            JobSearch search = searchAmong(open);
            search.pack(this::isNew);
            long unrouted =
                    standings.stream().filter(each -> each != Standing.ROUTED).count();
            long forAll = Math.max(
                    MIN_EFFORT_TOGETHER, EFFORT_PER_ENTRY * tables.engine().entries());
            if (task.together()) {
                search.run(forAll, JobSearch.Aim.OPTIMISE);
            } else {
                search.run(Math.min(forAll, EFFORT_ALONE * Math.max(1, unrouted)), JobSearch.Aim.PLACE);
            }
        }
    }

    private void relieveBy(BitSet gained, List<Sink> sinks) {
        if (loads.hasOverload()) {
            sinks.forEach(sink -> sink.feeds().forEach(Sink.Feed::letAllMove));
            JobSearch search = searchAmong(sinks);
            search.requireOneOf(gained);
            search.run(EFFORT_ALONE, JobSearch.Aim.RELIEVE);
        }
    }

    private JobSearch searchAmong(List<Sink> sinks) {
        return new JobSearch(tables, flows, loads, this::engineUsage, demands, channels, sinks, task.avoided());
    }

    /** @param start tables that are passed on in place of equal ones, so that their proof and trees still hold */
    private JobRoutes result(UnicastTables start, CarryOver.Homes homes) {
        List<JobRoutes.Routed> routed = IntStream.range(0, channels.length)
                .mapToObj(job -> new JobRoutes.Routed(jobs.get(job), demands.get(job), channels[job]))
                .toList();
        JobTurns.Taken taken = turns.takenIfAny();
        return new JobRoutes(
                task.engine(),
                tables.equalsIn(start) ? start : tables.tables(),
                routed,
                true,
                new JobRoutes.Kept(
                        loads,
                        task.together() ? CarryOver.Homes.NONE : homes,
                        engineUsage,
                        taken == null ? keptTurns : taken));
    }
}
