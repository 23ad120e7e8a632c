package dev.heddle.manager.snapshot;

import dev.heddle.format.Place;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.qos.PathDemand;
import dev.heddle.policy.qos.QosLevel;
import dev.heddle.policy.qos.QosMatcher;
import java.util.List;
import java.util.Optional;

/**
 * Why the QoS policy leaves two ports no reversible path, which is the kind that Linux asks for.
 *
 * @param wayBack whether it is the level of the path from the server that is in the way
 */
record QosDenial(String cause, boolean wayBack) {
    /** A port, with the P_Keys that it holds. */
    record End(Guid port, List<PKey> keys) {}

    /** @param demand names a key with which the two can talk */
    static Optional<QosDenial> between(Snapshot snapshot, PathDemand demand, End client, End server) {
        QosMatcher matcher = snapshot.pathQos().matcher();
        if (matcher == null) {
            return Optional.empty();
        }
        QosLevel there = matcher.match(demand, client.port, client.keys, server.port, server.keys)
                .level();
        QosLevel back = matcher.match(demand, server.port, server.keys, client.port, client.keys)
                .level();
        // The replies of a connection carry the SL of its path.
        return causeOf(snapshot, there, demand, client, server)
                .or(() -> causeOf(snapshot, there, demand, server, client))
                .map(cause -> new QosDenial(cause, false))
                .or(() -> causeOf(snapshot, back, demand, server, client).map(cause -> new QosDenial(cause, true)));
    }

    private static Optional<String> causeOf(Snapshot snapshot, QosLevel level, PathDemand demand, End from, End to) {
        String lead = "the SA gives no path, since QoS level " + Place.quote(level.name());
        PKey key = demand.pKey();
        if (key != null && !level.allows(key)) {
            return Optional.of(lead + " does not allow partition " + key.limited());
        }
        Optional<PortId> discarding = snapshot.pathQos()
                .discarding(
                        snapshot.lids().lidOf(from.port).value(),
                        snapshot.lids().lidOf(to.port).value(),
                        level.sl());
        return discarding.map(port -> lead + " has SL " + level.sl() + ", which does not get past "
                + snapshot.topology().labels().of(port));
    }
}
