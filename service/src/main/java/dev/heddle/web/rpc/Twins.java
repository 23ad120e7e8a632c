package dev.heddle.web.rpc;

import dev.heddle.api.v1.ErrorReason;
import dev.heddle.format.RootedTopology;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.manager.sweep.SweepSettings;
import dev.heddle.manager.whatif.SidePool;
import dev.heddle.manager.whatif.Twin;
import dev.heddle.manager.whatif.TwinSize;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.sim.Simulator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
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
            return describe(asked.toBuilder().clearCutLinks().clearSlowLinks().clearEtag(), id, settings.routing());
        }
    }

    record Entry(String id, TwinSize size, TwinCables cables) {}

    private final Subnets subnets;
    private final Views views;
    private final SidePool pool = new SidePool();
    private final NavigableMap<String, Entry> byId = new ConcurrentSkipListMap<>();
    private final Map<String, TwinCables> configured = new ConcurrentHashMap<>();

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
        byId.values().stream().map(Entry::size).reduce(size, TwinSize::plus).requireAllowed();
    }

    synchronized Entry add(Order order) {
        requireRoom(order.id(), TwinSize.of(order.fabric().topology()));
        Twin twin = Errors.checking(
                "twin",
                () -> Twin.open(order.id(), order.fabric(), order.settings(), order.qosRules(), order.jobs(), pool));
        Entry entry = new Entry(
                order.id(), twin.size(), new TwinCables(order.message().build(), twin.subnet(), twin.simulator()));
        subnets.add(twin.subnet(), twin.simulator());
        byId.put(order.id(), entry);
        return entry;
    }

    synchronized void remove(Entry entry, ChangeOptions options) {
        entry.cables().requireCurrent(options);
        if (!options.validateOnly() && byId.remove(entry.id(), entry)) {
            subnets.remove(entry.id());
        }
    }

    /** One that was made through the API. */
    Entry get(String name) {
        Entry entry = byId.get(idIn(name));
        if (entry == null) {
            throw Errors.notFound("name", "there is no twin '" + idIn(name) + "'");
        }
        return entry;
    }

    /** Those of a twin, or of a configured subnet on the simulator. */
    synchronized TwinCables cables(String name) {
        String id = idIn(name);
        Optional<Subnet> subnet = subnets.find(id);
        if (byId.containsKey(id) || subnet.isEmpty()) {
            return get(name).cables();
        }
        Simulator simulator = subnets.simulator(id)
                .orElseThrow(() -> Errors.of(
                        ErrorReason.NOT_ALLOWED,
                        "name",
                        "the subnet '" + id + "' is not simulated; make a twin of it, and try things there"));
        RoutingPolicy routing = subnet.get().settings().sweeps().routing();
        return configured.computeIfAbsent(
                id,
                any -> new TwinCables(
                        describe(dev.heddle.api.v1.Twin.newBuilder(), id, routing)
                                .build(),
                        subnet.get(),
                        simulator));
    }

    private static dev.heddle.api.v1.Twin.Builder describe(
            dev.heddle.api.v1.Twin.Builder twin, String id, RoutingPolicy routing) {
        routing.maxVls().ifPresent(twin::setMaxVls);
        return twin.setName(PREFIX + id)
                .setSubnet("subnets/" + id)
                .clearEngines()
                .addAllEngines(routing.engines());
    }

    private static String idIn(String name) {
        if (!name.startsWith(PREFIX)) {
            throw Errors.invalid("name", "must look like twins/ID, not '" + name + "'");
        }
        return name.substring(PREFIX.length());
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
