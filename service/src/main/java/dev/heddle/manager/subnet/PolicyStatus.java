package dev.heddle.manager.subnet;

import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.SmState;
import dev.heddle.manager.election.Manager;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.state.PersistentState;
import dev.heddle.manager.state.PolicyProblem;
import dev.heddle.manager.sweep.Sweeper;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.keys.PartitionReport;
import dev.heddle.plan.keys.PartitionReports;
import dev.heddle.policy.audit.AuditEntry;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.audit.Subject;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.util.change.RefusedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How far a subnet's stored policy is in force: what it has yet to reach, what is kept against it, and what is wrong with it. */
public final class PolicyStatus {
    private final Subnet subnet;
    private final PersistentState stored;
    private final Sweeper sweeper;
    private final PartitionReports reports;

    PolicyStatus(Subnet subnet, PersistentState stored, Sweeper sweeper) {
        this.subnet = subnet;
        this.stored = stored;
        this.sweeper = sweeper;
        reports = new PartitionReports(stored.lastKeys());
    }

    /** How far a policy is in effect in a snapshot. */
    public PartitionReport partitionReport(Snapshot snapshot, PartitionPolicy policy) {
        return reports.of(snapshot.fabric(), snapshot.topology(), portOfSelf(snapshot), policy);
    }

    /** SELF is the port of the Heddle that is master. Beside another make, it is what a takeover would make it. */
    private @Nullable PortId portOfSelf(Snapshot snapshot) {
        return subnet.managers().stream()
                .filter(other -> other.heddle() && other.isMaster() && subnet.state() != ManagerState.MASTER)
                .map(Manager::port)
                .findFirst()
                .orElse(snapshot.fabric().local());
    }

    /** The partitions in which ports keep another manager's keys. */
    public Set<PKey> disputedKeys(Snapshot snapshot) {
        return partitionReport(snapshot, stored.partitions().policy()).plan().disputed();
    }

    /** Refuses while keys of another manager are kept: a file without them would open its tenants wherever it is read. */
    public PartitionPolicy wholePartitionPolicy() {
        PartitionPolicy policy = stored.partitions().knownPolicy();
        if (!disputedKeys(subnet.snapshot()).isEmpty()) {
            throw new RefusedException(
                    RefusedException.Reason.NOT_ALLOWED,
                    "the fabric holds another manager's keys, which the file would lack: import its partitions.conf, or confirm the differences");
        }
        return policy;
    }

    /** What is wrong with the stored policy, or with this manager's knowledge of it. */
    public List<PolicyProblem> problems() {
        List<PolicyProblem> problems = new ArrayList<>(stored.problems());
        problems.addAll(new QosStatus(subnet).problems());
        if (!subnet.history().failure().isEmpty()) {
            problems.add(new PolicyProblem(
                    PolicyProblem.Kind.STORE_UNAVAILABLE, subnet.history().failure()));
        }
        if (subnet.state() == ManagerState.MASTER
                && !stored.partitions().policy().isOpen()) {
            subnet.managers().stream()
                    .filter(other -> !other.heddle() && other.state() != SmState.NOT_ACTIVE)
                    .filter(other -> subnet.settings().candidacy().allows(other.guid()))
                    .forEach(
                            other -> problems.add(
                                    new PolicyProblem(
                                            PolicyProblem.Kind.STORE_NOT_SHARED,
                                            "manager " + other
                                                    + " is no Heddle, and would replace the partitions with its own if it became master")));
        }
        return problems;
    }

    /** Whether {@link #confirmTakeover} would settle anything. */
    public boolean awaitsConfirmation() {
        return !subnet.snapshot().assessment().kept().isEmpty() || stored.awaitsConfirmation();
    }

    /**
     * Lets the policy overwrite all that another manager left, as {@link PersistentState#confirm} says.
     *
     * @return the sweep that does so
     */
    public Sweep confirmTakeover(String actor) {
        subnet.requireMaster();
        Set<PKey> disputed = disputedKeys(subnet.snapshot());
        AuditEntry entry = new AuditEntry(
                "this manager's database is declared right, and another manager's settings may be overwritten: "
                        + subnet.snapshot().assessment().kept().stream()
                                .map(KeptSetting::kind)
                                .toList(),
                Subject.NONE.in(disputed));
        stored.confirm(
                disputed,
                sweeper.settingsOwningAll(),
                new ChangeOptions(false, "", subnet.history().auditor(actor)),
                entry);
        return subnet.requestSweep(SweepKind.UPDATE, actor);
    }
}
