package dev.heddle.plan.routing.engine.lattice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.engine.lattice.Dimension.Kind;
import dev.heddle.verify.Verdict;
import dev.heddle.verify.Verifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A lattice such as "6T 4M 5C" whose switches a test can name by their true coordinates, such as "3,0,1". */
public final class Grid {
    private final TestFabric builder = new TestFabric().switchPorts(64);
    private final List<String> names = new ArrayList<>();
    private final Set<Link> cut = new HashSet<>();
    private final Set<Guid> removed = new HashSet<>();
    private final Topology whole;

    /** @param seed shuffles GUIDs and ports unless it is 0 */
    public Grid(String radices, int parallelLinks, int hosts, long seed) {
        LatticeShape shape = new LatticeShape(
                Arrays.stream(radices.split(" ")).map(Grid::dimension).toList());
        List<List<String>> cables = new ArrayList<>();
        for (int site = 0; site < shape.sites(); site++) {
            names.add(name(shape, site));
            for (int d = 0; d < shape.rank(); d++) {
                int place = shape.coordinate(site, d);
                for (int lower = 0; lower < place; lower++) {
                    if (shape.dimension(d).distance(lower, place) == 1) {
                        String other = names.get(site - (place - lower) * shape.stride(d));
                        cables.addAll(Collections.nCopies(parallelLinks, List.of(other, names.get(site))));
                    }
                }
            }
        }
        if (seed != 0) {
            Collections.shuffle(names, new Random(seed));
            Collections.shuffle(cables, new Random(seed));
        }
        builder.switches(names.toArray(String[]::new));
        names.forEach(name -> builder.hosts(name, hosts));
        cables.forEach(cable -> builder.link(cable.get(0), cable.get(1)));
        whole = builder.build();
    }

    public static Grid planned(String radices) {
        return new Grid(radices, 1, 1, 0);
    }

    public static Grid shuffled(String radices, long seed) {
        return new Grid(radices, 1, 1, seed);
    }

    private static Dimension dimension(String text) {
        Kind kind = text.endsWith("T") ? Kind.RING : text.endsWith("C") ? Kind.COMPLETE : Kind.OPEN;
        return new Dimension(kind, Integer.parseInt(text.substring(0, text.length() - 1)));
    }

    private static String name(LatticeShape shape, int site) {
        return IntStream.range(0, shape.rank())
                .mapToObj(d -> String.valueOf(shape.coordinate(site, d)))
                .collect(Collectors.joining(","));
    }

    /** In GUID order. */
    public List<String> names() {
        return names;
    }

    public Guid guid(String name) {
        return builder.guid(name);
    }

    public Grid remove(String... switches) {
        Arrays.stream(switches).map(this::guid).forEach(removed::add);
        return this;
    }

    public Grid cut(String one, String other) {
        SwitchGraph graph = SwitchGraph.of(whole);
        int sw = graph.indexOf(guid(one));
        IntStream.range(graph.firstChannel(sw), graph.endChannel(sw))
                .filter(channel -> graph.target(channel) == graph.indexOf(guid(other)))
                .forEach(channel -> cut.add(graph.link(channel)));
        return this;
    }

    public Grid cutAtRandom(int links, long seed) {
        SwitchGraph graph = SwitchGraph.of(whole);
        new Random(seed)
                .ints(0, graph.channelCount())
                .mapToObj(graph::link)
                .distinct()
                .limit(links)
                .forEach(cut::add);
        return this;
    }

    public Grid repair() {
        cut.clear();
        removed.clear();
        return this;
    }

    public RoutingTask task(int vls) {
        return Samples.task(whole.without(cut, removed), 0, vls);
    }

    /** The switches that a route visits, by name. */
    public List<String> path(Routes routes, String from, String to) {
        SwitchGraph graph = routes.tables().graph();
        List<String> path = new ArrayList<>(List.of(from));
        for (int channel : channels(routes, graph.indexOf(guid(from)), graph.indexOf(guid(to)))) {
            path.add(graph.node(graph.target(channel)).description());
        }
        return path;
    }

    public static List<Integer> channels(Routes routes, int from, int to) {
        Destinations destinations = routes.tables().destinations();
        List<Integer> channels = new ArrayList<>();
        for (int sw = from; sw != to; sw = destinations.graph().target(channels.get(channels.size() - 1))) {
            channels.add(routes.tables().channel(sw, destinations.end(to) - 1));
        }
        return channels;
    }

    public static void assertSound(Routes routes) {
        assertThat(routes.floodTree()).isNotNull();
        Verdict verdict = Verifier.verify(routes.tables(), routes.vls(), routes.floodTree());
        assertThat(verdict.isSound())
                .as(() -> routes.rationale().explanation() + " " + verdict.summary())
                .isTrue();
    }

    public static void assertShortest(RoutingTask task, Routes routes) {
        int switches = task.graph().switchCount();
        assertThat(IntStream.range(0, switches * switches))
                .allMatch(pair ->
                        channels(routes, pair / switches, pair % switches).size()
                                == task.hops().between(pair / switches, pair % switches));
    }
}
