package dev.heddle.policy.job;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.DisjointSets;
import dev.heddle.model.topology.EndPort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which ports of a job talk to each other. Adapters of the same name on different hosts are a rail; where names do not
 * tell, the order of GUIDs does.
 *
 * @param rails the port GUIDs of each rail in rank order, with the rails that have a single port
 * @param notes what had to be assumed
 */
public record Rails(List<List<Guid>> rails, List<String> notes) {
    private static final int HOSTS_SHOWN = 3;

    /**
     * @param ranks the ports of each host. A host without any is passed over.
     * @throws IllegalArgumentException if a port occurs twice
     */
    public static Rails of(List<List<EndPort>> ranks) {
        requireDistinct(ranks);
        List<List<EndPort>> hosts =
                ranks.stream().filter(ports -> !ports.isEmpty()).toList();
        Multiset<String> uses = HashMultiset.create();
        hosts.stream().filter(Rails::hasTellingNames).flatMap(Rails::names).forEach(uses::add);
        boolean someShared = uses.size() > uses.elementSet().size();
        // Hosts with one port each can only talk through it, whatever they call it.
        boolean onePortEach = hosts.stream().allMatch(ports -> ports.size() == 1);
        boolean allAlike = uses.elementSet().size() == 1;
        boolean byName = hosts.size() == 1 || (someShared && (allAlike || !onePortEach));
        Predicate<List<EndPort>> named = ports -> byName && hasTellingNames(ports);

        Map<String, Integer> railByName = new HashMap<>();
        uses.elementSet().stream()
                .sorted(comparing((String name) -> -uses.count(name)).thenComparing(name -> name))
                .forEachOrdered(name -> railByName.put(name, railByName.size()));
        List<List<Guid>> rails = new ArrayList<>();
        for (List<EndPort> host : hosts) {
            boolean isNamed = named.test(host);
            List<EndPort> ports = host.stream().sorted(comparing(EndPort::guid)).toList();
            for (int i = 0; i < ports.size(); i++) {
                int rail = isNamed ? railByName.getOrDefault(name(ports.get(i)), i) : i;
                while (rails.size() <= rail) {
                    rails.add(new ArrayList<>());
                }
                rails.get(rail).add(ports.get(i).guid());
            }
        }
        return new Rails(rails.stream().map(List::copyOf).toList(), hosts.size() < 2 ? List.of() : notes(hosts, named));
    }

    private static List<String> notes(List<List<EndPort>> hosts, Predicate<List<EndPort>> named) {
        List<String> notes = new ArrayList<>();
        List<List<EndPort>> guessed = hosts.stream().filter(named.negate()).toList();
        if (!guessed.isEmpty()) {
            notes.add("adapter names do not tell the rails of " + some(guessed)
                    + ", so their ports are taken in the order of their GUIDs");
        }
        List<List<EndPort>> byName = hosts.stream().filter(named).toList();
        List<List<EndPort>> apart = apartFromFirst(byName);
        if (!apart.isEmpty()) {
            notes.add("the adapters of " + some(apart) + " are named unlike those of "
                    + label(byName.get(0).get(0)) + ", so no traffic is expected between them");
        }
        return List.copyOf(notes);
    }

    /** The hosts that no chain of rails joins to the first. */
    private static List<List<EndPort>> apartFromFirst(List<List<EndPort>> hosts) {
        DisjointSets sets = new DisjointSets(hosts.size());
        Map<String, Integer> firstWithName = new HashMap<>();
        for (int rank = 0; rank < hosts.size(); rank++) {
            for (EndPort port : hosts.get(rank)) {
                sets.join(rank, firstWithName.merge(name(port), rank, Math::min));
            }
        }
        return IntStream.range(0, hosts.size())
                .filter(rank -> sets.root(rank) != sets.root(0))
                .mapToObj(hosts::get)
                .toList();
    }

    private static void requireDistinct(List<List<EndPort>> ranks) {
        Set<Guid> seen = new HashSet<>();
        for (List<EndPort> ports : ranks) {
            for (EndPort port : ports) {
                if (!seen.add(port.guid())) {
                    throw new IllegalArgumentException(label(port) + " is named twice");
                }
            }
        }
    }

    /** The two ports of a dual-port adapter share its name. */
    private static boolean hasTellingNames(List<EndPort> host) {
        return names(host).filter(name -> !name.isEmpty()).distinct().count() == host.size();
    }

    private static Stream<String> names(List<EndPort> host) {
        return host.stream().map(Rails::name);
    }

    private static String name(EndPort port) {
        return port.node().hasFactoryDescription() ? "" : port.node().adapterName();
    }

    private static String some(List<List<EndPort>> hosts) {
        return hosts.stream().limit(HOSTS_SHOWN).map(host -> label(host.get(0))).collect(joining(", "))
                + (hosts.size() > HOSTS_SHOWN ? " and " + (hosts.size() - HOSTS_SHOWN) + " more" : "");
    }

    private static String label(EndPort port) {
        String host = port.node().hostName().replaceAll("\\p{Cc}", "?");
        return host.isEmpty() || port.node().hasFactoryDescription() ? "port " + port.guid() : "'" + host + "'";
    }
}
