package dev.heddle.manager.subnet;

import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.state.PolicyProblem;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** Makes an event of each new problem with the QoS policy. A sweep follows every change that can cause one. */
final class QosWatch {
    private final Subnet subnet;
    private final Executor idleTime;
    private final AtomicBoolean queued = new AtomicBoolean();

    /** The idle-time thread owns it. */
    private List<PolicyProblem> announced = List.of();

    QosWatch(Subnet subnet, Executor idleTime) {
        this.subnet = subnet;
        this.idleTime = idleTime;
    }

    /** The search reads every SL2VL table, so the sweep's thread leaves it to another. */
    void noteSweep() {
        if (queued.compareAndSet(false, true)) {
            idleTime.execute(() -> {
                queued.set(false);
                announce();
            });
        }
    }

    private void announce() {
        List<PolicyProblem> now = subnet.state() == ManagerState.MASTER ? new QosStatus(subnet).problems() : List.of();
        for (PolicyProblem problem : now) {
            if (!announced.contains(problem)) {
                subnet.events().add(EventType.FABRIC_PROBLEM, problem.detail());
            }
        }
        announced = now;
    }
}
