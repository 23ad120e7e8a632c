package dev.heddle.manager.diagnosis;

import dev.heddle.analysis.PathTrace;
import dev.heddle.ib.Guid;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.topology.EndPort;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The routes within groups of ports, by the acknowledged tables: all of them, or an even sample of too many. */
final class RouteSample {
    static final int MAX_ROUTES = 200_000;

    /** Each source sends to each destination. */
    record Group(List<EndPort> sources, List<EndPort> destinations) {}

    @FunctionalInterface
    interface Visitor {
        /** @param sources the group's ports on one switch, which share their routes */
        void visit(List<EndPort> sources, EndPort destination, PathTrace trace);
    }

    private record Starts(Collection<List<EndPort>> bySwitch, List<EndPort> destinations) {}

    private final Snapshot snapshot;
    private final List<Starts> groups;
    private final int stride;

    /** @param groups of ports that are in the snapshot */
    RouteSample(Snapshot snapshot, List<Group> groups) {
        this.snapshot = snapshot;
        this.groups = groups.stream()
                .map(group -> new Starts(bySwitch(group.sources()).values(), group.destinations()))
                .toList();
        long routes = this.groups.stream()
                .mapToLong(group ->
                        (long) group.bySwitch().size() * group.destinations().size())
                .sum();
        this.stride = (int) (1 + routes / MAX_ROUTES);
    }

    boolean isComplete() {
        return stride == 1;
    }

    void forEach(Runnable checkpoint, Visitor visitor) {
        int offset = 0;
        for (Starts group : groups) {
            for (List<EndPort> sources : group.bySwitch()) {
                checkpoint.run();
                for (int i = offset++ % stride; i < group.destinations().size(); i += stride) {
                    EndPort destination = group.destinations().get(i);
                    sources.stream()
                            .filter(source -> !source.guid().equals(destination.guid()))
                            .findFirst()
                            .ifPresent(source -> visitor.visit(
                                    sources,
                                    destination,
                                    snapshot.tracer()
                                            .trace(source, snapshot.lids().lidOf(destination.guid()))));
                }
            }
        }
    }

    private static Map<Guid, List<EndPort>> bySwitch(List<EndPort> ports) {
        return ports.stream()
                .collect(Collectors.groupingBy(HostPaths::attachment, LinkedHashMap::new, Collectors.toList()));
    }
}
