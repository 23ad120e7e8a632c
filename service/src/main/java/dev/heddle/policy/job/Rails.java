package dev.heddle.policy.job;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.EndPort;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which ports of a job talk to each other. Adapters of the same name on different hosts are a rail. Where names
 * differ their order tells, and where there are none, that of the GUIDs.
 *
 * @param rails the port GUIDs of each rail in rank order, with the rails that have a single port
 * @param notes what had to be assumed
 */
public record Rails(List<List<Guid>> rails, List<String> notes) {
    private static final int HOSTS_SHOWN = 3;
    private static final int GUESSES_SHOWN = 8;

    /**
     * @param ranks the ports of each host. A host without any is passed over.
     * @throws IllegalArgumentException if a port occurs twice
     */
    public static Rails of(List<List<EndPort>> ranks) {
        requireDistinct(ranks);
        List<List<EndPort>> hosts =
                ranks.stream().filter(ports -> !ports.isEmpty()).toList();
        RailNames names = new RailNames(
                hosts.stream().filter(Rails::hasTellingNames).map(Rails::scheme).toList());
        List<List<Guid>> rails = new ArrayList<>();
        for (List<EndPort> host : hosts) {
            boolean isNamed = hasTellingNames(host);
            List<EndPort> ports = host.stream()
                    .sorted(isNamed ? comparing(Rails::name, RailNames.ORDER) : comparing(EndPort::guid))
                    .toList();
            List<Integer> places = isNamed ? names.railsOf(scheme(host)) : names.railsOf(host.size());
            for (int i = 0; i < ports.size(); i++) {
                while (rails.size() <= places.get(i)) {
                    rails.add(new ArrayList<>());
                }
                rails.get(places.get(i)).add(ports.get(i).guid());
            }
        }
        return new Rails(rails.stream().map(List::copyOf).toList(), hosts.size() < 2 ? List.of() : notes(hosts, names));
    }

    private static List<String> notes(List<List<EndPort>> hosts, RailNames names) {
        List<String> notes = new ArrayList<>();
        List<List<EndPort>> unnamed =
                hosts.stream().filter(host -> !hasTellingNames(host)).toList();
        if (!unnamed.isEmpty()) {
            notes.add("adapter names do not tell the rails of " + some(unnamed)
                    + ", so their ports are taken in the order of their GUIDs");
        }
        List<List<EndPort>> unlike = hosts.stream()
                .filter(host ->
                        hasTellingNames(host) && !names.guesses(scheme(host)).isEmpty())
                .toList();
        if (!unlike.isEmpty()) {
            List<String> guesses = unlike.stream()
                    .flatMap(host -> names.guesses(scheme(host)).stream())
                    .distinct()
                    .toList();
            notes.add("the adapters of " + some(unlike) + " are named unlike the others, so they are paired in the"
                    + " order of their names: "
                    + printable(guesses.stream().limit(GUESSES_SHOWN).collect(joining(", ")))
                    + (guesses.size() > GUESSES_SHOWN ? ", and so on" : ""));
        }
        return List.copyOf(notes);
    }

    private static List<String> scheme(List<EndPort> host) {
        return names(host).sorted(RailNames.ORDER).toList();
    }

    private static String printable(String text) {
        return text.replaceAll("\\p{Cc}", "?");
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
        String host = printable(port.node().hostName());
        return host.isEmpty() || port.node().hasFactoryDescription() ? "port " + port.guid() : "'" + host + "'";
    }
}
