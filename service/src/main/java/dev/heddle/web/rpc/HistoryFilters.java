package dev.heddle.web.rpc;

import dev.heddle.api.v1.ListEventsRequest;
import dev.heddle.manager.event.EventFilter;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.event.EventType.Severity;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Reads the filters of the history, in which nodes and links may be missing and are known by their last names. */
record HistoryFilters(View view) {
    EventFilter events(ListEventsRequest request) {
        Instant start = Fields.time("start_time", request.hasStartTime(), request.getStartTime())
                .orElse(Instant.MIN);
        Instant end = Fields.time("end_time", request.hasEndTime(), request.getEndTime())
                .orElse(Instant.MAX);
        if (end.isBefore(start)) {
            throw Errors.invalid("end_time", "must not be before the start time");
        }
        return new EventFilter(
                Set.copyOf(Fields.each("types", request.getTypesList(), (field, name) -> type(name))),
                Arrays.stream(Severity.values())
                        .filter(severity -> Enums.admits(request.getMinSeverity(), severity))
                        .findFirst()
                        .orElse(Severity.DEBUG),
                start,
                end,
                Set.copyOf(request.getActorsList()),
                selection(request.getNodesList()).nodes(),
                linkEnds(request.getLinksList()),
                new PartitionEvents(view.subnet()).of("partitions", request.getPartitionsList()),
                Set.copyOf(request.getJobsList()));
    }

    private static EventType type(String name) {
        return Arrays.stream(EventType.values())
                .filter(type -> type.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Errors.invalid(
                        "types", "must be among " + Arrays.toString(EventType.values()) + ", not '" + name + "'"));
    }

    /** A GUID need not be known: the events of a node outlast its being forgotten. */
    Selection selection(List<String> values) {
        if (values.isEmpty()) {
            return new Selection(Set.of());
        }
        Names names = view.namesWithMissingPorts();
        return new Selection(eachKnown(
                names,
                "nodes",
                values,
                (field, name) -> Names.asGuid(name)
                        .filter(guid -> !names.knows(guid))
                        .map(guid -> List.of(new PortId(guid, 0)))
                        .orElseGet(() -> names.places(field, name))));
    }

    /** A Slurm list may hold hosts that were never in the fabric. They are passed over, unless it holds no other. */
    private static Set<PortId> eachKnown(
            Names names, String field, List<String> values, BiFunction<String, String, List<PortId>> reader) {
        Predicate<String> known =
                name -> names.exists(name) || Names.asGuid(name).isPresent();
        Set<String> lenient = new HashSet<>();
        for (NameLists.Entry entry : names.entries(field, values)) {
            if (!lenient.contains(entry.field()) && known.test(entry.name())) {
                lenient.add(entry.field());
            }
        }
        return Set.copyOf(names.each(
                field,
                values,
                (item, name) -> lenient.contains(item) && !known.test(name) ? List.of() : reader.apply(item, name)));
    }

    /** One end of each link that is named, by a port, by both ends, or by a host. */
    Set<PortId> linkEnds(List<String> values) {
        return ends(values, /* takesSwitches= */ false);
    }

    /** The same, and a switch stands for all its links. */
    Selection linksOf(List<String> values) {
        return new Selection(ends(values, /* takesSwitches= */ true));
    }

    private Set<PortId> ends(List<String> values, boolean takesSwitches) {
        if (values.isEmpty()) {
            return Set.of();
        }
        Names names = view.namesWithMissingPorts();
        return eachKnown(names, "links", values, (field, text) -> {
            String name = NameSyntax.ends(text.strip()).map(NameSyntax.Ends::a).orElse(text.strip());
            List<PortId> ends = NameSyntax.numberedPort(name).isPresent()
                    ? List.of(names.port(field, name))
                    : names.endPorts(field, name).stream().map(EndPort::id).toList();
            if (!takesSwitches && ends.stream().anyMatch(end -> end.number() == 0)) {
                throw Errors.invalid(
                        field, "a switch has many links; name one of its ports, or name it among the nodes");
            }
            return ends;
        });
    }
}
