package dev.heddle.policy.job;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import java.util.List;
import java.util.Locale;

/** The cabled adapter ports of each host, by the name that a scheduler has for it. Letter case is ignored. */
public final class HostIndex {
    private final ListMultimap<String, EndPort> byShortName = ArrayListMultimap.create();

    private HostIndex(Topology topology) {
        for (EndPort port : topology.endPorts()) {
            Node node = port.node();
            if (canRunJobs(port)
                    && !node.hasFactoryDescription()
                    && !node.shortHostName().isEmpty()) {
                byShortName.put(key(node.shortHostName()), port);
            }
        }
    }

    public static HostIndex of(Topology topology) {
        return new HostIndex(topology);
    }

    /** Whether this is a cabled port of a host's adapter, named or not. */
    public static boolean canRunJobs(EndPort port) {
        return port.node().isHostAdapter() && port.port().peer() != null;
    }

    /**
     * By node GUID and port number; none if no adapter names this host. Either side may leave the domain out.
     *
     * @throws IllegalArgumentException if the name has no domain, and fits hosts of several
     */
    public List<EndPort> portsOf(String host) {
        String name = key(host);
        String shortName = name.split("\\.", 2)[0];
        // Adapters that came up before their host knew its domain have the short name, and their siblings the long one.
        List<EndPort> ports = byShortName.get(shortName).stream()
                .filter(port -> name.equals(shortName) || name.equals(nameOf(port)) || shortName.equals(nameOf(port)))
                .toList();
        List<String> longNames = ports.stream()
                .map(HostIndex::nameOf)
                .filter(other -> !other.equals(shortName))
                .distinct()
                .toList();
        if (longNames.size() > 1) {
            throw new IllegalArgumentException("'" + host + "' could be '" + longNames.get(0) + "' or '"
                    + longNames.get(1) + "': give its domain");
        }
        return ports;
    }

    private static String nameOf(EndPort port) {
        return key(port.node().hostName());
    }

    private static String key(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }
}
