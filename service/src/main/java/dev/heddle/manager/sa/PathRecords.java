package dev.heddle.manager.sa;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.GidField;
import dev.heddle.ib.sa.MultiPathRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.manager.sa.PathFinder.End;
import dev.heddle.policy.groups.Group;
import dev.heddle.policy.groups.Groups;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** PathRecord and MultiPathRecord queries: which ends they mean, and how many paths between them. */
final class PathRecords {
    private static final int MAX_PATHS = Search.MAX_BYTES / PathRecord.TYPE.size();

    private PathRecords() {}

    static Search<PathRecord> find(Query query, Groups groups) {
        Template<PathRecord> asked = query.template(PathRecord.TYPE, PathRecord.COMPONENTS);
        PathFinder finder = new PathFinder(query, asked);
        List<End> sources = ends(query, asked, PathRecord.SGID, PathRecord.SLID);
        if (isToGroup(asked)) {
            Optional<Group> group = group(asked, groups);
            List<End> senders = asked.has(PathRecord.SGID) || asked.has(PathRecord.SLID)
                    ? sources
                    : List.of(wholePort(query, query.requester()));
            return Search.over(
                    PathRecord.TYPE,
                    senders,
                    source -> group.map(to -> finder.toGroup(source, to)).orElse(List.of()));
        }
        List<End> destinations = ends(query, asked, PathRecord.DGID, PathRecord.DLID);
        int perPair = Search.wantsTable(query.mad()) ? pathsWanted(asked) : 1;
        if (sources.size() == 1 && destinations.size() == 1) {
            return Search.of(PathRecord.TYPE, finder.between(sources.get(0), destinations.get(0), perPair));
        }
        return Search.over(
                PathRecord.TYPE,
                pairs(query, sources, destinations),
                pair -> finder.between(pair.getKey(), pair.getValue(), perPair));
    }

    /** The paths between two Active ports that the query names. Absent if there is none, or it asks for anything else. */
    static Optional<Search<PathRecord>> findKnown(Query query) {
        Template<PathRecord> asked = query.template(PathRecord.TYPE, PathRecord.COMPONENTS);
        if (isToGroup(asked)
                || !(asked.has(PathRecord.SGID) || asked.has(PathRecord.SLID))
                || !(asked.has(PathRecord.DGID) || asked.has(PathRecord.DLID))) {
            return Optional.empty();
        }
        List<End> sources = ends(query, asked, PathRecord.SGID, PathRecord.SLID);
        List<End> destinations = ends(query, asked, PathRecord.DGID, PathRecord.DLID);
        if (!isOneActivePort(sources) || !isOneActivePort(destinations)) {
            return Optional.empty();
        }
        List<PathRecord> paths = new PathFinder(query, asked)
                .between(sources.get(0), destinations.get(0), Search.wantsTable(query.mad()) ? pathsWanted(asked) : 1);
        return paths.isEmpty() ? Optional.empty() : Optional.of(Search.of(PathRecord.TYPE, paths));
    }

    private static boolean isOneActivePort(List<End> ends) {
        return ends.size() == 1 && ends.get(0).port().port().isActive();
    }

    /** NumbPath is the total here. Each pair gives one path before any gives a second, and pairs take turns by port. */
    static Search<PathRecord> findBetweenSets(Query query) {
        Template<MultiPathRecord> sets = query.template(MultiPathRecord.TYPE, MultiPathRecord.COMPONENTS);
        if (!sets.hasAll(List.of(MultiPathRecord.SGID_COUNT, MultiPathRecord.DGID_COUNT))) {
            throw new SaException(Sa.INSUFFICIENT_COMPONENTS, "the counts of GIDs are missing");
        }
        Template<PathRecord> asked = new Template<>(
                sets.values().asPathRecord(), MultiPathRecord.asPathMask(sets.mask()), PathRecord.COMPONENTS);
        List<Gid> gids = MultiPathRecord.gids(query.mad());
        int sourceCount = sets.get(MultiPathRecord.SGID_COUNT);
        int total = Math.min(pathsWanted(asked), PathRecord.NUMB_PATH.max());
        PathFinder finder = new PathFinder(query, asked);
        List<List<PathRecord>> byPair = pairs(
                        query,
                        byGids(query, gids.subList(0, sourceCount)),
                        byGids(query, gids.subList(sourceCount, gids.size())))
                .stream()
                .map(pair -> finder.between(pair.getKey(), pair.getValue(), total))
                .filter(paths -> !paths.isEmpty())
                .limit(total)
                .toList();
        List<PathRecord> paths = new ArrayList<>();
        for (int round = 0; round < total; round++) {
            for (List<PathRecord> ofPair : byPair) {
                if (round < ofPair.size() && paths.size() < total) {
                    paths.add(ofPair.get(round));
                }
            }
        }
        return Search.of(PathRecord.TYPE, paths);
    }

    /** Every pair once, made on demand, in an order in which neighbours share neither port where that is possible. */
    private static List<Map.Entry<End, End>> pairs(Query query, List<End> sources, List<End> destinations) {
        // The work is counted in LIDs, since each pair of them is tried even if the query then rules it out.
        if (sources.stream().mapToLong(End::lids).sum()
                        * destinations.stream().mapToLong(End::lids).sum()
                > MAX_PATHS) {
            throw new SaException(
                    Search.wantsTable(query.mad()) ? Sa.NO_RESOURCES : Sa.TOO_MANY_RECORDS, "too many pairs of LIDs");
        }
        return new AbstractList<>() {
            @Override
            public Map.Entry<End, End> get(int index) {
                int source = index % sources.size();
                return Map.entry(
                        sources.get(source), destinations.get((source + index / sources.size()) % destinations.size()));
            }

            @Override
            public int size() {
                return sources.size() * destinations.size();
            }
        };
    }

    private static int pathsWanted(Template<PathRecord> asked) {
        int wanted = asked.getOr(PathRecord.NUMB_PATH, 0);
        return wanted == 0 ? Integer.MAX_VALUE : wanted;
    }

    private static boolean isToGroup(Template<PathRecord> asked) {
        return asked.has(PathRecord.DGID)
                ? asked.values().get(PathRecord.DGID).isMulticast()
                : new Lid(asked.getOr(PathRecord.DLID, 0)).isMulticast();
    }

    private static Optional<Group> group(Template<PathRecord> asked, Groups groups) {
        if (!asked.has(PathRecord.DGID)) {
            return groups.all().stream()
                    .filter(group -> asked.allows(PathRecord.DLID, group.mlid().value()))
                    .findFirst();
        }
        return Optional.of(groups.find(asked.values().get(PathRecord.DGID))
                .orElseThrow(() -> new SaException(Sa.INVALID_GID, "no such group")));
    }

    private static List<End> ends(
            Query query, Template<PathRecord> asked, GidField<PathRecord> gidField, Field<PathRecord> lidField) {
        if (asked.has(lidField)) {
            int lid = asked.get(lidField);
            Endpoint port = query.endpoints().withLid(lid);
            if (port == null) {
                return List.of();
            }
            List<End> named = asked.has(gidField) ? byGidOrRouter(query, asked, gidField) : withAliases(query, port);
            return named.stream()
                    .filter(end -> end.port().lid().equals(port.lid()))
                    .map(end -> new End(port, end.gid(), lid, 1))
                    .toList();
        }
        if (asked.has(gidField)) {
            return byGidOrRouter(query, asked, gidField);
        }
        return query.endpoints().all().stream()
                .filter(query.requester()::sees)
                .flatMap(port -> withAliases(query, port).stream())
                .toList();
    }

    /** A path to another subnet ends at a router's LID. */
    private static List<End> byGidOrRouter(Query query, Template<PathRecord> asked, GidField<PathRecord> field) {
        Gid gid = asked.values().get(field);
        Optional<Endpoint> router =
                field.equals(PathRecord.DGID) && !query.endpoints().isInSubnet(gid)
                        ? query.endpoints().routerTo(gid, query.requester())
                        : Optional.empty();
        return router.map(port -> List.of(new End(port, gid, port.baseLid(), port.lidCount())))
                .orElseGet(() -> byGid(query, gid));
    }

    /** A table has the paths of each of a port's GIDs. A Get takes one record, and so only the port's own. */
    private static List<End> withAliases(Query query, Endpoint port) {
        return !Search.wantsTable(query.mad())
                ? List.of(wholePort(query, port))
                : query.endpoints().gidsOf(port).stream()
                        .map(gid -> new End(port, gid, port.baseLid(), port.lidCount()))
                        .toList();
    }

    /** The port with a GID of this subnet, if there is one. */
    private static List<End> byGid(Query query, Gid gid) {
        if (!query.endpoints().isInSubnet(gid)) {
            throw new SaException(Sa.INVALID_GID, "the GID is not of this subnet");
        }
        Endpoint port = query.endpoints().answeringTo(gid.guid());
        return port == null ? List.of() : List.of(new End(port, gid, port.baseLid(), port.lidCount()));
    }

    /** A port that the requester may not see counts as absent, or the status would give it away. */
    private static List<End> byGids(Query query, List<Gid> gids) {
        return gids.stream()
                .map(gid -> byGid(query, gid).stream()
                        .filter(end -> query.requester().sees(end.port()))
                        .findFirst()
                        .orElseThrow(() -> new SaException(Sa.INVALID_GID, "no port has the GID")))
                .toList();
    }

    private static End wholePort(Query query, Endpoint port) {
        return new End(port, query.endpoints().gidOf(port.guid()), port.baseLid(), port.lidCount());
    }
}
