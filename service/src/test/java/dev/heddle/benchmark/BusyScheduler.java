package dev.heddle.benchmark;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Hands out hosts as a scheduler does on a fragmented cluster: one or two neighbours at a time, from anywhere. */
final class BusyScheduler {
    private static final List<Integer> SIZES = List.of(4, 8, 16, 32, 64, 128);
    private static final int MAX_RUN = 2;
    private static final double FULL = 0.95;

    /** What becomes of the runs of neighbours as jobs come and go. */
    enum Fragmentation {
        /** They stay whole, so the cluster is always as fragmented as one that was filled at once. */
        STEADY,
        /** They are drawn anew among the idle hosts, which in time leaves hardly two neighbours in one job. */
        GROWING
    }

    private final Random random;
    private final TreeSet<String> idle = new TreeSet<>();
    private final Map<String, List<String>> firstRuns = new HashMap<>();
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
        drawRuns().forEach(run -> run.forEach(host -> firstRuns.put(host, run)));
    }

    /** Jobs of random sizes that fill the cluster at once. The last is cut to the room that is left. */
    List<List<String>> fill() {
        List<String> rest = scattered(drawRuns()).limit(room()).toList();
        List<List<String>> jobs = new ArrayList<>();
        while (rest.size() >= SIZES.get(0)) {
            int size = Math.min(rest.size(), drawSize());
            jobs.add(start(rest.subList(0, size)));
            rest = rest.subList(size, rest.size());
        }
        return jobs;
    }

    /**
     * The next job in the queue, unless it has to wait for room. It is not cut to fit, which over time would leave only
     * small jobs. One made of whole runs may have a host more than it asked for.
     */
    Optional<List<String>> next(Fragmentation fragmentation) {
        if (waiting == 0) {
            waiting = Math.min(hosts / 2, drawSize());
        }
        if (waiting > room()) {
            return Optional.empty();
        }
        List<String> job = fragmentation == Fragmentation.GROWING ? take(waiting) : takeWholeRuns(waiting);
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
        return start(scattered(drawRuns()).limit(count).toList());
    }

    private List<String> takeWholeRuns(int count) {
        List<List<String>> runs = idle.stream().map(firstRuns::get).distinct().toList();
        return start(scattered(runs)
                .limit(count)
                .flatMap(host -> firstRuns.get(host).stream())
                .distinct()
                .toList());
    }

    private List<List<String>> drawRuns() {
        List<String> inOrder = List.copyOf(idle);
        List<List<String>> runs = new ArrayList<>();
        for (int from = 0;
                from < inOrder.size();
                from += runs.get(runs.size() - 1).size()) {
            runs.add(inOrder.subList(from, Math.min(inOrder.size(), from + 1 + random.nextInt(MAX_RUN))));
        }
        return runs;
    }

    private Stream<String> scattered(List<List<String>> runs) {
        List<List<String>> shuffled = new ArrayList<>(runs);
        Collections.shuffle(shuffled, random);
        return shuffled.stream().flatMap(List::stream);
    }

    private List<String> start(List<String> job) {
        job.forEach(idle::remove);
        return job.stream().sorted().toList();
    }

    void release(List<String> job) {
        idle.addAll(job);
    }

    double occupancy() {
        return 1 - (double) idle.size() / hosts;
    }
}
