package dev.heddle.policy.qos;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first rule that fits a path on one fabric. A port is held against the groups once, when it is first asked
 * about, so a query costs the same however large the groups are. Threads may share it.
 */
public final class QosMatcher {
    /**
     * The level of a path, and why.
     *
     * @param rule counted from 1; 0 for the default level
     * @param use the rule's
     */
    public record Match(int rule, String use, QosLevel level) {}

    /** The rules, by index, that a port with these keys fits as the source and as the destination. */
    private record Fit(List<PKey> keys, BitSet asSource, BitSet asDestination) {}

    private final List<MatchRule> rules;
    private final List<Match> matches;
    private final Match byDefault;
    private final Map<String, PortGroup> groups;
    private final Topology topology;
    private final @Nullable PortId manager;
    private final Map<Guid, Fit> fits = new ConcurrentHashMap<>();

    /** @param policy not {@link QosRules#NONE} */
    public QosMatcher(QosRules policy, Topology topology, @Nullable PortId manager) {
        this.topology = topology;
        this.manager = manager;
        rules = policy.allRules();
        groups = policy.allGroups();
        matches = IntStream.range(0, rules.size())
                .mapToObj(i -> new Match(i + 1, rules.get(i).use(), rules.get(i).level()))
                .toList();
        byDefault = new Match(0, "", policy.defaultLevel().orElseThrow());
    }

    /** The ends are port GUIDs, each with the P_Keys that it holds. */
    public Match match(
            PathDemand demand, Guid source, List<PKey> sourceKeys, Guid destination, List<PKey> destinationKeys) {
        if (groups.isEmpty()) {
            for (int rule = 0; rule < rules.size(); rule++) {
                if (rules.get(rule).fits(demand)) {
                    return matches.get(rule);
                }
            }
            return byDefault;
        }
        BitSet from = fit(source, sourceKeys).asSource;
        BitSet to = fit(destination, destinationKeys).asDestination;
        for (int rule = from.nextSetBit(0); rule >= 0; rule = from.nextSetBit(rule + 1)) {
            if (to.get(rule) && rules.get(rule).fits(demand)) {
                return matches.get(rule);
            }
        }
        return byDefault;
    }

    /** A port's keys may change before the next snapshot does. */
    private Fit fit(Guid port, List<PKey> keys) {
        Fit known = fits.get(port);
        if (known != null && known.keys.equals(keys)) {
            return known;
        }
        Set<String> own = groupsOf(topology.endPort(port), keys);
        Fit fit = new Fit(keys, new BitSet(), new BitSet());
        for (int rule = 0; rule < rules.size(); rule++) {
            fit.asSource.set(rule, admits(rules.get(rule).sources(), own));
            fit.asDestination.set(rule, admits(rules.get(rule).destinations(), own));
        }
        fits.put(port, fit);
        return fit;
    }

    private Set<String> groupsOf(Optional<EndPort> port, List<PKey> keys) {
        return port.stream()
                .flatMap(end -> groups.values().stream()
                        .filter(group -> group.contains(end, keys, end.id().equals(manager))))
                .map(PortGroup::name)
                .collect(Collectors.toSet());
    }

    private static boolean admits(List<String> named, Set<String> own) {
        return named.isEmpty() || named.stream().anyMatch(own::contains);
    }
}
