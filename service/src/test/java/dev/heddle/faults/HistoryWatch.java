package dev.heddle.faults;

import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.history.HistoryStore;
import dev.heddle.manager.history.Missing;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.util.change.UnknownOutcomeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds the stored history against what the storm did. Each change has an actor of its own, by which its entry is found. */
final class HistoryWatch {
    private final Set<String> stored = new TreeSet<>();
    private String undecided;
    private int changes;

    ChangeOptions audited(Subnet subnet) {
        String actor = "change " + ++changes;
        return new ChangeOptions(false, "", (transaction, entry, writes) -> {
            try {
                subnet.history().auditor(actor).commit(transaction, entry, writes);
                stored.add(actor);
            } catch (UnknownOutcomeException unknown) {
                undecided = actor;
                throw unknown;
            }
        });
    }

    /** The database has decided a commit that had stalled. */
    void settle(boolean committed) {
        if (undecided != null && committed) {
            stored.add(undecided);
        }
        undecided = null;
    }

    /** For a fabric that is whole again. */
    List<String> differences(List<Subnet> managers, HistoryStore store) {
        List<Event> rows = store.writers().stream()
                .flatMap(writer -> store.events(writer.manager(), 0).stream())
                .toList();
        List<String> wrong = new ArrayList<>();
        if (!actors(rows.stream()).equals(List.copyOf(stored))) {
            wrong.add("audit: the database has " + actors(rows.stream()) + ", and not " + stored);
        }
        for (Subnet manager : managers) {
            if (!actors(manager.events().newestFirst()).equals(List.copyOf(stored))) {
                wrong.add("audit: " + manager.name() + " has "
                        + actors(manager.events().newestFirst()) + ", and not " + stored);
            }
            if (!manager.events()
                    .newestFirst()
                    .map(HistoryWatch::identity)
                    .collect(Collectors.toSet())
                    .containsAll(rows.stream()
                            .filter(event -> event.changeId() == 0)
                            .map(HistoryWatch::identity)
                            .toList())) {
                wrong.add("events: " + manager.name() + " lacks some that are stored");
            }
            Missing missing = manager.history().missing();
            missing.nodes()
                    .forEach(node -> wrong.add("missing: " + manager.name() + " lists "
                            + node.node().guid()));
            missing.links().stream()
                    .filter(link -> link.state() != Missing.State.REPLACED && manager.state() == ManagerState.MASTER)
                    .forEach(link -> wrong.add("missing: " + manager.name() + " lists " + link));
        }
        return wrong;
    }

    private static List<Object> identity(Event event) {
        return List.of(event.sequence(), event.manager(), event.message());
    }

    private static List<String> actors(Stream<Event> events) {
        return events.map(Event::actor)
                .filter(actor -> actor.startsWith("change "))
                .sorted()
                .toList();
    }
}
