package dev.heddle.app.client.command;

import com.google.common.base.Splitter;
import dev.heddle.api.v1.Acknowledgement;
import dev.heddle.api.v1.PortRef;
import dev.heddle.app.client.CommandFailure;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.model.topology.Labels;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds acknowledgements by the names of what they are of, which may have left the fabric. */
record AckSearch(Targets fabric, List<Acknowledgement> all) {
    /** Refuses a part of one, since to end it would have the rest page again. */
    List<Acknowledgement> whollyNamed(List<String> arguments) {
        Set<PortRef> named = new HashSet<>();
        for (String argument : arguments) {
            List<PortRef> listed = all.stream()
                    .filter(one -> AckCommands.subject(one).equalsIgnoreCase(argument.strip()))
                    .flatMap(one -> one.getPortsList().stream())
                    .toList();
            named.addAll(listed);
            if (listed.isEmpty()) {
                Targets.split(List.of(argument)).forEach(name -> named.addAll(ports(name)));
            }
        }
        List<Acknowledgement> found = all.stream()
                .filter(one -> one.getPortsList().stream().anyMatch(named::contains))
                .toList();
        for (Acknowledgement one : found) {
            if (!isWhole(one, named)) {
                String subject = AckCommands.subject(one);
                throw new CommandFailure(
                        ExitStatus.REFUSED,
                        "that is only part of an acknowledgement, so nothing was ended. End all of it with: heddle unack '"
                                + subject.replace("'", "'\\''") + "', then acknowledge again what is to stay");
            }
        }
        return found;
    }

    private List<PortRef> ports(String name) {
        List<PortRef> found = called(List.of(name));
        if (found.isEmpty()) {
            List<Targets.Target> present = fabric.ifPresent(name);
            found = present.isEmpty() ? ofRange(name) : called(places(present));
        }
        if (found.isEmpty()) {
            throw new CommandFailure(
                    ExitStatus.REFUSED, "'" + name + "' is not acknowledged; 'heddle acks' lists what is");
        }
        return found;
    }

    /** An adapter is acknowledged at its port 0, and its address may have been meant for it or for its link. */
    private List<String> places(List<Targets.Target> present) {
        List<String> places = new ArrayList<>();
        for (Targets.Target target : present) {
            for (String place : fabric.places(target)) {
                if (target.kind() != Targets.Kind.HOSTS) {
                    places.add(place);
                }
                if (target.kind() == Targets.Kind.HOSTS || !Targets.looksLikePort(target.name())) {
                    places.add(place.replaceFirst("\\d+$", "0"));
                }
            }
        }
        return places;
    }

    /** For a range of which some are missing. {@code leaf1[2]} is none, and must not end that of {@code leaf12}. */
    private List<PortRef> ofRange(String name) {
        List<PortRef> ofPorts = called(Targets.asPorts(name));
        return ofPorts.isEmpty() && !Targets.looksLikePort(name) ? called(Targets.asSlurmList(name)) : ofPorts;
    }

    private List<PortRef> called(List<String> names) {
        Set<String> keys = names.stream().map(Labels::key).collect(Collectors.toSet());
        return all.stream()
                .flatMap(one -> one.getPortsList().stream()
                        .filter(port -> names(one, port).map(Labels::key).anyMatch(keys::contains)))
                .toList();
    }

    private static Stream<String> names(Acknowledgement one, PortRef port) {
        Stream<String> ofPort = Stream.of(Targets.place(port), Words.of(port));
        if (one.hasLink()) {
            return ofPort;
        }
        String description = port.getDescription().strip();
        String group = one.hasHost() ? description.split(" ", 2)[0] : Labels.chassis(description);
        return Stream.concat(ofPort, Stream.of(port.getNodeGuid(), group));
    }

    /** A link is named by either end, and only the subject says which ports are the ends of one. */
    private static boolean isWhole(Acknowledgement one, Set<PortRef> named) {
        if (named.containsAll(one.getPortsList())) {
            return true;
        }
        Set<String> ends = one.getPortsList().stream()
                .filter(named::contains)
                .map(Words::of)
                .collect(Collectors.toSet());
        List<String> links = Splitter.on(',').splitToList(one.getLink());
        return one.hasLink()
                && (links.size() == 1
                        || links.stream()
                                .allMatch(link ->
                                        Splitter.on(" - ").splitToStream(link).anyMatch(ends::contains)));
    }
}
