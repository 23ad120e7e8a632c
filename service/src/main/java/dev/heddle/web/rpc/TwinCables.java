package dev.heddle.web.rpc;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.Twin;
import dev.heddle.ib.Guid;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.sim.Controls;
import dev.heddle.sim.Simulator;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ExecutionException;

/** The cables of a subnet on the simulator, which callers may cut, slow and mend. Changes hold this object's monitor. */
final class TwinCables {
    enum Action {
        CUT,
        SLOWED,
        RESTORED
    }

    private final Twin description;
    private final Subnet subnet;
    private final Simulator simulator;

    /** Tells it from another twin of the same name. */
    private final UUID life = UUID.randomUUID();

    @GuardedBy("this")
    private long changes;

    TwinCables(Twin description, Subnet subnet, Simulator simulator) {
        this.description = description;
        this.subnet = subnet;
        this.simulator = simulator;
    }

    Subnet subnet() {
        return subnet;
    }

    Link link(String field, String end) {
        return new Names(asBuilt(), subnet.snapshot().lids()).link(field, end);
    }

    /** With what is cut off, and with the names that the manager shows, which a map of names may have changed. */
    private Topology asBuilt() {
        Map<Guid, String> renamed = new HashMap<>();
        for (Node built : simulator.topology().nodes()) {
            subnet.history()
                    .lastSeen(built.guid())
                    .map(Node::description)
                    .filter(seen -> !seen.equals(built.description()))
                    .ifPresent(seen -> renamed.put(built.guid(), seen));
        }
        return simulator.topology().renamed(renamed);
    }

    synchronized Twin message() {
        return message(simulator.controls().cuts(), simulator.controls().slowed(), changes);
    }

    synchronized void requireCurrent(ChangeOptions options) {
        String etag = etag(changes);
        options.requireCurrent(() -> etag);
    }

    /** Returns the twin as the change leaves it. */
    synchronized Twin change(Link link, Action action, ChangeOptions options) {
        requireCurrent(options);
        Controls controls = simulator.controls();
        if (action == Action.SLOWED && !controls.canSlow(link.a())) {
            throw Errors.of(ErrorReason.NOT_ALLOWED, "link", "this link has no lower rate");
        }
        Set<Link> cut = new TreeSet<>(controls.cuts());
        Set<Link> slow = new TreeSet<>(controls.slowed());
        boolean differs =
                switch (action) {
                    case CUT -> cut.add(link);
                    case SLOWED -> slow.add(link);
                    case RESTORED -> {
                        boolean wasCut = cut.remove(link);
                        yield slow.remove(link) || wasCut;
                    }
                };
        long next = changes + (differs ? 1 : 0);
        if (!options.validateOnly()) {
            changes = next;
            switch (action) {
                case CUT -> controls.cut(link.a());
                case SLOWED -> controls.slow(link.a());
                case RESTORED -> {
                    controls.restoreRate(link.a());
                    controls.restore(link.a());
                }
            }
        }
        return message(cut, slow, next);
    }

    /** A sweep that came before a link had trained would take it for lost. */
    void awaitSweep(Action action) throws InterruptedException, ExecutionException {
        if (action != Action.CUT) {
            simulator.awaitTraining();
        }
        Streams.await(subnet.requestSweep(SweepKind.LIGHT, Caller.name()));
    }

    private Twin message(Collection<Link> cut, Collection<Link> slow, long changeCount) {
        Twin.Builder twin = description.toBuilder().setEtag(etag(changeCount));
        if (!cut.isEmpty() || !slow.isEmpty()) {
            Refs refs = new Refs(asBuilt(), subnet.snapshot().lids());
            cut.forEach(link -> twin.addCutLinks(refs.link(link)));
            slow.forEach(link -> twin.addSlowLinks(refs.link(link)));
        }
        return twin.build();
    }

    private String etag(long changeCount) {
        return life + "-" + changeCount;
    }
}
