package dev.heddle.policy.audit;

import dev.heddle.ib.PKey;
import dev.heddle.model.topology.PortId;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What an event is about, by which it is found.
 *
 * @param ports number 0 stands for a node as a whole
 * @param partitions in their limited form
 * @param job empty for none
 */
public record Subject(List<PortId> ports, Set<PKey> partitions, String job) {
    public static final Subject NONE = new Subject(List.of(), Set.of(), "");

    public Subject {
        ports = PackedPorts.copyOf(ports);
        partitions =
                partitions.stream().filter(PKey::isValid).map(PKey::limited).collect(Collectors.toUnmodifiableSet());
    }

    public static Subject of(List<PortId> ports) {
        return ports.isEmpty() ? NONE : new Subject(ports, Set.of(), "");
    }

    public Subject in(Set<PKey> keys) {
        return new Subject(ports, keys, job);
    }

    public Subject ofJob(String id) {
        return new Subject(ports, partitions, id);
    }
}
