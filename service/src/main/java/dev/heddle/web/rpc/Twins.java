package dev.heddle.web.rpc;

import dev.heddle.api.v1.ErrorReason;
import dev.heddle.format.RootedTopology;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.manager.sweep.SweepSettings;
import dev.heddle.manager.whatif.SidePool;
import dev.heddle.manager.whatif.Twin;
import dev.heddle.manager.whatif.TwinSize;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.sim.Controls;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/**
 * The subnets that are twins. They share one allowance of size, and one small pool to plan in. Changes hold this
 * object's monitor, and any thread may read.
 */
@Component
final class Twins implements AutoCloseable {
    private static final String PREFIX = "twins/";

    /** A twin as it was asked for. */
    record Order(
            String id,
            dev.heddle.api.v1.Twin asked,
            RootedTopology fabric,
            SweepSettings settings,
            QosRules qosRules,
            List<Job> jobs) {
        dev.heddle.api.v1.Twin.Builder message() {
            var message = asked.toBuilder()
                    .setName(PREFIX + id)
                    .setSubnet("subnets/" + id)
                    .clearCutLinks()
                    .clearEtag()
                    .clearEngines()
                    .addAllEngines(settings.routing().engines());
            settings.routing().maxVls().ifPresent(message::setMaxVls);
            return message;
        }
    }

    /** @param life tells it from another twin of the same name */
    record Entry(Order order, Twin twin, UUID life, AtomicLong changes) {
        Subnet subnet() {
            return twin.subnet();
        }

        Controls controls() {
            return twin.simulator().controls();
        }

        /** Names refer to the fabric as it was built, so that what is cut off can still be named. */
        Names names() {
            return new Names(order.fabric().topology(), subnet().snapshot().lids());
        }

        dev.heddle.api.v1.Twin message() {
            return message(controls().cuts(), changes.get());
        }

        private dev.heddle.api.v1.Twin message(List<Link> cuts, long changeCount) {
            Refs refs = new Refs(order.fabric().topology(), subnet().snapshot().lids());
            return order.message()
                    .addAllCutLinks(cuts.stream().map(refs::link).toList())
                    .setEtag(etag(changeCount))
                    .build();
        }

        private String etag(long changeCount) {
            return life + "-" + changeCount;
        }

        private void requireCurrent(ChangeOptions options) {
            options.requireCurrent(() -> etag(changes.get()));
        }
    }

    private final Subnets subnets;
    private final Views views;
    private final SidePool pool = new SidePool();
    private final NavigableMap<String, Entry> byId = new ConcurrentSkipListMap<>();

    Twins(Views views) {
        this.subnets = views.subnets();
        this.views = views;
    }

    /** Refuses a twin whose name is bad or taken, or that does not fit beside the others. */
    void requireRoom(String id, TwinSize size) {
        if (!Subnets.isName(id)) {
            throw Errors.invalid("twin_id", Subnets.NAME_RULE);
        }
        if (views.of(id).isPresent()) {
            throw Errors.of(ErrorReason.ALREADY_EXISTS, "twin_id", "there is a subnet '" + id + "' already");
        }
        byId.values().stream()
                .map(entry -> entry.twin().size())
                .reduce(size, TwinSize::plus)
                .requireAllowed();
    }

    synchronized Entry add(Order order) {
        requireRoom(order.id(), TwinSize.of(order.fabric().topology()));
        Twin twin = Errors.checking(
                "twin",
                () -> Twin.open(order.id(), order.fabric(), order.settings(), order.qosRules(), order.jobs(), pool));
        Entry entry = new Entry(order, twin, UUID.randomUUID(), new AtomicLong());
        subnets.add(twin.subnet(), twin.simulator());
        byId.put(order.id(), entry);
        return entry;
    }

    /** Cuts or mends a cable, and returns the twin as that leaves it. */
    synchronized dev.heddle.api.v1.Twin recable(Entry entry, Link link, boolean cut, ChangeOptions options) {
        entry.requireCurrent(options);
        Set<Link> cuts = new TreeSet<>(entry.controls().cuts());
        boolean differs = cut ? cuts.add(link) : cuts.remove(link);
        long changes = entry.changes().get() + (differs ? 1 : 0);
        if (!options.validateOnly()) {
            entry.changes().set(changes);
            Consumer<PortId> action = cut ? entry.controls()::cut : entry.controls()::restore;
            action.accept(link.a());
        }
        return entry.message(List.copyOf(cuts), changes);
    }

    synchronized void remove(Entry entry, ChangeOptions options) {
        entry.requireCurrent(options);
        if (!options.validateOnly() && byId.remove(entry.order().id(), entry)) {
            subnets.remove(entry.order().id());
        }
    }

    Entry get(String name) {
        if (!name.startsWith(PREFIX)) {
            throw Errors.invalid("name", "must look like twins/ID, not '" + name + "'");
        }
        Entry entry = byId.get(name.substring(PREFIX.length()));
        if (entry == null) {
            throw Errors.notFound("name", "there is no twin '" + name.substring(PREFIX.length()) + "'");
        }
        return entry;
    }

    List<Entry> all() {
        return List.copyOf(byId.values());
    }

    @Override
    public void close() {
        all().forEach(entry -> remove(entry, ChangeOptions.APPLY));
        pool.close();
    }
}
