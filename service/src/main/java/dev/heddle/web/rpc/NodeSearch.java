package dev.heddle.web.rpc;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Node;
import dev.heddle.util.text.NaturalOrder;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds nodes by any name that requests take, or by a part of one. */
final class NodeSearch {
    /** A port's number, also while it is being typed. */
    private static final Pattern PORT_SUFFIX = Pattern.compile("(?<=.)\\[\\d{0,3}$");

    /** From best to worst. */
    private enum Match {
        NAMED,
        AT_START,
        WITHIN,
        NONE
    }

    private record Hit(Node node, Match match, String label) {}

    private final View view;
    private final String text;
    private final Set<Guid> named;

    private NodeSearch(View view, String q) {
        this.view = view;
        this.text = Labels.key(PORT_SUFFIX.matcher(q).replaceFirst(""));
        this.named = Stream.concat(Stream.of(q), NameSyntax.numberedPort(q).map(NameSyntax.NumberedPort::node).stream())
                .flatMap(name -> view.names().find(name).stream())
                .map(Node::guid)
                .collect(Collectors.toSet());
    }

    /** The best match first, and equal ones in the natural order of their labels. An empty search leaves the nodes as they are. */
    static List<Node> among(Stream<Node> nodes, View view, String q) {
        if (q.isBlank()) {
            return nodes.toList();
        }
        NodeSearch search = new NodeSearch(view, q.strip());
        return nodes.map(search::judge)
                .filter(hit -> hit.match() != Match.NONE)
                .sorted(Comparator.comparing(Hit::match).thenComparing(Hit::label, NaturalOrder::compare))
                .map(Hit::node)
                .toList();
    }

    private Hit judge(Node node) {
        String label = view.topology().labels().of(node.guid());
        String name = Labels.key(Labels.shorten(node.description()));
        Match match;
        if (named.contains(node.guid())) {
            match = Match.NAMED;
        } else if (name.startsWith(text)) {
            match = Match.AT_START;
        } else {
            boolean within =
                    name.contains(text) || Labels.key(node.description()).contains(text) || hasAddress(node);
            match = within ? Match.WITHIN : Match.NONE;
        }
        return new Hit(node, match, label);
    }

    /** A few digits are part of nearly every GUID, and are meant as a LID or a part of a name. */
    private boolean hasAddress(Node node) {
        return text.length() > 5
                && (node.guid().toString().contains(text)
                        || node.endPorts().stream()
                                .anyMatch(port -> port.guid().toString().contains(text)));
    }
}
