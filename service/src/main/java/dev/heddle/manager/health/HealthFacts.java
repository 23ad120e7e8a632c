package dev.heddle.manager.health;

import dev.heddle.manager.election.ManagerState;
import dev.heddle.verify.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a subnet's health is judged by.
 *
 * @param hasMaster whether any manager is known to be master
 * @param up whether all of a master's plan is installed, and every link is Active
 * @param writing whether a sweep is under way that may yet put {@code up} and the verdict right
 * @param sweepFailure why the last sweep that ended failed; empty if it did not
 * @param proof absent while there are no tables to judge
 * @param knowsMissing whether the stored record of the fabric has been read
 * @param groups whatever else is wrong, by kind
 */
record HealthFacts(
        ManagerState state,
        boolean hasMaster,
        boolean up,
        boolean writing,
        String sweepFailure,
        @Nullable Proof proof,
        boolean knowsMissing,
        Census census,
        List<FabricHealth.Concern> groups) {

    /** The verdict on the acknowledged tables. */
    record Proof(Verdict.Outcome outcome, boolean affectsHosts, String summary) {}
}
