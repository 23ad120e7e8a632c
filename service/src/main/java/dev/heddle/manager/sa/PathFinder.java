package dev.heddle.manager.sa;

import dev.heddle.analysis.PathSummary;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Selector;
import dev.heddle.policy.groups.Group;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.partition.PathLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Makes the PathRecords between two ports that meet one query's demands. */
final class PathFinder {
    /**
     * Hosts derive their acknowledgement timeout from PacketLifeTime, so a small value would break connections under
     * load.
     */
    private static final int PACKET_LIFE = GroupParameters.DEFAULT_PACKET_LIFE;

    private static final PathRecord BLANK = PathRecord.TYPE
            .zero()
            .edit()
            .set(PathRecord.MTU_SELECTOR, Selector.EXACTLY.code())
            .set(PathRecord.RATE_SELECTOR, Selector.EXACTLY.code())
            .set(PathRecord.PACKET_LIFE_SELECTOR, Selector.EXACTLY.code())
            .build();

    /** One end of a path: a port, the GID by which the query knows it, and the LIDs that it leaves open. */
    record End(Endpoint port, Gid gid, int firstLid, int lids) {}

    private final Query query;
    private final Template<PathRecord> asked;
    private final Demand<Mtu> mtu;
    private final Demand<Rate> rate;
    private final Demand<Integer> life;

    PathFinder(Query query, Template<PathRecord> asked) {
        this.query = query;
        this.asked = asked;
        mtu = Demand.mtu(asked, PathRecord.MTU_SELECTOR, PathRecord.MTU);
        rate = Demand.rate(asked, PathRecord.RATE_SELECTOR, PathRecord.RATE);
        life = Demand.life(asked, PathRecord.PACKET_LIFE_SELECTOR, PathRecord.PACKET_LIFE);
    }

    /** Up to {@code most} paths. Those that share no LID come first, as they are the likeliest to share no link. */
    List<PathRecord> between(End source, End destination, int most) {
        List<PathRecord> paths = new ArrayList<>(1);
        if (source.firstLid() == destination.firstLid()
                && !source.port().guid().equals(destination.port().guid())) {
            // Until a sweep has mended a LID that two ports hold, it leads to neither for certain.
            return paths;
        }
        PKey key = sharedKey(source.port(), destination.port());
        int diagonal = Math.min(source.lids(), destination.lids());
        for (int shift = 0; key.isValid() && shift < Math.max(source.lids(), destination.lids()); shift++) {
            for (int i = 0; i < diagonal && paths.size() < most; i++) {
                boolean shiftSource = source.lids() > destination.lids();
                int slid = source.firstLid() + (shiftSource ? (i + shift) % source.lids() : i);
                int dlid = destination.firstLid() + (shiftSource ? i : (i + shift) % destination.lids());
                path(source, slid, destination, dlid, key).ifPresent(path -> paths.add(path.build()));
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

    /** The key that was asked for, or else the source's first that works; {@link PKey#NONE} if there is none. */
    private PKey sharedKey(Endpoint source, Endpoint destination) {
        if (!query.requester().sees(source) || !query.requester().sees(destination)) {
            return PKey.NONE;
        }
        if (asked.has(PathRecord.P_KEY)) {
            PKey key = new PKey(asked.get(PathRecord.P_KEY));
            return source.meets(destination, key) ? key : PKey.NONE;
        }
        for (PKey key : source.pKeys()) {
            if (destination.admits(key)) {
                return key;
            }
        }
        return PKey.NONE;
    }

    private Optional<Editor<PathRecord>> path(End source, int slid, End destination, int dlid, PKey key) {
        PathSummary route = query.endpoints().allPathsArrive()
                ? query.snapshot().tracer().summarizeProven(slid, dlid)
                : query.snapshot().tracer().summarizeBothWays(slid, dlid);
        boolean reversible = route.isDelivered();
        if (!reversible && asked.getOr(PathRecord.REVERSIBLE, 0) == 0) {
            route = query.snapshot().tracer().summarize(slid, dlid);
        }
        int sl = serviceLevel(route, key);
        PathLimits limits = query.partitions().limits(key);
        Optional<Mtu> pathMtu = Demand.bestMtu(mtu, limits.cap(route.mtu()));
        Optional<Rate> pathRate = Demand.bestRate(
                rate,
                limits.cap(route.rate()),
                code -> source.port().knows(code) && destination.port().knows(code));
        boolean loopback = source.port().baseLid() == destination.port().baseLid();
        Optional<Integer> pathLife = Demand.bestLife(life, loopback ? 0 : PACKET_LIFE);
        if (!route.isDelivered()
                || !asked.allows(PathRecord.SL, sl)
                || pathMtu.isEmpty()
                || pathRate.isEmpty()
                || pathLife.isEmpty()) {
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
                .set(PathRecord.HOP_LIMIT, query.endpoints().isInSubnet(destination.gid()) ? 0 : PathRecord.HOP_LIMIT.max())
                .set(PathRecord.REVERSIBLE, reversible)
                .set(PathRecord.P_KEY, key.value())
                .set(PathRecord.SL, sl)
                .set(PathRecord.MTU, pathMtu.get().code())
                .set(PathRecord.RATE, pathRate.get().code())
                .set(PathRecord.PACKET_LIFE, pathLife.get()));
    }

    /** On one VL any SL is sound, so a host may have the one that it asks for. */
    private int serviceLevel(PathSummary route, PKey key) {
        return query.routingOwnsSls()
                ? route.serviceLevel()
                : asked.getOr(PathRecord.SL, query.partitions().serviceLevel(key));
    }
}
