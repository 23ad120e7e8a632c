package dev.heddle.format.export;

import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A fabric as the hierarchy that Slurm's topology/tree plugin wants. Its leaves are those of {@link SlurmLeaves}, and the others
 * rank by their distance from those. Switches with the same children count as one, since Slurm's work grows with each.
 * Slurm places a job only below one switch, so a fabric that has no top, such as a torus, is given one.
 */
public final class SlurmTree {
    /** @param leaves the switches with hosts that are below it, or itself */
    private record Branch(String name, Set<String> hosts, Set<String> children, BitSet leaves, int aSwitch) {}

    private final SwitchGraph graph;
    private final List<String> names;
    private final Map<Integer, Branch> branchOfSwitch = new HashMap<>();
    private final Map<String, Branch> branches = new LinkedHashMap<>();
    private final SlurmLeaves placement;

    /** @param adapterName chooses adapters by what follows the host's name in their description */
    public SlurmTree(Topology topology, Predicate<String> adapterName) {
        graph = SwitchGraph.of(topology);
        names = SlurmNames.switches(graph);
        placement = new SlurmLeaves(graph, names, adapterName);
        Map<Integer, Branch> level = leaves();
        while (!level.isEmpty()) {
            branchOfSwitch.putAll(level);
            level.values().stream()
                    .sorted(Comparator.comparing(Branch::name))
                    .forEach(branch -> branches.put(branch.name, branch));
            level = above(level);
        }
        pruneUselessTops();
        addMissingTops();
    }

    private Map<Integer, Branch> leaves() {
        Map<Integer, Branch> level = new TreeMap<>();
        placement.hosts().forEach((sw, hosts) -> {
            BitSet itself = new BitSet();
            itself.set(sw);
            level.put(sw, new Branch(names.get(sw), hosts, Set.of(), itself, sw));
        });
        placement
                .standIns()
                .forEach((sw, written) -> level.putIfAbsent(sw, Objects.requireNonNull(level.get(written))));
        return level;
    }

    private Map<Integer, Branch> above(Map<Integer, Branch> level) {
        Map<Integer, Set<String>> children = new TreeMap<>();
        level.forEach((sw, branch) -> {
            // A further rail's leaf counts as the one that is written, so hosts are as near as any rail makes them.
            Integer written = placement.standIns().get(sw);
            List<String> below = written == null ? List.of(branch.name) : List.of(branch.name, names.get(written));
            for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
                if (!branchOfSwitch.containsKey(graph.target(channel))) {
                    children.computeIfAbsent(graph.target(channel), any -> new TreeSet<>())
                            .addAll(below);
                }
            }
        });
        Map<Set<String>, Branch> alike = new HashMap<>();
        Map<Integer, Branch> parents = new TreeMap<>();
        children.forEach((sw, below) ->
                parents.put(sw, alike.computeIfAbsent(below, any -> parent(names.get(sw), below, sw))));
        return parents;
    }

    private Branch parent(String name, Set<String> children, int aSwitch) {
        BitSet leaves = new BitSet();
        children.forEach(child -> leaves.or(branch(child).leaves));
        return new Branch(name, Set.of(), children, leaves, aSwitch);
    }

    private Branch branch(String name) {
        return Objects.requireNonNull(branches.get(name));
    }

    /** A leaf without hosts ranks above the spines, but joins nothing that one of them does not. */
    private void pruneUselessTops() {
        Set<String> needed = new HashSet<>();
        List<Branch> topFirst = new ArrayList<>(branches.values());
        Collections.reverse(topFirst);
        for (Branch branch : topFirst) {
            if (needed.contains(branch.name)
                    || branch.children.stream()
                            .noneMatch(child -> branch(child).leaves.equals(branch.leaves))) {
                needed.addAll(branch.children);
            } else {
                branches.remove(branch.name);
            }
        }
    }

    private void addMissingTops() {
        int[] components = components();
        Set<String> children = new HashSet<>();
        branches.values().forEach(branch -> children.addAll(branch.children));
        Map<Integer, Set<String>> topsByComponent = new TreeMap<>();
        branches.values().stream()
                .filter(branch -> !children.contains(branch.name))
                .forEach(top -> topsByComponent
                        .computeIfAbsent(components[top.aSwitch], any -> new TreeSet<>())
                        .add(top.name));
        int made = 0;
        for (Map.Entry<Integer, Set<String>> tops : topsByComponent.entrySet()) {
            Branch all = parent(SlurmNames.MADE_UP + "top" + made, tops.getValue(), tops.getKey());
            if (all.children.stream().noneMatch(top -> branch(top).leaves.equals(all.leaves))) {
                branches.put(all.name, all);
                made++;
            }
        }
    }

    /** By switch, the lowest switch that it is connected to. */
    private int[] components() {
        int[] components = new int[graph.switchCount()];
        Arrays.fill(components, SwitchGraph.NONE);
        for (int first = 0; first < components.length; first++) {
            Deque<Integer> reached = new ArrayDeque<>(List.of(first));
            while (!reached.isEmpty()) {
                int sw = reached.pop();
                if (components[sw] == SwitchGraph.NONE) {
                    components[sw] = first;
                    IntStream.range(graph.firstChannel(sw), graph.endChannel(sw))
                            .map(graph::target)
                            .forEach(reached::push);
                }
            }
        }
        return components;
    }

    public boolean isEmpty() {
        return branches.isEmpty();
    }

    public void writeConf(Appendable out) throws IOException {
        writeBanner("topology.conf", out);
        for (Branch branch : branches.values()) {
            out.append("SwitchName=" + branch.name)
                    .append(
                            branch.hosts.isEmpty()
                                    ? " Switches=" + HostList.of(branch.children)
                                    : " Nodes=" + HostList.of(branch.hosts))
                    .append('\n');
        }
    }

    public void writeYaml(Appendable out) throws IOException {
        writeBanner("topology.yaml", out);
        out.append("---\n- topology: fabric\n  cluster_default: true\n  tree:\n    switches:\n");
        for (Branch branch : branches.values()) {
            out.append("      - switch: \"" + branch.name + "\"\n        ")
                    .append(
                            branch.hosts.isEmpty()
                                    ? "children: \"" + HostList.of(branch.children)
                                    : "nodes: \"" + HostList.of(branch.hosts))
                    .append("\"\n");
        }
    }

    private void writeBanner(String file, Appendable out) throws IOException {
        out.append("# " + file + " for Slurm's topology/tree, written by Heddle\n");
        for (String line : placement.leftOut()) {
            out.append("# " + line + "\n");
        }
    }
}
