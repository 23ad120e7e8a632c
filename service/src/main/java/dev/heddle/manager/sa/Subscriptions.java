package dev.heddle.manager.sa;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.sa.InformInfo;
import dev.heddle.ib.sa.InformInfoRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.pcollections.TreePMap;

/** InformInfo requests, and the subscriptions that they leave. Only the SA's thread uses it. */
final class Subscriptions {
    private final PortLimits limits;
    private TreePMap<Guid, List<Subscription>> byPort = TreePMap.empty();
    private volatile int count;

    Subscriptions(PortLimits limits) {
        this.limits = limits;
    }

    int count() {
        return count;
    }

    /** Each port's subscriptions, as they are now. */
    Collection<List<Subscription>> byPort() {
        return byPort.values();
    }

    Search<InformInfo> set(Query query) {
        InformInfo info = query.mad().attribute(InformInfo.TYPE);
        if (info.get(InformInfo.SUBSCRIBE) > 1 || info.get(InformInfo.IS_GENERIC) > 1) {
            throw SaException.invalid("a flag is neither 0 nor 1");
        }
        Guid subscriber = query.requester().guid();
        List<Subscription> held = new ArrayList<>(byPort.getOrDefault(subscriber, List.of()));
        boolean hadIt = held.removeIf(subscription -> subscription.asksTheSameAs(info));
        if (info.isSet(InformInfo.SUBSCRIBE)) {
            requireVisibleSubject(query, info);
            if (!hadIt) {
                limits.requireRoom(PortLimit.SUBSCRIPTIONS, query.requester(), held.size());
            }
            Address address = query.incoming().from();
            held.add(new Subscription(
                    subscriber,
                    info.with(InformInfo.QUEUE_PAIR, address.queuePair() & InformInfo.QUEUE_PAIR.max()),
                    address,
                    query.trusted()));
        } else if (!hadIt) {
            throw SaException.invalid("the port has no such subscription");
        }
        replace(subscriber, held);
        return Search.of(info);
    }

    Search<InformInfoRecord> find(Query query) {
        Template<InformInfoRecord> asked = query.template(InformInfoRecord.TYPE, InformInfoRecord.COMPONENTS);
        return Search.over(InformInfoRecord.TYPE, byPort(), held -> {
            Endpoint port = query.endpoints().withGuid(held.get(0).subscriber());
            if (port == null || !query.requester().sees(port)) {
                return List.of();
            }
            return IntStream.range(0, held.size())
                    .mapToObj(number -> {
                        InformInfo info = held.get(number).info();
                        return InformInfoRecord.of(
                                query.endpoints().gidOf(port.guid()),
                                number,
                                query.trusted() ? info : info.with(InformInfo.QUEUE_PAIR, 0));
                    })
                    .filter(asked::matches)
                    .toList();
        });
    }

    void forget(Guid port) {
        replace(port, List.of());
    }

    private void replace(Guid port, List<Subscription> held) {
        int before = byPort.getOrDefault(port, List.of()).size();
        byPort = held.isEmpty() ? byPort.minus(port) : byPort.plus(port, List.copyOf(held));
        count = count + held.size() - before;
    }

    /** A range of LIDs needs no check, since each Report goes only to those who can see its subject. No notice is about an alias. */
    private static void requireVisibleSubject(Query query, InformInfo info) {
        Gid gid = info.get(InformInfo.GID);
        if (!gid.isZero() && !gid.isMulticast()) {
            Endpoint port = query.endpoints().withGid(gid);
            if (port == null
                    || !port.guid().equals(gid.guid())
                    || !query.requester().sees(port)) {
                throw SaException.invalid("the GID is unknown, or in none of the requester's partitions");
            }
        }
    }
}
