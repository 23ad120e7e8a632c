package dev.heddle.manager.state;

import static java.util.stream.Collectors.toSet;

import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.policy.audit.Subject;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.job.Jobs;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.text.Counted;
import java.util.List;
import java.util.Set;

/** A master's work for the jobs whose lease has run out: an event each, and their deletion. The store's thread owns it. */
final class ExpiredJobs {
    private static final int MAX_NAMED = 50;

    private final Jobs jobs;
    private final EventLog events;
    private Set<Long> announced = Set.of();

    ExpiredJobs(Jobs jobs, EventLog events) {
        this.jobs = jobs;
        this.events = events;
    }

    void step(boolean databaseAnswers) {
        List<Job> expired = jobs.expired();
        announce(expired.stream()
                .filter(job -> !announced.contains(job.createRevision()))
                .toList());
        announced = expired.stream().map(Job::createRevision).collect(toSet());
        if (databaseAnswers && !expired.isEmpty()) {
            try {
                jobs.removeExpired();
            } catch (StoreException | RefusedException e) {
                // The rows do no harm meanwhile, and the next poll or the next master tries again.
            }
        }
    }

    private void announce(List<Job> ended) {
        ended.stream()
                .limit(MAX_NAMED)
                .forEach(job -> events.add(events.draft(
                        EventType.JOB_EXPIRED,
                        "the job " + job.id() + " has ended, since its lease ran out at " + job.expireTime(),
                        Subject.NONE.ofJob(job.id()))));
        if (ended.size() > MAX_NAMED) {
            events.add(EventType.JOB_EXPIRED, "and so for " + Counted.of(ended.size() - MAX_NAMED, "more job"));
        }
    }
}
