package dev.heddle.benchmark;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.TreeSet;

/** Hands out hosts as a scheduler does on a fragmented cluster: one or two neighbours at a time, from anywhere. */
final class BusyScheduler {
    private static final List<Integer> SIZES = List.of(4, 8, 16, 32, 64, 128);
    private static final int MAX_RUN = 2;
    private static final double FULL = 0.95;

    private final Random random;
    private final TreeSet<String> idle = new TreeSet<>();
    private final int hosts;
    /** The size of the job at the head of the queue; 0 until it is drawn. */
    private int waiting;

    BusyScheduler(Topology topology, long seed) {
        // The first draws of Random barely differ between neighbouring seeds.
        random = new Random(new Random(seed).nextLong());
        List<Node> adapters = topology.nodes().stream()
                .filter(node -> node.isHostAdapter() && !node.hasFactoryDescription())
                .toList();
        Multiset<String> descriptions = HashMultiset.create();
        adapters.forEach(node -> descriptions.add(node.description()));
        adapters.stream()
                .filter(node -> descriptions.count(node.description()) == 1)
                .forEach(node -> idle.add(node.hostName()));
        hosts = idle.size();
    }

    /** Jobs of random sizes that fill the cluster at once. The last is cut to the room that is left. */
    List<List<String>> fill() {
        List<List<String>> jobs = new ArrayList<>();
        while (room() >= SIZES.get(0)) {
            jobs.add(take(Math.min(room(), drawSize())));
        }
        return jobs;
    }

    /**
     * The next job in the queue, unless the cluster is full or it has to wait. It is not cut to fit, which over time
     * would leave only small jobs.
     */
    Optional<List<String>> next() {
        if (waiting == 0) {
            waiting = Math.min(hosts, drawSize());
        }
        if (room() <= 0 || waiting > idle.size()) {
            return Optional.empty();
        }
        List<String> job = take(waiting);
        waiting = 0;
        return Optional.of(job);
    }

    private int drawSize() {
        return SIZES.get(random.nextInt(SIZES.size()));
    }

    private int room() {
        return (int) Math.round(FULL * hosts) - (hosts - idle.size());
    }

    /** This many hosts, or all that are idle, in the order of their names. */
    List<String> take(int count) {
        List<String> inOrder = List.copyOf(idle);
        List<List<String>> runs = new ArrayList<>();
        for (int from = 0;
                from < inOrder.size();
                from += runs.get(runs.size() - 1).size()) {
            runs.add(inOrder.subList(from, Math.min(inOrder.size(), from + 1 + random.nextInt(MAX_RUN))));
        }
        Collections.shuffle(runs, random);
        List<String> taken =
                runs.stream().flatMap(List::stream).limit(count).sorted().toList();
        taken.forEach(idle::remove);
        return taken;
    }

    void release(List<String> job) {
        idle.addAll(job);
    }

    double occupancy() {
        return 1 - (double) idle.size() / hosts;
    }
}
