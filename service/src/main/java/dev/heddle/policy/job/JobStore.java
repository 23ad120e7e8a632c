package dev.heddle.policy.job;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps one subnet's jobs across restarts. Any method may throw a {@code StoreException}. */
public interface JobStore {

    /**
     * All jobs, in any order.
     *
     * @param known jobs of which only the lease need be read, since nothing else of a job ever changes
     */
    List<Job> load(List<Job> known);

    /** Replaces any job of the same id. */
    void save(Job job);

    void saveLease(Job job);

    void delete(Collection<String> ids);

    /** For subnets whose jobs end with the process. */
    static JobStore inMemory() {
        Map<String, Job> jobs = new ConcurrentHashMap<>();
        return new JobStore() {
            @Override
            public List<Job> load(List<Job> known) {
                return List.copyOf(jobs.values());
            }

            @Override
            public void save(Job job) {
                jobs.put(job.id(), job);
            }

            @Override
            public void saveLease(Job job) {
                jobs.replace(job.id(), job);
            }

            @Override
            public void delete(Collection<String> ids) {
                ids.forEach(jobs::remove);
            }
        };
    }
}
