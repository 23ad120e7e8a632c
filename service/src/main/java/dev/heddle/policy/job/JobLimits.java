package dev.heddle.policy.job;

import static dev.heddle.util.change.RefusedException.Reason.EXHAUSTED;

import dev.heddle.ib.Lid;
import dev.heddle.model.traffic.Collective;
import dev.heddle.model.traffic.FlowList;
import dev.heddle.model.traffic.Traffic;
import dev.heddle.util.change.RefusedException;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** What a subnet takes of jobs. Flows bound the planner's time, and entries the heap and the database. */
public final class JobLimits {
    public static final int MAX_JOBS = 10_000;
    public static final int MAX_HOSTS = Lid.LAST_UNICAST;
    public static final int MAX_LISTED_FLOWS = 1 << 16;
    public static final long MAX_FLOWS = 1 << 24;
    public static final long MAX_TOTAL_FLOWS = 1 << 26;

    /** The ports of rails and the listed flows of all jobs together. */
    public static final long MAX_TOTAL_ENTRIES = 1 << 20;

    public static final Duration MIN_LEASE = Duration.ofSeconds(1);
    public static final Duration DEFAULT_LEASE = Duration.ofHours(24);
    public static final Duration MAX_LEASE = Duration.ofDays(366);

    private static final Pattern ID = Pattern.compile("\\p{Alnum}[\\p{Alnum}._-]{0,62}");

    private JobLimits() {}

    /** @throws IllegalArgumentException unless a job may have this id */
    public static String checkId(String id) {
        if (!ID.matcher(id).matches()) {
            throw new IllegalArgumentException(
                    "must be 1 to 63 letters, digits, '-', '_' and '.', and begin with a letter or digit");
        }
        return id;
    }

    /** @throws RefusedException if it is too much for one job */
    public static Traffic checkSize(Traffic traffic) {
        if (traffic instanceof FlowList) {
            checkListedFlows(traffic.flowCount());
        }
        require(traffic.flowCount(), MAX_FLOWS, "flows in one job");
        return traffic;
    }

    public static long checkListedFlows(long count) {
        return require(count, MAX_LISTED_FLOWS, "listed flows in one job, counting each rail's");
    }

    public static long checkHosts(long count) {
        return require(count, MAX_HOSTS, "hosts in one job");
    }

    /** @throws RefusedException if these jobs are too much for one subnet */
    static void requireRoom(List<Job> jobs) {
        require(jobs.size(), MAX_JOBS, "jobs in a subnet");
        require(total(jobs, Traffic::flowCount), MAX_TOTAL_FLOWS, "flows in all jobs together");
        require(total(jobs, JobLimits::entries), MAX_TOTAL_ENTRIES, "ports and listed flows in all jobs together");
    }

    private static long total(List<Job> jobs, ToLongFunction<Traffic> measure) {
        return jobs.stream().map(Job::traffic).mapToLong(measure).sum();
    }

    private static long entries(Traffic traffic) {
        return traffic instanceof Collective collective
                ? collective.rails().stream().mapToLong(List::size).sum()
                : traffic.flowCount();
    }

    private static long require(long count, long limit, String what) {
        if (count > limit) {
            throw new RefusedException(EXHAUSTED, "the limit is " + limit + " " + what + ", and this makes " + count);
        }
        return count;
    }
}
