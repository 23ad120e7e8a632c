/**
 * Routes for the flows of jobs, on top of any engine's. Only the entries on a job's paths differ from the engine's, so
 * the tables in force and the jobs that run tell their paths.
 */
@NullMarked
package dev.heddle.plan.job;

import org.jspecify.annotations.NullMarked;
