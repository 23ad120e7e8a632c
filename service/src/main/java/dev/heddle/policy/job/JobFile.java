package dev.heddle.policy.job;

import static dev.heddle.format.Place.quote;

import dev.heddle.format.FormatException;
import dev.heddle.format.HostNames;
import dev.heddle.format.Lines;
import dev.heddle.format.Place;
import dev.heddle.format.PlainText;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Topology;
import dev.heddle.model.traffic.Collective;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads a file of jobs, each a line {@code NAME PATTERN HOST HOST ...}. Its errors are {@link FormatException}s. */
public final class JobFile {
    /** @param notes what had to be assumed in finding the ports */
    public record Entry(String name, int hostCount, Collective traffic, List<String> notes) {}

    /** Commas, semicolons and quotes part words as blanks do, except between the brackets of a range. */
    private static final Pattern WORD = Pattern.compile("(?:[^\\s,;\"'\\[]++|\\[[^]]*+]?)++");

    private static final String FORM = "a line is NAME PATTERN HOST HOST ..., and remarks start with #";

    private final Topology topology;
    private final HostIndex index;

    private JobFile(Topology topology) {
        this.topology = topology;
        index = HostIndex.of(topology);
    }

    public static List<Entry> read(Path file, Topology topology) {
        return Lines.read(file, lines -> parse(lines, topology));
    }

    public static List<Entry> parse(Lines lines, Topology topology) {
        JobFile reader = new JobFile(topology);
        List<Entry> jobs = new ArrayList<>();
        Map<String, Place> places = new HashMap<>();
        long flows = 0;
        while (lines.nextStatement()) {
            List<String> words = WORD.matcher(lines.withoutComment())
                    .results()
                    .map(MatchResult::group)
                    .toList();
            if (words.isEmpty()) {
                continue;
            }
            Entry job = reader.entry(lines.place(), words);
            Place earlier = places.putIfAbsent(job.name, lines.place());
            if (earlier != null) {
                throw lines.error("line " + earlier.line() + " already has a job named " + quote(job.name));
            }
            flows += job.traffic.flowCount();
            requireFlows(lines.place(), "this job has", job.traffic.flowCount(), JobLimits.MAX_FLOWS);
            requireFlows(lines.place(), "the jobs up to here have", flows, JobLimits.MAX_TOTAL_FLOWS);
            jobs.add(job);
            if (jobs.size() > JobLimits.MAX_JOBS) {
                throw lines.error("the limit is " + JobLimits.MAX_JOBS + " jobs");
            }
        }
        if (jobs.isEmpty()) {
            throw lines.whole().error("holds no job; " + FORM);
        }
        return List.copyOf(jobs);
    }

    private static void requireFlows(Place place, String subject, long flows, long limit) {
        if (flows > limit) {
            throw place.error(subject + " " + flows + " flows, and the limit is " + limit);
        }
    }

    private Entry entry(Place place, List<String> words) {
        String name = words.get(0);
        if (words.size() < 2) {
            throw place.error("expected a pattern and hosts after " + quote(name) + "; " + FORM);
        }
        Collective.Pattern pattern = pattern(place, words.get(1));
        if (words.size() < 3) {
            throw place.error("job " + quote(name) + " has no hosts");
        }
        if (PlainText.isGarbled(name)) {
            throw place.error("the job's name is in an unknown encoding: save the file as UTF-8");
        }
        List<List<EndPort>> ranks = ranks(place, words.subList(2, words.size()));
        Rails rails = ranks.size() > 1
                ? Rails.of(ranks)
                : new Rails(List.of(), List.of("a job of one host has no flows, and is left out of the mean"));
        return new Entry(name, ranks.size(), new Collective(pattern, rails.rails()), rails.notes());
    }

    private static Collective.Pattern pattern(Place place, String word) {
        return switch (word.toLowerCase(Locale.ROOT).replaceAll("[\\p{Pd}_]", "")) {
            case "ring" -> Collective.Pattern.RING;
            case "alltoall" -> Collective.Pattern.ALL_TO_ALL;
            case "tree" -> Collective.Pattern.TREE;
            default -> throw place.error("expected ring, all-to-all or tree, not " + quote(word) + "; " + FORM);
        };
    }

    /** No port may come twice, so the fabric's size bounds what ranges can expand to. */
    private List<List<EndPort>> ranks(Place place, List<String> words) {
        List<List<EndPort>> ranks = new ArrayList<>();
        Set<Guid> seen = new HashSet<>();
        for (String word : words) {
            for (String host : expand(place, word)) {
                List<EndPort> ports = portsOf(place, host);
                if (!ports.stream().allMatch(port -> seen.add(port.guid()))) {
                    throw place.error(quote(host) + " is in this job already");
                }
                ranks.add(ports);
            }
        }
        return ranks;
    }

    private static List<String> expand(Place place, String word) {
        try {
            return HostNames.expand(word);
        } catch (IllegalArgumentException e) {
            throw place.error(quote(word) + ": " + e.getMessage());
        }
    }

    /** A GUID wins over a name, so that a host cannot take a port's place by calling itself after it. */
    private List<EndPort> portsOf(Place place, String host) {
        if (Guid.CLEAR_SPELLING.matcher(host).matches()) {
            return List.of(topology.endPort(Guid.parse(host))
                    .filter(HostIndex::canRunJobs)
                    .orElseThrow(() -> place.error("no cabled port of a host has the GUID " + Guid.parse(host))));
        }
        List<EndPort> ports;
        try {
            ports = index.portsOf(host);
        } catch (IllegalArgumentException e) {
            throw place.error(String.valueOf(e.getMessage()));
        }
        if (ports.isEmpty()) {
            throw place.error("the topology has no host " + quote(host)
                    + "; a host is the first word of a cabled adapter's description");
        }
        return ports;
    }
}
