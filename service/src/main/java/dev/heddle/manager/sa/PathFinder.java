package dev.heddle.manager.sa;

import dev.heddle.analysis.PathSummary;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Selector;
import dev.heddle.manager.snapshot.PathQos;
import dev.heddle.policy.groups.Group;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.partition.PathLimits;
import dev.heddle.policy.qos.PathDemand;
import dev.heddle.policy.qos.QosLevel;
import dev.heddle.policy.qos.QosMatcher;
import dev.heddle.policy.services.ServiceId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Makes the PathRecords between two ports that meet one query's demands. */
final class PathFinder {
    private static final long SERVICE_ID_MASK = PathRecord.COMPONENTS.mask(PathRecord.SERVICE_ID);

    private static final PathRecord BLANK = PathRecord.TYPE
            .zero()
            .edit()
            .set(PathRecord.MTU_SELECTOR, Selector.EXACTLY.code())
            .set(PathRecord.RATE_SELECTOR, Selector.EXACTLY.code())
            .set(PathRecord.PACKET_LIFE_SELECTOR, Selector.EXACTLY.code())
            .build();

    /** One end of a path: a port, the GID by which the query knows it, and the LIDs that it leaves open. */
    record End(Endpoint port, Gid gid, int firstLid, int lids) {}

    /** What a path offers within its limits and the query's demands. */
    private record Offer(int sl, Mtu mtu, Rate rate, int life) {}

    private final Query query;
    private final Template<PathRecord> asked;
    private final Demand<Mtu> mtu;
    private final Demand<Rate> rate;
    private final Demand<Integer> life;
    private final PathQos qos;
    private final PathDemand demand;

    PathFinder(Query query, Template<PathRecord> asked) {
        this.query = query;
        this.asked = asked;
        mtu = Demand.mtu(asked, PathRecord.MTU_SELECTOR, PathRecord.MTU);
        rate = Demand.rate(asked, PathRecord.RATE_SELECTOR, PathRecord.RATE);
        life = Demand.life(asked, PathRecord.PACKET_LIFE_SELECTOR, PathRecord.PACKET_LIFE);
        qos = query.snapshot().pathQos();
        demand = qos.matcher() == null ? PathDemand.NONE : demandOf(asked);
    }

    /** Like OpenSM, rules take no half of a service ID for the whole. */
    private static PathDemand demandOf(Template<PathRecord> asked) {
        return new PathDemand(
                (asked.mask() & SERVICE_ID_MASK) == SERVICE_ID_MASK
                        ? new ServiceId(asked.values().get(PathRecord.SERVICE_ID))
                        : null,
                asked.has(PathRecord.QOS_CLASS) ? OptionalInt.of(asked.get(PathRecord.QOS_CLASS)) : OptionalInt.empty(),
                asked.has(PathRecord.P_KEY) ? new PKey(asked.get(PathRecord.P_KEY)) : null);
    }

    /** Up to {@code most} paths. Those that share no LID come first, as they are the likeliest to share no link. */
    List<PathRecord> between(End source, End destination, int most) {
        List<PathRecord> paths = new ArrayList<>(1);
        if (source.firstLid() == destination.firstLid()
                && !source.port().guid().equals(destination.port().guid())) {
            // Until a sweep has mended a LID that two ports hold, it leads to neither for certain.
            return paths;
        }
        QosLevel level = level(source.port(), destination.port());
        PKey key = sharedKey(source.port(), destination.port(), level);
        int diagonal = Math.min(source.lids(), destination.lids());
        for (int shift = 0; key.isValid() && shift < Math.max(source.lids(), destination.lids()); shift++) {
            for (int i = 0; i < diagonal && paths.size() < most; i++) {
                boolean shiftSource = source.lids() > destination.lids();
                int slid = source.firstLid() + (shiftSource ? (i + shift) % source.lids() : i);
                int dlid = destination.firstLid() + (shiftSource ? i : (i + shift) % destination.lids());
                path(source, slid, destination, dlid, key, level).ifPresent(path -> paths.add(path.build()));
            }
        }
        return paths;
    }

    /** The one path from a port to a group, which has the group's parameters. */
    List<PathRecord> toGroup(End source, Group group) {
        GroupParameters parameters = group.parameters();
        int sl = query.slOf(group);
        boolean fits = query.requester().isIn(parameters.pKey())
                && query.requester().sees(source.port())
                && source.port().isIn(parameters.pKey())
                && new PKey(asked.getOr(PathRecord.P_KEY, parameters.pKey().value())).partition()
                        == parameters.pKey().partition()
                && asked.allows(PathRecord.DLID, group.mlid().value())
                && asked.allows(PathRecord.SL, sl)
                && mtu.accepts(parameters.mtu())
                && rate.accepts(parameters.rate())
                && life.accepts(parameters.packetLife());
        return !fits
                ? List.of()
                : List.of(BLANK.edit()
                        .set(PathRecord.SGID, source.gid())
                        .set(PathRecord.SLID, source.firstLid())
                        .set(PathRecord.DGID, group.mgid())
                        .set(PathRecord.DLID, group.mlid().value())
                        .set(PathRecord.FLOW_LABEL, parameters.flowLabel())
                        .set(PathRecord.HOP_LIMIT, parameters.hopLimit())
                        .set(PathRecord.TRAFFIC_CLASS, parameters.trafficClass())
                        .set(PathRecord.P_KEY, parameters.pKey().value())
                        .set(PathRecord.SL, sl)
                        .set(PathRecord.MTU, parameters.mtu().code())
                        .set(PathRecord.RATE, parameters.rate().code())
                        .set(PathRecord.PACKET_LIFE, parameters.packetLife())
                        .build());
    }

    /** Absent without a QoS policy. */
    private @Nullable QosLevel level(Endpoint source, Endpoint destination) {
        QosMatcher matcher = qos.matcher();
        return matcher == null
                ? null
                : matcher.match(demand, source.guid(), source.pKeys(), destination.guid(), destination.pKeys())
                        .level();
    }

    /** The key that was asked for, or else the source's first that works; {@link PKey#NONE} if there is none. */
    private PKey sharedKey(Endpoint source, Endpoint destination, @Nullable QosLevel level) {
        if (!query.requester().sees(source) || !query.requester().sees(destination)) {
            return PKey.NONE;
        }
        if (asked.has(PathRecord.P_KEY)) {
            PKey key = new PKey(asked.get(PathRecord.P_KEY));
            return source.meets(destination, key) && (level == null || level.allows(key)) ? key : PKey.NONE;
        }
        return PathQos.firstKey(source.pKeys(), destination.pKeys(), level);
    }

    private Optional<Editor<PathRecord>> path(
            End source, int slid, End destination, int dlid, PKey key, @Nullable QosLevel level) {
        PathSummary route = query.endpoints().allPathsArrive()
                ? query.snapshot().tracer().summarizeProven(slid, dlid)
                : query.snapshot().tracer().summarizeBothWays(slid, dlid);
        boolean mustReverse = asked.getOr(PathRecord.REVERSIBLE, 0) != 0;
        boolean reversible = route.isDelivered();
        if (!reversible && !mustReverse) {
            route = query.snapshot().tracer().summarize(slid, dlid);
        }
        Offer offer = offer(source.port(), destination.port(), route, key, level);
        if (offer == null || discards(slid, dlid, offer.sl)) {
            return Optional.empty();
        }
        reversible = reversible
                && !discards(dlid, slid, offer.sl)
                && (level == null || levelAllowsReverse(source.port(), slid, destination.port(), dlid, route, level));
        if (mustReverse && !reversible) {
            return Optional.empty();
        }
        return Optional.of(BLANK.edit()
                .set(
                        PathRecord.SERVICE_ID,
                        asked.has(PathRecord.SERVICE_ID) ? asked.values().get(PathRecord.SERVICE_ID) : 0)
                .set(PathRecord.SGID, source.gid())
                .set(PathRecord.DGID, destination.gid())
                .set(PathRecord.SLID, slid)
                .set(PathRecord.DLID, dlid)
                .set(
                        PathRecord.HOP_LIMIT,
                        query.endpoints().isInSubnet(destination.gid()) ? 0 : PathRecord.HOP_LIMIT.max())
                .set(PathRecord.REVERSIBLE, reversible)
                .set(PathRecord.P_KEY, key.value())
                .set(PathRecord.SL, offer.sl)
                .set(PathRecord.MTU, offer.mtu.code())
                .set(PathRecord.RATE, offer.rate.code())
                .set(PathRecord.PACKET_LIFE, offer.life));
    }

    private boolean discards(int from, int to, int sl) {
        return qos.discarding(from, to, sl).isPresent();
    }

    /** As under OpenSM, a path is reversible only if the same query with its ends swapped would be answered. */
    private boolean levelAllowsReverse(
            Endpoint from, int fromLid, Endpoint to, int toLid, PathSummary route, QosLevel forward) {
        QosLevel back = level(to, from);
        if (forward.equals(back)) {
            return true;
        }
        PKey key = sharedKey(to, from, back);
        Offer offer = key.isValid() ? offer(to, from, route, key, back) : null;
        return offer != null && !discards(toLid, fromLid, offer.sl);
    }

    /** Null if the path cannot meet the query. On one VL and without a policy, a host may have the SL that it asks for. */
    private @Nullable Offer offer(
            Endpoint source, Endpoint destination, PathSummary route, PKey key, @Nullable QosLevel level) {
        int sl = qos.serviceLevel(
                route.serviceLevel(),
                level,
                asked.getOr(PathRecord.SL, query.partitions().serviceLevel(key)));
        PathLimits limits = PathQos.limits(query.partitions(), key, level);
        Optional<Mtu> pathMtu = Demand.bestMtu(mtu, limits.cap(route.mtu()));
        Optional<Rate> pathRate =
                Demand.bestRate(rate, limits.cap(route.rate()), code -> source.knows(code) && destination.knows(code));
        Optional<Integer> pathLife =
                Demand.bestLife(life, source.baseLid() == destination.baseLid() ? 0 : qos.packetLife(level));
        return route.isDelivered()
                        && asked.allows(PathRecord.SL, sl)
                        && pathMtu.isPresent()
                        && pathRate.isPresent()
                        && pathLife.isPresent()
                ? new Offer(sl, pathMtu.get(), pathRate.get(), pathLife.get())
                : null;
    }
}
