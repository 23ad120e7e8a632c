package dev.heddle.manager.sweep;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.GuidInfo;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.port.PortException;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.Alias;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.aliases.AliasRegistry;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Keeps the ports' GUIDInfo tables and the registry of aliases in step. Its SMPs go out between sweeps, a few at a time. */
final class AliasTables {
    private static final Logger LOG = System.getLogger(AliasTables.class.getName());

    /** A repair waits for no more than about this many Gets, and as many Sets. */
    private static final int BLOCKS_PER_STEP = 128;

    private static final int FAILURES_BEFORE_EVENT = 3;

    private final AliasRegistry registry;
    private final EventLog events;
    private final Publisher publisher;
    private boolean hasSeenFabric;

    /** It lasts for one term as master. */
    AliasTables(SweepContext context, Publisher publisher) {
        this.registry = context.aliases();
        this.events = context.events();
        this.publisher = publisher;
    }

    /** Takes in which ports have come and gone since the last snapshot, before a sweep brings any up. It sends nothing. */
    void follow(Fabric fabric, Topology topology) {
        for (Guid port : registry.view().ports()) {
            if (topology.endPort(port).isEmpty()) {
                registry.left(port, lastKeys(port));
            }
        }
        Fabric before = hasSeenFabric ? publisher.snapshot().fabric() : Fabric.EMPTY;
        hasSeenFabric = true;
        for (FabricNode node : fabric.changedSince(before)) {
            for (FabricPort port : node.endPorts()) {
                // A port's own GUID comes before any other port's alias.
                registry.view().find(port.guid()).ifPresent(registry::delete);
                if (capacityOf(port) <= 1) {
                    continue;
                }
                if (port.state().compareTo(PortState.ARMED) < 0) {
                    registry.cameUp(port.guid(), lastKeys(port.guid()));
                } else if (before.port(node.idOf(port))
                        .filter(was -> was.guid().equals(port.guid()))
                        .isEmpty()) {
                    registry.foundRunning(port.guid());
                }
            }
        }
    }

    /** Writes and reads some of the tables that are due. */
    void serve(SweepRun run) {
        write(
                run.session(),
                firstOf(
                        registry.dueForWriting(BLOCKS_PER_STEP),
                        port -> registry.unwrittenBlocks(port.guid()).size()));
        read(run, firstOf(registry.dueForReading(BLOCKS_PER_STEP), port -> blocksOf(run, port)));
    }

    /** As many of these ports as one step has blocks for, less those that are gone. */
    private List<EndPort> firstOf(List<Guid> due, ToIntFunction<EndPort> blocks) {
        List<EndPort> ports = new ArrayList<>();
        int total = 0;
        for (Guid guid : due) {
            EndPort port = publisher.snapshot().topology().endPort(guid).orElse(null);
            if (port == null) {
                registry.left(guid, List.of());
            } else if (total < BLOCKS_PER_STEP) {
                ports.add(port);
                total += blocks.applyAsInt(port);
            }
        }
        return ports;
    }

    private void write(SmpSession session, List<EndPort> ports) {
        Map<Guid, Map<Integer, GuidInfo>> acknowledged = new HashMap<>();
        Set<Guid> complete = new HashSet<>();
        exchange(
                session,
                ports,
                port -> ifStillThere(session, port, () -> {
                    Map<Integer, GuidInfo> blocks = registry.unwrittenBlocks(port.guid());
                    Map<Integer, GuidInfo> taken = acknowledged.computeIfAbsent(port.guid(), any -> new HashMap<>());
                    blocks.forEach((block, guids) -> session.set(port.id(), guids, block, shown -> {
                        if (!shown.equals(guids)) {
                            throw new MalformedMadException("the port shows other GUIDs");
                        }
                        taken.put(block, guids);
                        if (taken.size() == blocks.size()) {
                            complete.add(port.guid());
                        }
                    }));
                }));
        for (EndPort port : ports) {
            if (complete.contains(port.guid())) {
                registry.written(port.guid(), acknowledged.getOrDefault(port.guid(), Map.of()));
            } else if (registry.writingFailed(port.guid()) == FAILURES_BEFORE_EVENT) {
                report(port, "has not taken its alias GUIDs, and is tried again" + causeAt(session, port));
            }
        }
    }

    /** When SMPs are called off, the ports that were not served count as failed, and so wait before their next turn. */
    private static void exchange(SmpSession session, List<EndPort> ports, Consumer<EndPort> step) {
        try {
            session.forEach(ports, step);
        } catch (CancellationException | PortException e) {
            LOG.log(Level.DEBUG, "The SMPs for alias GUIDs were called off", e);
        }
    }

    /** The route may be seconds old, and a cable that has been moved since would take the GUIDs to another host. */
    private static void ifStillThere(SmpSession session, EndPort port, Runnable then) {
        session.get(port.id(), NodeInfo.TYPE, 0, info -> {
            requireOwn(port, info.portGuid());
            then.run();
        });
    }

    /** Block 0 goes first, since it tells whether the port answers, and whether it is the right one. */
    private void read(SweepRun run, List<EndPort> ports) {
        SmpSession session = run.session();
        Map<Guid, Map<Integer, GuidInfo>> tables = new HashMap<>();
        exchange(
                session,
                ports,
                port -> session.get(port.id(), GuidInfo.TYPE, 0, first -> {
                    requireOwn(port, first.guid(0));
                    Map<Integer, GuidInfo> table = tables.computeIfAbsent(port.guid(), any -> new TreeMap<>());
                    table.put(0, first);
                    IntStream.range(1, blocksOf(run, port))
                            .forEach(block ->
                                    session.get(port.id(), GuidInfo.TYPE, block, guids -> table.put(block, guids)));
                }));
        for (EndPort port : ports) {
            Map<Integer, GuidInfo> table = tables.getOrDefault(port.guid(), Map.of());
            if (table.size() >= blocksOf(run, port)) {
                adopt(port, table, capacityOf(run.mirror().port(port.id())));
            } else if (registry.readingFailed(port.guid())) {
                report(port, "does not tell its alias GUIDs, so its host must register them" + causeAt(session, port));
            }
        }
    }

    private void adopt(EndPort port, Map<Integer, GuidInfo> table, int capacity) {
        List<Alias> found = new ArrayList<>();
        for (int index = 1; index < capacity; index++) {
            Guid guid = Objects.requireNonNull(table.get(index / GuidInfo.GUIDS_PER_BLOCK))
                    .guid(index % GuidInfo.GUIDS_PER_BLOCK);
            if (Alias.isUsable(guid)
                    && publisher.snapshot().topology().endPort(guid).isEmpty()) {
                found.add(new Alias(guid, port.guid(), index));
            }
        }
        registry.adopt(port.guid(), found).stream()
                .findFirst()
                .ifPresent(twin -> report(
                        port,
                        "holds alias GUID " + twin.guid() + ", and so does port "
                                + registry.view().portOf(twin.guid()) + "; it goes to the first that registers it"));
    }

    private static void requireOwn(EndPort port, Guid shown) {
        if (!shown.equals(port.guid())) {
            throw new MalformedMadException("port " + shown + " answers in its place");
        }
    }

    private List<PKey> lastKeys(Guid guid) {
        Snapshot last = publisher.snapshot();
        return last.topology()
                .endPort(guid)
                .flatMap(port -> last.fabric().port(port.id()))
                .map(FabricPort::pKeys)
                .orElse(List.of());
    }

    private static int blocksOf(SweepRun run, EndPort port) {
        return GuidInfo.blocksFor(capacityOf(run.mirror().port(port.id())));
    }

    private static int capacityOf(FabricPort port) {
        return port.info().get(PortInfo.GUID_CAP);
    }

    private static String causeAt(SmpSession session, EndPort port) {
        return session.failures().all().stream()
                .filter(problem -> problem.port().equals(port.id()))
                .map(problem -> ": " + problem.detail())
                .findFirst()
                .orElse("");
    }

    private void report(EndPort port, String what) {
        events.add(
                EventType.ALIAS_REFUSED,
                "port " + port.guid() + " (" + port.node().description() + ") " + what,
                port.id());
    }
}
