package dev.heddle.manager.sa;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.GidField;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.sa.GuidInfoRecord;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.MultiPathRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.ServiceRecord;
import dev.heddle.ib.transport.Incoming;
import dev.heddle.policy.aliases.AliasRegistry;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Holds the requests that a new master cannot answer until it has read the aliases of running ports. The first such
 * request starts that reading, so a fabric that never asks about an unknown GUID is never read. Only the SA's thread uses it.
 */
final class AliasWait {
    private static final int MAX_HELD = 4096;
    private static final int MAX_PER_PORT = 128;

    private final AliasRegistry registry;
    private final SaCounters counters;
    private final Set<Incoming> held = new LinkedHashSet<>();
    private final Multiset<Guid> senders = HashMultiset.create();
    private long readings;

    AliasWait(AliasRegistry registry, SaCounters counters) {
        this.registry = registry;
        this.counters = counters;
    }

    /** Returns whether the request must wait, and has been kept or dropped. A port's changes keep their order. */
    boolean holds(RecordKind kind, Query query) {
        Guid sender = query.requester().guid();
        if (!(query.isChange() && senders.contains(sender)) && !(registry.anyUnread() && mustWait(kind, query))) {
            return false;
        }
        if (held.contains(query.incoming())) {
            counters.count(SaCounters.RequestOutcome.DROPPED_DUPLICATE);
        } else if (held.size() >= MAX_HELD || senders.count(sender) >= MAX_PER_PORT) {
            counters.count(SaCounters.RequestOutcome.DROPPED_OVERLOAD);
        } else {
            held.add(query.incoming());
            senders.add(sender);
        }
        return true;
    }

    /** The requests to try again, once further tables have been read. */
    List<Incoming> release() {
        long now = registry.readings();
        if (now == readings) {
            return List.of();
        }
        readings = now;
        List<Incoming> requests = List.copyOf(held);
        clear();
        return requests;
    }

    void clear() {
        held.clear();
        senders.clear();
    }

    private boolean mustWait(RecordKind kind, Query query) {
        return switch (kind) {
            case GUID_INFO -> waitsForTable(query);
            case PATH -> {
                Template<PathRecord> asked = query.template(PathRecord.TYPE, PathRecord.COMPONENTS);
                yield waitsFor(query, asked, PathRecord.SGID) || waitsFor(query, asked, PathRecord.DGID);
            }
            case MULTI_PATH -> MultiPathRecord.gids(query.mad()).stream().anyMatch(gid -> waitsFor(query, gid));
            case MULTICAST_MEMBER ->
                waitsFor(
                        query, query.template(McMemberRecord.TYPE, McMemberRecord.COMPONENTS), McMemberRecord.PORT_GID);
            case SERVICE ->
                waitsFor(
                        query, query.template(ServiceRecord.TYPE, ServiceRecord.COMPONENTS), ServiceRecord.SERVICE_GID);
            default -> false;
        };
    }

    private <A extends Attribute<A>> boolean waitsFor(Query query, Template<A> asked, GidField<A> field) {
        return asked.has(field) && waitsFor(query, asked.values().get(field));
    }

    /** An unknown GID is most often the requester's own. */
    private boolean waitsFor(Query query, Gid gid) {
        if (!query.endpoints().isInSubnet(gid) || query.endpoints().withGid(gid) != null) {
            return false;
        }
        return registry.awaitsTableOf(query.requester().guid()) || registry.awaitsTables();
    }

    /** A host that only repeats what its port holds does not wait for other ports. */
    private boolean waitsForTable(Query query) {
        Template<GuidInfoRecord> asked = GuidRecords.asked(query);
        if (!asked.has(GuidInfoRecord.LID)) {
            return !query.isChange() && registry.awaitsTables();
        }
        Endpoint port = query.endpoints().withLid(asked.get(GuidInfoRecord.LID));
        return port != null
                && (registry.awaitsTableOf(port.guid())
                        || (query.mad().method() == Method.SET && !repeats(asked, port) && registry.awaitsTables()));
    }

    private boolean repeats(Template<GuidInfoRecord> asked, Endpoint port) {
        return GuidRecords.slots(asked, port).stream()
                .allMatch(slot -> registry.view()
                        .at(port.guid(), slot.index())
                        .filter(alias -> slot.wanted().isZero() || slot.wanted().equals(alias.guid()))
                        .isPresent());
    }
}
