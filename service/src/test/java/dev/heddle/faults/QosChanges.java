package dev.heddle.faults;

import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.qos.QosLevel;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.policy.qos.QosSamples;
import dev.heddle.sim.Audit;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.UnknownOutcomeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * Stores QoS policies during a storm, with dice of its own. They go past the API's check, as one does that was imported
 * offline or meets another manager's settings, so the planner alone must keep them from engines that need the SLs.
 */
final class QosChanges {
    private static final int WITHIN_MILLIS = 25_000;
    private static final Duration WATCH_INTERVAL = Duration.ofMillis(20);

    private final Scenario scenario;

    /** The last policy that was acknowledged, and later ones whose outcome is not known. */
    private final Set<QosRules> possible = new HashSet<>(Set.of(QosRules.NONE));

    QosChanges(Scenario scenario, long seed) {
        this.scenario = scenario;
        Random random = new Random(seed * 31 + 7);
        for (int i = 4 + random.nextInt(8); i > 0; i--) {
            QosRules rules = random.nextInt(6) == 0
                    ? QosRules.NONE
                    : QosSamples.rules(
                            QosSamples.ulps("default : " + random.nextInt(2), "iser : " + random.nextInt(16)));
            scenario.sim.schedule(
                    Duration.ofMillis(random.nextInt(WITHIN_MILLIS)),
                    () -> masters().forEach(master -> store(master, rules)));
        }
        scenario.sim.schedule(WATCH_INTERVAL, this::watch);
    }

    private List<Subnet> masters() {
        return running().stream()
                .filter(subnet -> subnet.state() == ManagerState.MASTER)
                .toList();
    }

    private List<Subnet> running() {
        return scenario.managers.stream()
                .flatMap(manager -> manager.subnet().stream())
                .toList();
    }

    private void store(Subnet master, QosRules rules) {
        try {
            master.qosRules().replace(rules, ChangeOptions.APPLY);
            scenario.note(master.name() + " stores a QoS policy: " + rules);
            possible.clear();
            possible.add(rules);
        } catch (UnknownOutcomeException unknown) {
            possible.add(rules);
        } catch (RefusedException | StoreException refused) {
            scenario.note("refused: " + master.name() + " stores a QoS policy: " + refused.getMessage());
        }
    }

    private void watch() {
        for (Subnet subnet : running()) {
            Snapshot snapshot = subnet.snapshot();
            if (snapshot.subnetPlan().filter(plan -> plan.qosRules().needsSls()).isPresent()
                    && !snapshot.vls().isSingle()) {
                scenario.violate(subnet.name() + " has a QoS policy in force on routes that need the SLs");
                return;
            }
        }
        scenario.sim.schedule(WATCH_INTERVAL, this::watch);
    }

    /** In the end all know one policy, and the hardware carries an SL of it exactly if the master says so. */
    List<String> differences() {
        scenario.sim.runFor(Duration.ofSeconds(3));
        List<String> wrong = new ArrayList<>();
        for (Subnet master : masters()) {
            Snapshot snapshot = master.snapshot();
            QosRules rules = snapshot.subnetPlan().map(SubnetPlan::qosRules).orElseThrow();
            if (!possible.contains(rules)
                    || running().stream()
                            .anyMatch(
                                    subnet -> !subnet.qosRules().known().rules().equals(rules))) {
                wrong.add("the QoS policy in force is not the stored one: " + rules);
            }
            for (QosLevel level : rules.needsSls() ? rules.levelsInUse() : List.<QosLevel>of()) {
                boolean claimed =
                        snapshot.pathQos().carried().anyDiscarding(level.sl()).isEmpty();
                boolean carried = Audit.of(scenario.sim)
                        .withServiceLevels((from, to) -> level.sl())
                        .defects()
                        .isEmpty();
                if (claimed != carried) {
                    wrong.add("SL " + level.sl() + " is carried: " + carried + ", and is said to be: " + claimed);
                }
            }
        }
        return wrong;
    }
}
