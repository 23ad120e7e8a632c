package dev.heddle.policy.groups;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.policy.audit.AuditEntry;
import dev.heddle.policy.audit.AuditNames;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.groups.GroupDefinition.Origin;
import dev.heddle.policy.groups.GroupStore.StoredGroup;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.RefusedException.Reason;
import dev.heddle.util.change.Resource;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.Transaction;
import dev.heddle.util.text.Counted;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The owner of one subnet's multicast groups. Readers take a view and never wait. An operator's change is stored
 * before it takes effect, and hosts go on joining meanwhile.
 *
 * <p>Changes fail as {@link PolicyReplica#change} says.
 */
public final class Membership {
    public static final Gid BROADCAST = Gid.ipoibBroadcast(PKey.DEFAULT);

    private final GroupStore store;
    private final GroupTable table;
    private final HostJoins hosts;
    private final PolicyReplica replica;
    private final PermanentGroups permanent;
    private final GroupTakeover takeover;

    /** Starts with the broadcast group alone: the replica brings in what is stored. */
    public Membership(GroupStore store, PolicyReplica replica, boolean shareSolicitedNodeMlid) {
        this.store = store;
        this.replica = replica;
        this.table = new GroupTable(new MlidPool(shareSolicitedNodeMlid));
        this.permanent = new PermanentGroups(table);
        this.hosts = new HostJoins(table, permanent);
        this.takeover = new GroupTakeover(table, permanent);
        replica.follow(Resource.GROUPS, (revision, whole) -> reload());
    }

    public Groups groups() {
        return table.view();
    }

    /** As {@link #groups}, but throws {@link StoreException} while the outcome of the last change is not known. */
    public Groups settledGroups() {
        if (replica.isUnsettled(Resource.GROUPS)) {
            replica.requireKnown(Resource.GROUPS);
        }
        return groups();
    }

    public HostJoins hosts() {
        return hosts;
    }

    /** The listener is called in the order of the changes, on the thread that makes them. It must not block. */
    public void onChange(Consumer<GroupChange> listener) {
        table.listen(listener);
    }

    /** New groups take only MLIDs that fit the smallest multicast table of the fabric. */
    public void limitMlids(int capacity) {
        synchronized (table) {
            table.mlids().limit(capacity);
            permanent.place();
        }
    }

    /** MLIDs to give out last, since an earlier manager's groups still use them while their hosts join again. */
    public void avoidMlids(Collection<Lid> mlids) {
        synchronized (table) {
            table.mlids().avoid(mlids);
        }
    }

    public PermanentGroups permanent() {
        return permanent;
    }

    public GroupTakeover takeover() {
        return takeover;
    }

    /** Makes what operators did agree with the store, which the other manager of a pair may have changed. */
    private void reload() {
        List<StoredGroup> stored = store.load();
        synchronized (table) {
            hosts.noteDisplaced(new Reload(table, stored).apply());
            permanent.place();
        }
    }

    /** Makes a group that lasts until it is deleted. A zero MGID is replaced by a fresh one. */
    public Group create(Gid mgid, GroupParameters parameters, List<Applicant> members, ChangeOptions options) {
        return change(options, () -> {
            Group group = table.draft(mgid, GroupDefinition.SUBNET_SCOPE, parameters, Origin.OPERATOR);
            return new Edit(group, admitted(group, members, JoinState.FULL), Action.CREATED);
        });
    }

    public Group delete(Gid mgid, ChangeOptions options) {
        return change(options, () -> {
            Group group = current(mgid, options);
            if (group.origin() == Origin.PERMANENT) {
                throw new RefusedException(
                        Reason.NOT_ALLOWED,
                        "group " + mgid + " belongs to a partition, and lasts as long as that does");
            }
            return new Edit(group, Map.of(), Action.DELETED);
        });
    }

    /** Adds all of these ports, or none. */
    public Group join(Gid mgid, List<Applicant> applicants, JoinState state, ChangeOptions options) {
        return change(options, () -> {
            Group group = current(mgid, options);
            return new Edit(group, admitted(group, applicants, state), Action.JOINED);
        });
    }

    /** Removes all of these ports, or none. What a host asked for itself is the host's to undo. */
    public Group leave(Gid mgid, Collection<Guid> ports, ChangeOptions options) {
        return change(options, () -> {
            Group group = current(mgid, options);
            Map<Guid, JoinState> states = new HashMap<>();
            for (Guid port : ports) {
                GroupMember member = group.member(port)
                        .orElseThrow(() ->
                                new RefusedException(Reason.NOT_FOUND, "port " + port + " is not a member of " + mgid));
                if (member.byOperator().isNone()) {
                    throw new RefusedException(
                            Reason.NOT_ALLOWED, "port " + port + " joined through the SA, and only its host can leave");
                }
                states.put(port, JoinState.NONE);
            }
            return new Edit(group, states, Action.LEFT);
        });
    }

    private record Edit(Group group, Map<Guid, JoinState> states, Action action) {
        AuditEntry entry(AuditNames names) {
            Set<Guid> ports = states.keySet();
            String members = Counted.of(ports.size(), "port") + " of " + names.hosts(ports);
            String what = "multicast group " + group.mgid();
            return new AuditEntry(
                    switch (action) {
                        case CREATED -> what + " created";
                        case DELETED -> what + " deleted";
                        case JOINED -> members + " added to " + what;
                        case LEFT -> members + " removed from " + what;
                    },
                    names.endPorts(ports).in(Set.of(group.parameters().pKey())));
        }
    }

    private enum Action {
        CREATED,
        DELETED,
        JOINED,
        LEFT
    }

    private Group change(ChangeOptions options, Supplier<Edit> plan) {
        return replica.change(Resource.GROUPS, Transaction.Basis.EDIT, transaction -> {
            Edit edit;
            synchronized (table) {
                edit = plan.get();
                table.pin(edit.group().definition());
            }
            try {
                Group expected = edit.group().withOperatorStates(edit.states());
                if (options.validateOnly()) {
                    return expected;
                }
                options.commit(transaction, edit::entry, () -> save(edit, expected, transaction.revision()));
                return publish(edit, transaction.revision());
            } finally {
                synchronized (table) {
                    table.unpin();
                }
            }
        });
    }

    private void save(Edit edit, Group expected, long revision) {
        boolean worthKeeping = expected.origin() == Origin.OPERATOR
                || !expected.operatorMembers().isEmpty();
        if (edit.action() == Action.DELETED || !worthKeeping) {
            store.delete(expected.mgid());
        } else {
            store.save(expected.definition(), edit.states(), revision);
        }
    }

    private Group publish(Edit edit, long revision) {
        synchronized (table) {
            Group group = groups().find(edit.group().mgid())
                    .orElse(edit.group())
                    .withOperatorStates(edit.states())
                    .storedAt(revision);
            if (edit.action() == Action.DELETED) {
                table.remove(group.mgid());
            } else {
                table.put(group);
            }
            return group;
        }
    }

    private Group current(Gid mgid, ChangeOptions options) {
        Group group = table.require(mgid);
        options.requireCurrent(group::etag);
        return group;
    }

    private Map<Guid, JoinState> admitted(Group group, List<Applicant> applicants, JoinState state) {
        state.requireAny();
        table.requireRoomFor(applicants.size());
        Map<Guid, JoinState> states = new HashMap<>();
        for (Applicant applicant : applicants) {
            group.parameters().objectionTo(applicant).ifPresent(objection -> {
                throw new RefusedException(Reason.NOT_ALLOWED, applicant.port() + " cannot join: " + objection);
            });
            states.put(
                    applicant.port(),
                    group.member(applicant.port())
                            .map(GroupMember::byOperator)
                            .orElse(JoinState.NONE)
                            .plus(state));
        }
        return states;
    }
}
