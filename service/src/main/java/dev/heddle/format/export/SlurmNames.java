package dev.heddle.format.export;

import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.SwitchGraph;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The names that Slurm gets. A description that is not a plain word never reaches its configuration. */
public final class SlurmNames {
    /** Marks made-up names. No description can give a name that holds it, so they cannot clash with real ones. */
    static final String MADE_UP = "ib_";

    private static final Pattern WORD = Pattern.compile("(?!" + MADE_UP + ")[A-Za-z0-9][\\w-]{0,62}");

    private SlurmNames() {}

    /** The host's name without its domain; nothing while the adapter still has its maker's description. */
    public static Optional<String> host(Node adapter) {
        String name = adapter.shortHostName();
        boolean unnamed = adapter.hasFactoryDescription() || name.equals("localhost");
        return Optional.of(name).filter(WORD.asMatchPredicate()).filter(word -> !unnamed);
    }

    /** By switch: its own name where that is a plain word and unique, else one made of its GUID. */
    static List<String> switches(SwitchGraph graph) {
        List<Node> switches =
                IntStream.range(0, graph.switchCount()).mapToObj(graph::node).toList();
        Map<String, Long> uses = switches.stream()
                .map(Node::shortName)
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
        return switches.stream()
                .map(sw -> WORD.matcher(sw.shortName()).matches() && uses.getOrDefault(sw.shortName(), 0L) == 1
                        ? sw.shortName()
                        : MADE_UP + sw.guid().digits())
                .toList();
    }
}
