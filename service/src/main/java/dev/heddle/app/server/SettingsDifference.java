package dev.heddle.app.server;

import com.google.common.collect.Sets;
import dev.heddle.app.server.SettingValues.Value;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.web.rpc.LiveSettings.Change;
import dev.heddle.web.rpc.LiveSettings.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a configuration differs from the settings in force, and which of that a reload can apply.
 *
 * @param values those in force afterwards
 * @param entries the same, as callers see them
 */
record SettingsDifference(
        SortedMap<String, Value> values, List<Entry> entries, List<Change> applied, List<Change> pending) {
    private static final Pattern IN_A_SUBNET = Pattern.compile("heddle\\.(?:subnets\\.([^.]+)\\.)?([^.]+).*");

    /** Of the others under {@code heddle}, {@link SubnetSettings#reloaded} takes all. A test holds the two together. */
    private static final Set<String> RESTART_ONLY = Set.of(
            "config",
            "bind",
            "http-port",
            "grpc-port",
            "data-dir",
            "database-url",
            "drill",
            "umad",
            "topology",
            "generate",
            "subnet-prefix",
            "lmc",
            "observe",
            "share-solicited-node-mlid",
            "sm-key",
            "sa-key",
            "smp-window",
            "smp-timeout",
            "smp-retries");

    /** @param started the configuration with which the process began */
    static SettingsDifference between(SortedMap<String, Value> inForce, LoadedSettings started, LoadedSettings wanted) {
        SortedMap<String, Value> values = new TreeMap<>();
        List<Entry> entries = new ArrayList<>();
        List<Change> applied = new ArrayList<>();
        List<Change> pending = new ArrayList<>();
        Set<String> comeOrGone = Sets.symmetricDifference(
                started.subnets().keySet(), wanted.subnets().keySet());
        for (String key :
                new TreeSet<>(Sets.union(inForce.keySet(), wanted.values().keySet()))) {
            Value before = inForce.getOrDefault(key, Value.NONE);
            Value asked = wanted.values().getOrDefault(key, Value.NONE);
            boolean ofSuchASubnet = comeOrGone.contains(subnetOf(key));
            boolean live = !ofSuchASubnet && isLive(key, started, wanted);
            boolean differs = !before.content().equals(asked.content());
            if (differs && !ofSuchASubnet) {
                (live ? applied : pending).add(new Change(key, before.shown(), asked.shown()));
            }
            Value after = (live || (!differs && !ofSuchASubnet) ? wanted.values() : inForce).get(key);
            if (after != null) {
                values.put(key, after);
                entries.add(new Entry(key, after.shown(), after.source(), after.place(), !live));
            }
        }
        for (String subnet : comeOrGone) {
            boolean runs = started.subnets().containsKey(subnet);
            pending.add(new Change(Settings.prefixOf(subnet), runs ? "a subnet" : "", runs ? "" : "a subnet"));
        }
        return new SettingsDifference(values, List.copyOf(entries), List.copyOf(applied), List.copyOf(pending));
    }

    /** The first subnet stands for the process too. */
    static String subnetOf(String key) {
        Matcher parts = IN_A_SUBNET.matcher(key);
        return parts.matches() ? Objects.requireNonNullElse(parts.group(1), Subnets.FIRST) : Subnets.FIRST;
    }

    /** The ports cannot begin or cease to speak TLS. */
    private static boolean isLive(String key, LoadedSettings started, LoadedSettings wanted) {
        if (key.equals("heddle.security.tls-bundle") || key.matches("spring\\.ssl\\.bundle\\..*\\.(key|trust)store")) {
            return started.tls().isPresent() && wanted.tls().isPresent();
        }
        if (key.startsWith("heddle.security.certificate")) {
            return started.tls().isPresent();
        }
        Matcher parts = IN_A_SUBNET.matcher(key);
        return parts.matches() ? !RESTART_ONLY.contains(parts.group(2)) : key.startsWith("logging.level.");
    }
}
