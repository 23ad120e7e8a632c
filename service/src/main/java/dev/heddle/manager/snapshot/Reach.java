package dev.heddle.manager.snapshot;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.model.fabric.Aliases;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.policy.services.Service;
import dev.heddle.policy.services.ServiceId;
import dev.heddle.policy.services.Services;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Whether a client's port can connect to a service on a server's port, by what the fabric has acknowledged.
 *
 * @param pKey the client's key for the partition that they share, or {@link PKey#NONE}
 * @param wayBack whether it is the route from the server that is broken
 */
public record Reach(
        Guid client, Guid server, boolean registered, Outcome outcome, String cause, PKey pKey, boolean wayBack) {
    /** In the order in which a connection meets them. */
    public enum Outcome {
        PORT_DOWN,
        NO_SHARED_PARTITION,
        NO_ROUTE,
        REACHABLE
    }

    /** The pair that gets farthest. If some of the servers have registered the service, only they count. */
    public static Reach best(
            Snapshot snapshot,
            Services services,
            Aliases aliases,
            List<Guid> clients,
            List<Guid> servers,
            ServiceId id) {
        List<Guid> listening = servers.stream()
                .filter(server -> !services.at(server, id).isEmpty())
                .toList();
        Reach best = null;
        for (Guid server : listening.isEmpty() ? servers : listening) {
            List<Service> entries = aliases.guidsOf(server).stream()
                    .flatMap(guid -> services.at(guid, id).stream())
                    .toList();
            for (Guid client : clients) {
                Reach reach = new Check(snapshot, client, server, entries, PKey.NONE).run();
                if (reach.outcome == Outcome.REACHABLE) {
                    return reach;
                }
                best = best == null || reach.outcome.compareTo(best.outcome) > 0 ? reach : best;
            }
        }
        return Objects.requireNonNull(best, "no ports to check");
    }

    /** Whatever listens there. With {@link PKey#NONE} any partition will do. */
    public static Reach between(Snapshot snapshot, Guid client, Guid server, PKey partition) {
        return new Check(snapshot, client, server, List.of(), partition).run();
    }

    /** The client's keys with which it can talk to the server, in the order in which the SA tries them. */
    public static List<PKey> sharedKeys(Snapshot snapshot, Guid client, Guid server) {
        return new Check(snapshot, client, server, List.of(), PKey.NONE).sharedKeys();
    }

    public String explanation() {
        return registered ? cause : "the service is not registered; " + cause;
    }

    private record Check(Snapshot snapshot, Guid client, Guid server, List<Service> entries, PKey partition) {
        Reach run() {
            Optional<String> down = whyDown("client", client).or(() -> whyDown("server", server));
            if (down.isPresent()) {
                return result(Outcome.PORT_DOWN, down.get(), PKey.NONE, false);
            }
            List<PKey> shared = sharedKeys();
            Optional<PKey> key = shared.stream().filter(this::isOfferedIn).findFirst();
            if (key.isEmpty()) {
                String cause = shared.isEmpty()
                        ? "the ports share no partition in which one of them is a full member"
                        : "the ports cannot talk in the service's partition "
                                + entries.get(0).pKey().limited();
                return result(Outcome.NO_SHARED_PARTITION, cause, PKey.NONE, false);
            }
            if (!isRouted(client, server)) {
                return result(Outcome.NO_ROUTE, "there is no route to the server", key.get(), false);
            }
            return isRouted(server, client)
                    ? result(Outcome.REACHABLE, "the fabric carries traffic both ways", key.get(), false)
                    : result(Outcome.NO_ROUTE, "there is no route back to the client", key.get(), true);
        }

        List<PKey> sharedKeys() {
            return keys(client).stream()
                    .filter(key -> !partition.isValid() || key.partition() == partition.partition())
                    .filter(key -> keys(server).stream().anyMatch(key::admits))
                    .toList();
        }

        private Reach result(Outcome outcome, String cause, PKey key, boolean wayBack) {
            return new Reach(client, server, !entries.isEmpty(), outcome, cause, key, wayBack);
        }

        private Optional<String> whyDown(String role, Guid guid) {
            Optional<FabricPort> port = port(guid);
            return port.filter(FabricPort::isActive).isPresent()
                    ? Optional.empty()
                    : Optional.of("the " + role + "'s port " + guid + " is "
                            + port.map(found -> "in state " + found.state()).orElse("not on the fabric"));
        }

        private boolean isOfferedIn(PKey key) {
            return entries.isEmpty()
                    || entries.stream()
                            .map(Service::pKey)
                            .anyMatch(offered -> !offered.isValid() || offered.partition() == key.partition());
        }

        private boolean isRouted(Guid from, Guid to) {
            return snapshot.tracer()
                    .summarize(
                            snapshot.lids().lidOf(from).value(),
                            snapshot.lids().lidOf(to).value())
                    .isDelivered();
        }

        private List<PKey> keys(Guid guid) {
            return port(guid).map(FabricPort::pKeys).orElse(List.of(PKey.DEFAULT));
        }

        private Optional<FabricPort> port(Guid guid) {
            return snapshot.topology()
                    .endPort(guid)
                    .flatMap(port -> snapshot.fabric().port(port.id()));
        }
    }
}
