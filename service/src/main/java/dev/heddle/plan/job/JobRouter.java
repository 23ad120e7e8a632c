package dev.heddle.plan.job;

import static java.util.stream.Collectors.toMap;

import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.plan.job.JobPlacement.Standing;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.usage.Usage;
import dev.heddle.policy.job.Job;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives jobs their routes, as a pure function. A flow that has a path keeps it. Only the flows of new jobs, those whose
 * path broke or slowed, and those that a new link would relieve may move, unless all jobs are optimised together.
 */
public final class JobRouter {
    /**
     * @param engine the routes that jobs' routes lie on
     * @param engineUsage gives their turns and loads, where no earlier job routes help to find them
     * @param jobs in the order of their creation; absent while they are not known
     * @param together whether all flows may move
     * @param avoided channels that a flow takes only where the engine sends it that way
     */
    public record Task(
            Routing engine,
            Supplier<Usage> engineUsage,
            @Nullable List<Job> jobs,
            boolean together,
            BitSet avoided) {}

    private JobRouter() {}

    /** For a fabric in which nothing runs yet. */
    public static JobRoutes first(Task task) {
        return next(task, JobRoutes.none(task.engine));
    }

    /**
     * For a new master, whose jobs keep the paths that they have.
     *
     * @param found the tables in the switches
     * @param routedUpTo the jobs that were created up to this revision are known to have got their routes
     */
    public static JobRoutes adopt(Task task, UnicastTables found, long routedUpTo) {
        List<Job> jobs = task.jobs;
        if (jobs == null || jobs.isEmpty()) {
            return withoutJobs(task);
        }
        return new JobPlacement(
                        task,
                        jobs,
                        job -> job.createRevision() <= routedUpTo ? Standing.ROUTED : Standing.UNCERTAIN,
                        null,
                        null)
                .carryOver(found, CarryOver.Homes.NONE, false);
    }

    /** Returns the very same routes if there is nothing to do. */
    public static JobRoutes next(Task task, JobRoutes before) {
        if (!before.knowsJobs()) {
            return adopt(task, before.routing().tables(), 0);
        }
        List<Job> were = before.routed().stream().map(JobRoutes.Routed::job).toList();
        List<Job> jobs = task.jobs == null ? were : task.jobs;
        boolean sameEngine = before.engine().equals(task.engine);
        if (jobs.isEmpty() && (!were.isEmpty() || !sameEngine || task.jobs == null)) {
            return withoutJobs(task);
        }
        if (sameEngine && Job.areSame(jobs, were) && (!task.together || jobs.isEmpty())) {
            return before;
        }
        Map<Long, JobRoutes.Routed> routed =
                before.routed().stream().collect(toMap(each -> each.job().createRevision(), each -> each));
        Function<Job, Standing> standing =
                job -> routed.containsKey(job.createRevision()) ? Standing.ROUTED : Standing.NEW;
        JobRoutes.Kept kept = before.kept();
        Usage earlierUsage = kept == null ? null : kept.engineUsage();
        CarryOver.Homes homes = kept == null ? CarryOver.Homes.NONE : kept.homes();
        if (sameEngine) {
            return new JobPlacement(task, jobs, standing, before, earlierUsage).exchange(before, routed, homes);
        }
        UnicastTables earlier = before.routing().tables();
        JobPlacement staying = new JobPlacement(task, jobs, standing, null, earlierUsage);
        JobRoutes stayed = staying.carryOver(earlier, homes, false);
        if (!staying.mayGainAtHome()) {
            return stayed;
        }
        JobRoutes returned = new JobPlacement(task, jobs, standing, null, earlierUsage).carryOver(earlier, homes, true);
        return returned.meanSpeed() > stayed.meanSpeed() ? returned : stayed;
    }

    private static JobRoutes withoutJobs(Task task) {
        return new JobRoutes(task.engine, task.engine.tables(), List.of(), task.jobs != null, null);
    }
}
