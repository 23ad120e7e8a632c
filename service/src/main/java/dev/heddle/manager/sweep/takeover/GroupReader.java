package dev.heddle.manager.sweep.takeover;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import dev.heddle.ib.transport.Transport;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.policy.groups.Applicant;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.groups.IpGroups;
import dev.heddle.policy.groups.Membership;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Asks the master's SA for its groups, with a Get for each, so that no table has to arrive. An SA gives MCMemberRecords
 * only to members of the group's partition. OpenSM gives anyone the path to a group, which has all but the Q_Key.
 */
public final class GroupReader {
    private static final int MAX_QUERIES = 16_384;

    private final Transport transport;
    private final Mirror mirror;
    private final BooleanSupplier calledOff;
    private final Applicant own;
    private final Address sa;
    private final Map<Gid, GroupParameters> parameters = new HashMap<>();
    private final Map<Gid, Lid> mlids = new HashMap<>();
    private boolean silent;

    /** @param mirror with the P_Key and multicast tables read */
    public GroupReader(Transport transport, Mirror mirror, Lid master, BooleanSupplier calledOff) {
        this.transport = transport;
        this.mirror = mirror;
        this.calledOff = calledOff;
        FabricPort local = mirror.port(mirror.local());
        own = Applicant.of(mirror.node(mirror.local().node()), local);
        // The master's port need not be in the partition that this port has at index 0.
        int keyIndex = Math.max(0, own.pKeys().stream().map(PKey::full).toList().indexOf(PKey.DEFAULT));
        sa = new Address(master, 1, local.info().get(PortInfo.MASTER_SM_SL), 0, keyIndex, null);
    }

    /** What is known stays if the SA falls silent, as a master's does during its first sweep and when it dies. */
    public void readInto(Membership membership) {
        Map<Gid, GroupParameters> known = membership.permanent().inherited();
        // One query goes ahead, so that a silent SA costs one timeout.
        ask(Stream.of(Membership.BROADCAST).map(this::byMgid), known);
        ask(tenants().stream().map(Gid::ipoibBroadcast).map(this::byMgid), known);
        Map<Gid, GroupParameters> broadcasts = Map.copyOf(parameters);
        readGroupsOfPortsThatCannotRegisterAgain();
        if (!broadcasts.isEmpty()) {
            membership.takeover().noteMastersGroups(broadcasts, mlids);
        }
    }

    private Set<PKey> tenants() {
        return mirror.nodes().stream()
                .flatMap(node -> node.endPorts().stream())
                .flatMap(port -> Objects.requireNonNullElse(port.pKeys(), List.<PKey>of()).stream())
                .filter(PKey::isValid)
                .map(PKey::full)
                .filter(key -> !key.equals(PKey.DEFAULT))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Any other host joins again at a takeover, and is then told the new MLIDs of its groups. */
    private void readGroupsOfPortsThatCannotRegisterAgain() {
        Set<Lid> trees = new TreeSet<>();
        Set<Gid> foreign = new TreeSet<>();
        InheritedGroups.members(mirror)
                .forEach((mlid, ports) -> ports.stream()
                        .map(mirror::port)
                        .filter(port -> !port.info().has(Capability.CLIENT_REREGISTRATION))
                        .forEach(port -> {
                            trees.add(mlid);
                            Objects.requireNonNullElse(port.pKeys(), List.<PKey>of()).stream()
                                    .filter(key -> !own.isIn(key) && mlids.containsKey(Gid.ipoibBroadcast(key)))
                                    .forEach(key -> foreign.addAll(IpGroups.joinedBy(port.guid(), key)));
                        }));
        trees.removeAll(Set.copyOf(mlids.values()));
        ask(
                Stream.concat(
                        trees.stream().map(GroupReader::byMlid),
                        foreign.stream().map(this::byMgid)),
                Map.of());
    }

    private Mad byMgid(Gid mgid) {
        return own.isIn(IpGroups.keyOf(mgid).orElseThrow())
                ? Sa.request(
                        Method.GET,
                        McMemberRecord.TYPE.zero().with(McMemberRecord.MGID, mgid),
                        McMemberRecord.COMPONENTS.mask(McMemberRecord.MGID))
                : Sa.request(
                        Method.GET,
                        PathRecord.TYPE.zero().with(PathRecord.DGID, mgid),
                        PathRecord.COMPONENTS.mask(PathRecord.DGID));
    }

    private static Mad byMlid(Lid mlid) {
        return Sa.request(
                Method.GET,
                McMemberRecord.TYPE.zero().with(McMemberRecord.MLID, mlid.value()),
                McMemberRecord.COMPONENTS.mask(McMemberRecord.MLID));
    }

    /** @param known gives the Q_Keys that a path does not tell */
    private void ask(Stream<Mad> queries, Map<Gid, GroupParameters> known) {
        transport.exchange(
                ManagementClass.SUBNET_ADMINISTRATION,
                queries.limit(MAX_QUERIES)
                        .takeWhile(query -> !silent && !calledOff.getAsBoolean())
                        .iterator(),
                query -> new Request(sa, query).withRetries(1),
                (query, outcome) -> {
                    silent |= !(outcome instanceof Outcome.Answered);
                    try {
                        (query.carries(PathRecord.TYPE)
                                        ? outcome.attribute(PathRecord.TYPE).map(path -> asGroup(path, known))
                                        : outcome.attribute(McMemberRecord.TYPE))
                                .ifPresent(this::note);
                    } catch (MalformedMadException e) {
                        silent = true;
                    }
                });
    }

    private void note(McMemberRecord group) {
        Gid mgid = group.get(McMemberRecord.MGID);
        Lid mlid = new Lid(group.get(McMemberRecord.MLID));
        PKey key = new PKey(group.get(McMemberRecord.P_KEY));
        Optional<Mtu> mtu = Mtu.ofCode(group.get(McMemberRecord.MTU));
        Optional<Rate> rate = Rate.ofCode(group.get(McMemberRecord.RATE));
        if (mgid.isMulticast() && mlid.isMulticast() && key.isValid() && mtu.isPresent() && rate.isPresent()) {
            mlids.put(mgid, mlid);
            parameters.put(
                    mgid,
                    new GroupParameters(
                            key.full(),
                            group.get(McMemberRecord.Q_KEY),
                            mtu.get(),
                            rate.get(),
                            group.get(McMemberRecord.SL),
                            group.get(McMemberRecord.TRAFFIC_CLASS),
                            group.get(McMemberRecord.FLOW_LABEL),
                            group.get(McMemberRecord.HOP_LIMIT),
                            group.get(McMemberRecord.PACKET_LIFE)));
        }
    }

    private static McMemberRecord asGroup(PathRecord path, Map<Gid, GroupParameters> known) {
        GroupParameters earlier = known.getOrDefault(path.get(PathRecord.DGID), GroupParameters.DEFAULT);
        return McMemberRecord.TYPE
                .zero()
                .edit()
                .set(McMemberRecord.MGID, path.get(PathRecord.DGID))
                .set(McMemberRecord.MLID, path.get(PathRecord.DLID))
                .set(McMemberRecord.P_KEY, path.get(PathRecord.P_KEY))
                .set(McMemberRecord.Q_KEY, earlier.qKey())
                .set(McMemberRecord.MTU, path.get(PathRecord.MTU))
                .set(McMemberRecord.RATE, path.get(PathRecord.RATE))
                .set(McMemberRecord.SL, path.get(PathRecord.SL))
                .set(McMemberRecord.TRAFFIC_CLASS, path.get(PathRecord.TRAFFIC_CLASS))
                .set(McMemberRecord.FLOW_LABEL, path.get(PathRecord.FLOW_LABEL))
                .set(McMemberRecord.HOP_LIMIT, path.get(PathRecord.HOP_LIMIT))
                .set(McMemberRecord.PACKET_LIFE, path.get(PathRecord.PACKET_LIFE))
                .build();
    }
}
