package dev.heddle.manager.snapshot;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.model.fabric.Aliases;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.policy.qos.PathDemand;
import dev.heddle.policy.services.Service;
import dev.heddle.policy.services.ServiceId;
import dev.heddle.policy.services.Services;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Whether a client's port can connect to a service on a server's port, by what the fabric has acknowledged.
 *
 * @param pKey the client's key for the partition that they share, or {@link PKey#NONE}
 * @param wayBack whether it is the path from the server that is broken or denied
 */
public record Reach(
        Guid client, Guid server, boolean registered, Outcome outcome, String cause, PKey pKey, boolean wayBack) {
    /** In the order in which a connection meets them. */
    public enum Outcome {
        PORT_DOWN,
        NO_SHARED_PARTITION,
        NO_ROUTE,
        DENIED_BY_QOS,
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
                .filter(server -> !entriesAt(server, id, services, aliases).isEmpty())
                .toList();
        Reach best = null;
        for (Guid server : listening.isEmpty() ? servers : listening) {
            List<Service> entries = entriesAt(server, id, services, aliases);
            for (Guid client : clients) {
                Reach reach = new Check(snapshot, client, server, entries, id, PKey.NONE).run();
                if (reach.outcome == Outcome.REACHABLE) {
                    return reach;
                }
                best = best == null || reach.outcome.compareTo(best.outcome) > 0 ? reach : best;
            }
        }
        return Objects.requireNonNull(best, "no ports to check");
    }

    private static List<Service> entriesAt(Guid server, ServiceId id, Services services, Aliases aliases) {
        return aliases.guidsOf(server).stream()
                .flatMap(guid -> services.at(guid, id).stream())
                .toList();
    }

    /** Whatever listens there. With {@link PKey#NONE} any partition will do. */
    public static Reach between(Snapshot snapshot, Guid client, Guid server, PKey partition) {
        return new Check(snapshot, client, server, List.of(), null, partition).run();
    }

    /** The client's keys with which it can talk to the server, in the order in which the SA tries them. */
    public static List<PKey> sharedKeys(Snapshot snapshot, Guid client, Guid server) {
        return new Check(snapshot, client, server, List.of(), null, PKey.NONE).sharedKeys();
    }

    public String explanation() {
        return registered ? cause : "the service is not registered; " + cause;
    }

    private record Check(
            Snapshot snapshot,
            Guid client,
            Guid server,
            List<Service> entries,
            @Nullable ServiceId service,
            PKey partition) {
        Reach run() {
            Optional<String> down = whyDown("client", client).or(() -> whyDown("server", server));
            if (down.isPresent()) {
                return result(Outcome.PORT_DOWN, down.get(), PKey.NONE, false);
            }
            List<PKey> shared = sharedKeys();
            List<PKey> offered = shared.stream().filter(this::isOfferedIn).toList();
            Optional<PKey> key = offered.stream()
                    .filter(each -> denial(each).isEmpty())
                    .findFirst()
                    .or(() -> offered.stream().findFirst());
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
            if (!isRouted(server, client)) {
                return result(Outcome.NO_ROUTE, "there is no route back to the client", key.get(), true);
            }
            return denial(key.get())
                    .map(denial -> result(Outcome.DENIED_BY_QOS, denial.cause(), key.get(), denial.wayBack()))
                    .orElseGet(
                            () -> result(Outcome.REACHABLE, "the fabric carries traffic both ways", key.get(), false));
        }

        private Optional<QosDenial> denial(PKey key) {
            return QosDenial.between(
                    snapshot,
                    new PathDemand(service, OptionalInt.empty(), key),
                    new QosDenial.End(client, keys(client)),
                    new QosDenial.End(server, keys(server)));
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
