package dev.heddle.policy.partition;

import com.google.common.base.CharMatcher;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The end ports that are in the fabric, and those that have left it as they were last seen. */
@FunctionalInterface
public interface SeenPorts {
    SeenPorts NONE = port -> Optional.empty();

    /** What unrelated hosts are called until they have a name: Linux's default, or the model of the adapter. */
    Pattern NO_NAME = Pattern.compile("|localhost(\\..*)?|MT\\d+", Pattern.CASE_INSENSITIVE);

    Optional<EndPort> find(Guid port);

    /** @param lastSeen the node that last had a port GUID */
    static SeenPorts of(Supplier<Topology> present, Function<Guid, Optional<Node>> lastSeen) {
        return guid -> present.get()
                .endPort(guid)
                .or(() -> lastSeen.apply(guid)
                        .flatMap(node -> node.endPorts().stream()
                                .filter(port -> port.guid().equals(guid))
                                .findFirst()
                                .map(port -> new EndPort(node, port))));
    }

    /** The names of a member's host: that under which it was added, and then the last that it gave itself. */
    default Stream<String> hostsOf(Member member) {
        Stream<String> last = member.ports() instanceof PortSelector.Port port
                ? find(port.guid()).stream().map(seen -> hostOf(seen.node()))
                : Stream.empty();
        return Stream.concat(Stream.of(member.host()), last)
                .filter(name -> !NO_NAME.matcher(name).matches())
                .distinct();
    }

    /** A member as people know it: its host, or else its keyword or GUID. */
    default String nameOf(Member member) {
        return hostsOf(member).findFirst().orElseGet(member.ports()::toString);
    }

    /** Empty for a switch, and for an adapter whose description names no host. */
    static String hostOf(Node node) {
        String name = node.isHost() && !node.hasFactoryDescription() ? node.hostName() : "";
        // PostgreSQL takes no NUL in text, and a host must not be able to make a change fail.
        return NO_NAME.matcher(name).matches()
                ? ""
                : CharMatcher.javaIsoControl().replaceFrom(name, '?');
    }

    /** In lower case. */
    static String withoutDomain(String host) {
        int dot = host.indexOf('.');
        return (dot < 0 ? host : host.substring(0, dot)).toLowerCase(Locale.ROOT);
    }

    /** Adapters that came up before their host knew its domain lack it, so only two different domains are two hosts. */
    static boolean isOneHost(String name, String other) {
        return name.equalsIgnoreCase(other)
                || name.equalsIgnoreCase(withoutDomain(other))
                || other.equalsIgnoreCase(withoutDomain(name));
    }
}
