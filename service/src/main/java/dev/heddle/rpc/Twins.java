package dev.heddle.rpc;

import dev.heddle.format.RootedTopology;
import dev.heddle.sim.Controls;
import dev.heddle.subnet.Subnet;
import dev.heddle.sweep.SweepSettings;
import dev.heddle.whatif.SidePool;
import dev.heddle.whatif.Twin;
import dev.heddle.whatif.TwinSize;
import io.grpc.Status.Code;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.springframework.stereotype.Component;

/** The subnets that are twins. They share one allowance of size, and one small pool to plan in. */
@Component
final class Twins implements AutoCloseable {
    private static final String PREFIX = "twins/";

    /** A twin as it was asked for. */
    record Order(String id, dev.heddle.api.v1.Twin asked, RootedTopology fabric, SweepSettings settings) {
        dev.heddle.api.v1.Twin.Builder message() {
            var message = asked.toBuilder()
                    .setName(PREFIX + id)
                    .setSubnet("subnets/" + id)
                    .clearCutLinks()
                    .clearEngines()
                    .addAllEngines(settings.routing().engines());
            settings.routing().maxVls().ifPresent(message::setMaxVls);
            return message;
        }
    }

    record Entry(Order order, Twin twin) {
        Subnet subnet() {
            return twin.subnet();
        }

        Controls controls() {
            return twin.simulator().controls();
        }

        /** Over the fabric as it was built, so that what is cut off can still be named. */
        Names names() {
            return new Names(order.fabric().topology(), subnet().snapshot().lids());
        }

        dev.heddle.api.v1.Twin message() {
            Refs refs = new Refs(order.fabric().topology(), subnet().snapshot().lids());
            return order.message()
                    .addAllCutLinks(controls().cuts().stream().map(refs::link).toList())
                    .build();
        }
    }

    private final Subnets subnets;
    private final SidePool pool = new SidePool();
    private final NavigableMap<String, Entry> byId = new ConcurrentSkipListMap<>();

    Twins(Subnets subnets) {
        this.subnets = subnets;
    }

    /** Refuses a twin whose name is bad or taken, or that does not fit beside the others. */
    void requireRoom(String id, TwinSize size) {
        if (!Subnets.isName(id)) {
            throw Errors.invalid("twin_id", Subnets.NAME_RULE);
        }
        if (subnets.view(id).isPresent()) {
            throw Errors.of(Code.ALREADY_EXISTS, "twin_id", "there is a subnet '" + id + "' already");
        }
        byId.values().stream()
                .map(entry -> entry.twin().size())
                .reduce(size, TwinSize::plus)
                .requireAllowed();
    }

    synchronized Entry add(Order order) {
        requireRoom(order.id(), TwinSize.of(order.fabric().topology()));
        Twin twin = Errors.checking("twin", () -> Twin.open(order.id(), order.fabric(), order.settings(), pool));
        Entry entry = new Entry(order, twin);
        subnets.add(twin.subnet(), twin.simulator());
        byId.put(order.id(), entry);
        return entry;
    }

    synchronized void remove(Entry entry) {
        if (byId.remove(entry.order().id(), entry)) {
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
        all().forEach(this::remove);
        pool.close();
    }
}
