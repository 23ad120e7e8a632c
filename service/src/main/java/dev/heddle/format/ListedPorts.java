package dev.heddle.format;

import com.google.common.collect.Comparators;
import dev.heddle.format.NodeDraft.Address;
import dev.heddle.format.NodeDraft.Cable;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.NodeType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes nodes of a file that has a line for each port and no node GUIDs. Ports are taken to be on one adapter when they
 * have one description and their GUIDs count up with their numbers; the adapter gets the lowest.
 */
final class ListedPorts {
    private static final int MAX_PORTS = 1 << 21;

    record End(NodeType type, Lid lid, int port, Guid guid, String description) {}

    private record Entry(
            Place place,
            End near,
            Guid farGuid,
            int farPort,
            @Nullable LinkRate rate) {}

    private record Adapter(long guidLessPort, String description) {
        static Adapter of(End end) {
            return new Adapter(end.guid.value() - end.port, end.description);
        }
    }

    private final TopologyDraft draft;
    private final List<Entry> cabled = new ArrayList<>();
    private final List<Runnable> uncabled = new ArrayList<>();

    ListedPorts(TopologyDraft draft) {
        this.draft = draft;
    }

    static void requireRoom(Place place, int listed) {
        if (listed >= MAX_PORTS) {
            throw place.error("a topology can list at most " + MAX_PORTS + " ports");
        }
    }

    void addCabled(Place place, End near, Guid farGuid, int farPort, @Nullable LinkRate rate) {
        requireRoom(place, cabled.size() + uncabled.size());
        if (near.port == 0 || farPort == 0) {
            throw place.error("port 0 of a switch takes no cable");
        }
        cabled.add(new Entry(place, near, farGuid, farPort, rate));
    }

    /** Such a line tells how many ports a switch has, and nothing of an adapter. */
    void addUncabled(Place place, End near) {
        requireRoom(place, cabled.size() + uncabled.size());
        if (near.type == NodeType.SWITCH) {
            uncabled.add(() -> node(place, near, near.guid));
        }
    }

    void finish() {
        Map<Guid, Guid> nodeOfPort = adapterGuids();
        for (Entry entry : cabled) {
            End near = entry.near;
            Cable cable = new Cable(
                    entry.place,
                    new Address(near.guid, near.lid, 0),
                    nodeOfPort.getOrDefault(entry.farGuid, entry.farGuid).toString(),
                    entry.farPort,
                    entry.farGuid,
                    entry.rate,
                    TopologyDraft.USUAL_VLS);
            node(entry.place, near, nodeOfPort.getOrDefault(near.guid, near.guid))
                    .addCable(near.port, cable);
        }
        uncabled.forEach(Runnable::run);
    }

    private Map<Guid, Guid> adapterGuids() {
        List<End> ends = cabled.stream()
                .map(Entry::near)
                .filter(end -> end.type != NodeType.SWITCH)
                .toList();
        Map<Adapter, Guid> lowest = new HashMap<>();
        ends.forEach(end -> lowest.merge(Adapter.of(end), end.guid, Comparators::min));
        Map<Guid, Guid> nodeOfPort = new HashMap<>();
        ends.forEach(end -> nodeOfPort.put(end.guid, lowest.get(Adapter.of(end))));
        return nodeOfPort;
    }

    private NodeDraft node(Place place, End end, Guid guid) {
        NodeDraft node = draft.nodeWith(guid, end.type, place, fresh -> {
            fresh.description = end.description;
            fresh.portZero = new Address(end.guid, end.lid, 0);
        });
        node.portCount = Math.max(node.portCount, end.port);
        return node;
    }
}
