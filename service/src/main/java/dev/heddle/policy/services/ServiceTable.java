package dev.heddle.policy.services;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.heddle.ib.Guid;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The services in memory. Its monitor guards every change, and is never held while a database is waited for. */
final class ServiceTable {
    private final NavigableSet<Service> leased =
            new TreeSet<>(Comparator.comparing((Service service) -> Objects.requireNonNull(service.expiry()))
                    .thenComparing(ServiceKey::of));
    private volatile Services view = Services.NONE;
    private final Multiset<Guid> senders = HashMultiset.create();

    Services view() {
        return view;
    }

    synchronized int registeredCount() {
        return view.all().size() - senders.size();
    }

    synchronized int announcedBy(Guid sender) {
        return senders.count(sender);
    }

    /** Returns false, having changed nothing, if hosts would then have more than {@code most} entries. */
    synchronized boolean announce(Service.Announced service, int most) {
        boolean fits = senders.size() < most || view.replacedBy(service).isPresent();
        if (fits) {
            put(service);
        }
        return fits;
    }

    /** Adds an entry, in place of any with its key. */
    synchronized void put(Service service) {
        Optional<Service> replaced = view.replacedBy(service);
        if (!replaced.equals(Optional.of(service))) {
            replaced.ifPresent(this::uncount);
            view = view.with(service);
            if (service instanceof Service.Announced announced) {
                senders.add(announced.sender());
            }
            if (service.expiry() != null) {
                leased.add(service);
            }
        }
    }

    /** Removes the entry with this one's key, if there is any. */
    synchronized void remove(Service service) {
        view.replacedBy(service).ifPresent(present -> {
            uncount(present);
            view = view.without(present);
        });
    }

    synchronized void replaceRegistered(List<Service.Registered> stored, Instant now) {
        Set<Service> current = new LinkedHashSet<>(stored);
        current.removeIf(service -> hasExpired(service, now));
        view.all().stream()
                .filter(service -> service instanceof Service.Registered && !current.contains(service))
                .forEach(this::remove);
        current.forEach(this::put);
    }

    synchronized void expire(Instant now) {
        while (!leased.isEmpty() && hasExpired(leased.first(), now)) {
            remove(leased.first());
        }
    }

    private void uncount(Service service) {
        if (service instanceof Service.Announced announced) {
            senders.remove(announced.sender());
        }
        if (service.expiry() != null) {
            leased.remove(service);
        }
    }

    private static boolean hasExpired(Service service, Instant now) {
        Instant expiry = service.expiry();
        return expiry != null && !expiry.isAfter(now);
    }
}
