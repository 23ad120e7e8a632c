package dev.heddle.app.client.command;

import dev.heddle.api.v1.Event;
import io.grpc.StatusRuntimeException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The managers that logged some events. A pair shares its history, in which "this manager" may be either. */
final class EventManagers {
    private final Supplier<Targets> fabric;
    private final Set<String> guids = new HashSet<>();
    private final Map<String, String> names = new HashMap<>();

    EventManagers(Supplier<Targets> fabric) {
        this.fabric = fabric;
    }

    void note(Event event) {
        guids.add(event.getManager());
    }

    boolean areSeveral() {
        return guids.size() > 1;
    }

    /** The port on which the event's manager runs, or its GUID while that cannot be looked up. */
    String of(Event event) {
        return names.computeIfAbsent(event.getManager(), this::lookUp);
    }

    private String lookUp(String guid) {
        try {
            return fabric.get().nodes(guid).stream()
                    .flatMap(node -> node.getEndPortsList().stream())
                    .filter(port -> port.getPortGuid().equals(guid))
                    .map(Words::of)
                    .findFirst()
                    .orElse(guid);
        } catch (StatusRuntimeException unknown) {
            return guid;
        }
    }
}
