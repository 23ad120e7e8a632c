package dev.heddle.format.generate;

import dev.heddle.format.RootedTopology;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The switches of a shape, their hosts and the trunks between them, before ports and GUIDs are chosen. */
final class Blueprint {
    private record Trunk(int a, int b) {}

    private final List<String> switches = new ArrayList<>();
    private final List<Integer> switchOfHost = new ArrayList<>();
    private final List<Trunk> trunks = new ArrayList<>();

    /** Switches are numbered from 0 in the order in which they are added. */
    void addSwitch(String name, int hosts) {
        switchOfHost.addAll(Collections.nCopies(hosts, switches.size()));
        switches.add(name);
    }

    void addTrunk(int a, int b) {
        trunks.add(new Trunk(a, b));
    }

    /**
     * @param failed the share of trunks to leave out; their ports stay empty
     * @param slow the share of trunks that run at a quarter of their width
     */
    RootedTopology build(double failed, double slow, boolean shuffle, Random random) {
        List<Integer> drawn = numbers(trunks.size(), true, random);
        int missingCount = (int) Math.round(failed * trunks.size());
        Set<Integer> missing = new HashSet<>(drawn.subList(0, missingCount));
        Set<Integer> narrow = drawn.stream()
                .skip(missingCount)
                .limit(Math.round(slow * trunks.size()))
                .collect(Collectors.toSet());
        int radix = radix();
        FabricBuilder builder = new FabricBuilder().switchPorts(radix);
        numbers(switches.size(), shuffle, random).forEach(sw -> builder.switches(switches.get(sw)));
        numbers(switchOfHost.size(), shuffle, random).forEach(host -> builder.adapter(hostName(host)));
        List<Iterator<Integer>> free = switches.stream()
                .map(sw -> numbers(radix, shuffle, random).iterator())
                .toList();
        for (int host = 0; host < switchOfHost.size(); host++) {
            int sw = switchOfHost.get(host);
            builder.link(hostName(host), 1, switches.get(sw), free.get(sw).next() + 1);
        }
        for (int i = 0; i < trunks.size(); i++) {
            Trunk trunk = trunks.get(i);
            int portA = free.get(trunk.a).next() + 1;
            int portB = free.get(trunk.b).next() + 1;
            if (!missing.contains(i)) {
                builder.rate(narrow.contains(i) ? LinkWidth.X1 : LinkWidth.X4, LinkSpeed.EDR)
                        .link(switches.get(trunk.a), portA, switches.get(trunk.b), portB);
            }
        }
        PortId origin = switchOfHost.isEmpty() ? builder.portId(switches.get(0), 0) : builder.portId(hostName(0), 1);
        return new RootedTopology(builder.build(), origin);
    }

    private int radix() {
        int[] degrees = new int[switches.size()];
        switchOfHost.forEach(sw -> degrees[sw]++);
        for (Trunk trunk : trunks) {
            degrees[trunk.a]++;
            degrees[trunk.b]++;
        }
        return Math.max(1, IntStream.of(degrees).max().orElse(0));
    }

    private static String hostName(int host) {
        return String.format(Locale.ROOT, "node%05d mlx5_0", host);
    }

    /** From 0 up to the count, in order or not. */
    static List<Integer> numbers(int count, boolean shuffle, Random random) {
        List<Integer> numbers = IntStream.range(0, count).boxed().collect(Collectors.toCollection(ArrayList::new));
        if (shuffle) {
            Collections.shuffle(numbers, random);
        }
        return numbers;
    }
}
