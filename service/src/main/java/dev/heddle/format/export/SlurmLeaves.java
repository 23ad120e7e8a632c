package dev.heddle.format.export;

import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Puts each host under one leaf, since Slurm warns of a host that has several. The leaf with the most hosts goes first,
 * so hosts that share their leaves stay together when one of them lacks a rail.
 */
final class SlurmLeaves {
    private static final int MAX_TEXT = 64;

    private record Attachment(String host, String adapter) {}

    private record Leaf(int sw, String name, List<Attachment> attachments, Set<String> hosts, String firstAdapter) {}

    private final Map<Integer, Set<String>> hostsOfLeaf = new TreeMap<>();
    private final Map<Integer, Integer> standIns = new TreeMap<>();
    private final Map<String, Integer> leafOfHost = new HashMap<>();
    private final Map<String, Set<String>> hostsByFurtherAdapter = new TreeMap<>();
    private final List<String> unnamed = new ArrayList<>();

    /** @param names by switch */
    SlurmLeaves(SwitchGraph graph, List<String> names, Predicate<String> adapterName) {
        List<Leaf> leaves = new ArrayList<>();
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            List<Attachment> attachments = attachments(graph, sw, names.get(sw), adapterName);
            if (!attachments.isEmpty()) {
                leaves.add(new Leaf(
                        sw,
                        names.get(sw),
                        attachments,
                        attachments.stream().map(Attachment::host).collect(Collectors.toSet()),
                        Collections.min(
                                attachments.stream().map(Attachment::adapter).toList())));
            }
        }
        leaves.sort(Comparator.comparingInt((Leaf leaf) -> -leaf.hosts.size())
                .thenComparing(Leaf::firstAdapter)
                .thenComparing(Leaf::name));
        leaves.forEach(this::place);
    }

    private List<Attachment> attachments(SwitchGraph graph, int sw, String name, Predicate<String> adapterName) {
        List<Attachment> attachments = new ArrayList<>();
        for (Port port : graph.node(sw).ports()) {
            PortId peer = port.peer();
            Node node = peer == null ? null : graph.topology().node(peer.node()).orElseThrow();
            if (node != null && node.isHostAdapter() && adapterName.test(node.adapterName())) {
                SlurmNames.host(node)
                        .ifPresentOrElse(
                                host -> attachments.add(new Attachment(host, plain(node.adapterName()))),
                                () -> unnamed.add(node.guid() + " at " + name + " port " + port.number() + ": "
                                        + plain(node.description())));
            }
        }
        return attachments;
    }

    private void place(Leaf leaf) {
        Map<Integer, Integer> elsewhere = new TreeMap<>();
        for (Attachment attachment : leaf.attachments) {
            int home = leafOfHost.computeIfAbsent(attachment.host, any -> leaf.sw);
            if (home == leaf.sw) {
                hostsOfLeaf.computeIfAbsent(home, any -> new TreeSet<>()).add(attachment.host);
            } else {
                elsewhere.merge(home, 1, Integer::sum);
                hostsByFurtherAdapter
                        .computeIfAbsent(attachment.adapter, any -> new TreeSet<>())
                        .add(attachment.host);
            }
        }
        if (2 * hostsOfLeaf.getOrDefault(leaf.sw, Set.of()).size() < leaf.hosts.size()) {
            standIns.put(
                    leaf.sw,
                    Collections.max(elsewhere.entrySet(), Map.Entry.comparingByValue())
                            .getKey());
        }
    }

    /** A backslash would continue a comment over the next line, and a line end would end it. */
    private static String plain(String description) {
        String text = description.strip().replaceAll("[^\\w ./+-]", "?").replaceAll(" +", " ");
        return text.isEmpty() ? "(no name)" : text.substring(0, Math.min(text.length(), MAX_TEXT));
    }

    /** By switch, for those that are written as leaves. */
    Map<Integer, Set<String>> hosts() {
        return hostsOfLeaf;
    }

    /** For each leaf whose hosts are mostly under others, as on a further rail, the one that has most of them. */
    Map<Integer, Integer> standIns() {
        return standIns;
    }

    /** Lines for a comment, which name the adapters that are left out. */
    List<String> leftOut() {
        List<String> lines = new ArrayList<>();
        if (!hostsByFurtherAdapter.isEmpty()) {
            lines.add("Adapters left out, since Slurm takes one leaf for each host:");
            hostsByFurtherAdapter.forEach((adapter, hosts) -> lines.add("  " + adapter + " of " + HostList.of(hosts)));
        }
        if (!unnamed.isEmpty()) {
            lines.add("Adapter ports left out, since their description holds no host name: " + unnamed.size());
            unnamed.forEach(adapter -> lines.add("  " + adapter));
        }
        return lines;
    }
}
