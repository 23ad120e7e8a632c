package dev.heddle.policy.services;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.sa.ServiceRecord;
import dev.heddle.policy.audit.AuditEntry;
import dev.heddle.policy.audit.AuditNames;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.services.Service.Announced;
import dev.heddle.policy.services.Service.Registered;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.RefusedException.Reason;
import dev.heddle.util.change.Resource;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.Transaction;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The owner of one subnet's services. Readers take a view and never wait. An operator's change is stored before it
 * takes effect, and hosts go on announcing meanwhile.
 *
 * <p>Changes fail as {@link PolicyReplica#change} says.
 */
public final class ServiceRegistry {
    /** The limit holds for operators and for hosts each, so that neither can crowd out the other. */
    public static final int MAX_ENTRIES = 131_072;

    /** The most that a ServiceRecord can say. */
    public static final Duration MAX_LEASE = Duration.ofSeconds(0xFFFF_FFFEL);

    private static final int MAX_OWNER = 256;

    private final ServiceStore store;
    private final InstantSource clock;
    private final PolicyReplica replica;
    private final ServiceTable table = new ServiceTable();

    /** Starts empty: the replica brings in what is stored. */
    public ServiceRegistry(ServiceStore store, PolicyReplica replica, InstantSource clock) {
        this.store = store;
        this.replica = replica;
        this.clock = clock;
        replica.follow(Resource.SERVICES, (revision, whole) -> table.replaceRegistered(store.load(), clock.instant()));
    }

    /** Entries stay until {@link #expire} has been called after the end of their lease. */
    public Services services() {
        return table.view();
    }

    /** As {@link #services}, but throws {@link StoreException} unless the registered ones are known to be current. */
    public Services knownServices() {
        replica.requireKnown(Resource.SERVICES);
        return services();
    }

    /**
     * Registers a listener. If its owner has it already, the two share the entry, and the longer lease holds.
     *
     * @param lease null for no end
     */
    public Registered register(
            Guid port,
            ServiceId id,
            PKey pKey,
            String name,
            String owner,
            @Nullable Duration lease,
            ChangeOptions options) {
        requireName(name);
        requireOwner(owner);
        Registered wanted = new Registered(port, id, pKey, name, owner, 1, expiryOf(lease), 0);
        return change("registered", options, () -> {
            Optional<Registered> present = services().registered(port, id);
            if (present.isPresent()) {
                return share(present.get(), wanted);
            }
            if (table.registeredCount() >= MAX_ENTRIES) {
                throw new RefusedException(Reason.EXHAUSTED, "at most " + MAX_ENTRIES + " services can be registered");
            }
            return wanted;
        });
    }

    /** Starts the lease anew, without adding a holder. */
    public Registered renew(Guid port, ServiceId id, String owner, @Nullable Duration lease, ChangeOptions options) {
        return change("renewed", options, () -> {
            Registered service = owned(port, id, owner);
            options.requireCurrent(service::etag);
            Instant expiry = expiryOf(lease);
            // One holder must not cut short the lease of another.
            return service.held(service.holders(), service.holders() > 1 ? later(service.expiry(), expiry) : expiry);
        });
    }

    /** Takes one holder away. The entry is gone if the result has none. */
    public Registered unregister(Guid port, ServiceId id, String owner, ChangeOptions options) {
        return change("left by one of its holders", options, () -> {
            Registered service = owned(port, id, owner);
            options.requireCurrent(service::etag);
            return service.held(service.holders() - 1, service.expiry());
        });
    }

    /** The entry that a host's record would become, with its lease starting now. */
    public Announced entryFor(ServiceRecord content, Guid sender) {
        int lease = content.get(ServiceRecord.LEASE);
        return new Announced(
                content,
                sender,
                lease == ServiceRecord.INDEFINITE_LEASE
                        ? null
                        : clock.instant().plusSeconds(Integer.toUnsignedLong(lease)));
    }

    /** Adds a host's record, in place of any with the same ID, GID and P_Key. */
    public void announce(Announced service) {
        if (!table.announce(service, MAX_ENTRIES)) {
            throw new RefusedException(Reason.EXHAUSTED, "hosts can announce at most " + MAX_ENTRIES + " services");
        }
    }

    /** How many of the hosts' records this port has set. */
    public int announcedBy(Guid sender) {
        return table.announcedBy(sender);
    }

    public void withdraw(Announced service) {
        table.remove(service);
    }

    /** Drops the entries whose lease has ended. It never touches the store. */
    public void expire() {
        table.expire(clock.instant());
    }

    /** What is left of an entry's lease, as a ServiceRecord says it. */
    public int leaseSeconds(Service service) {
        Instant expiry = service.expiry();
        return expiry == null
                ? ServiceRecord.INDEFINITE_LEASE
                : (int) Math.max(
                        0,
                        Duration.between(clock.instant(), expiry)
                                .plusSeconds(1)
                                .minusNanos(1)
                                .toSeconds());
    }

    public static String requireName(String name) {
        return requireText("name", name, ServiceRecord.NAME.length());
    }

    public static String requireOwner(String owner) {
        return requireText("owner", owner, MAX_OWNER);
    }

    public static Duration requireLease(Duration lease) {
        if (lease.compareTo(Duration.ofSeconds(1)) < 0 || lease.compareTo(MAX_LEASE) > 0) {
            throw new RefusedException(Reason.INVALID, "a lease lasts from 1 to " + MAX_LEASE.toSeconds() + " seconds");
        }
        return lease;
    }

    private Registered change(String verb, ChangeOptions options, Supplier<Registered> plan) {
        return replica.change(Resource.SERVICES, Transaction.Basis.EDIT, transaction -> {
            expire();
            Registered service = plan.get().withRevision(transaction.revision());
            if (options.validateOnly()) {
                return service;
            }
            if (service.holders() == 0) {
                options.commit(
                        transaction,
                        names -> entry(service, "deleted", names),
                        () -> store.delete(service.port(), service.id()));
                table.remove(service);
            } else {
                options.commit(
                        transaction, names -> entry(service, verb, names), () -> store.save(service, clock.instant()));
                table.put(service);
            }
            return service;
        });
    }

    private static AuditEntry entry(Registered service, String verb, AuditNames names) {
        String lease = service.holders() == 0 || service.expiry() == null ? "" : ", until " + service.expiry();
        return new AuditEntry(
                "service " + service.id() + " on " + names.node(service.port()) + " " + verb + lease,
                names.endPorts(List.of(service.port())).in(Set.of(service.pKey())));
    }

    private static Registered share(Registered present, Registered wanted) {
        String listener = present.id() + " on port " + present.port();
        if (!present.owner().equals(wanted.owner())) {
            throw new RefusedException(Reason.ALREADY_EXISTS, listener + " belongs to '" + present.owner() + "'");
        }
        if (!present.pKey().equals(wanted.pKey())
                || !(wanted.name().isEmpty() || wanted.name().equals(present.name()))) {
            throw new RefusedException(
                    Reason.ALREADY_EXISTS, listener + " is registered with another name or partition");
        }
        return present.held(present.holders() + 1, later(present.expiry(), wanted.expiry()));
    }

    private Registered owned(Guid port, ServiceId id, String owner) {
        Registered service = services()
                .registered(port, id)
                .orElseThrow(() -> new RefusedException(
                        Reason.NOT_FOUND,
                        id + " was not registered on port " + port + " through the API, or its lease has ended"));
        if (!service.owner().equals(owner)) {
            throw new RefusedException(
                    Reason.NOT_ALLOWED, id + " on port " + port + " belongs to '" + service.owner() + "'");
        }
        return service;
    }

    /** In whole milliseconds, as the store keeps it. */
    private @Nullable Instant expiryOf(@Nullable Duration lease) {
        return lease == null ? null : clock.instant().plus(requireLease(lease)).truncatedTo(ChronoUnit.MILLIS);
    }

    private static @Nullable Instant later(@Nullable Instant one, @Nullable Instant other) {
        return one == null || other == null ? null : Collections.max(List.of(one, other));
    }

    private static String requireText(String field, String text, int mostBytes) {
        if (text.getBytes(StandardCharsets.UTF_8).length > mostBytes
                || text.chars().anyMatch(Character::isISOControl)) {
            throw new RefusedException(
                    Reason.INVALID,
                    "the " + field + " may have up to " + mostBytes + " bytes, and no control characters");
        }
        return text;
    }
}
