package dev.heddle.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.model.topology.EndPort;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Changes partitions over REST, and remembers what was acknowledged. */
final class Tenants {
    private static final int FIRST_KEY = 0x100;
    private static final int KEYS = 8;
    private static final String PARTITIONS = Stage.PATH + "/partitions";

    private final Map<Integer, Set<Guid>> acknowledged = new HashMap<>();

    void change(Stage stage, Random random) {
        int key = FIRST_KEY + random.nextInt(KEYS);
        Guid port = Stage.any(stage.steadyHosts, random).guid();
        String members = "\"members\": [{\"ports\": \"" + port + "\", \"membership\": \"FULL\"}]";
        Set<Guid> before = acknowledged.get(key);
        if (before == null) {
            stage.rest
                    .post(PARTITIONS, "{\"pkey\": \"" + hex(key) + "\", \"ipoib\": true, " + members + "}")
                    .text();
            acknowledged.put(key, new HashSet<>(Set.of(port)));
        } else if (random.nextInt(30) == 0) {
            stage.rest.delete(path(key)).text();
            acknowledged.remove(key);
        } else if (before.remove(port)) {
            stage.rest
                    .post(path(key) + ":removeMembers", "{\"ports\": [\"" + port + "\"]}")
                    .text();
        } else {
            stage.rest.post(path(key) + ":addMembers", "{" + members + "}").text();
            before.add(port);
        }
        checkServed(stage, key);
    }

    void checkServed(Stage stage) {
        IntStream.range(FIRST_KEY, FIRST_KEY + KEYS).forEach(key -> checkServed(stage, key));
    }

    private void checkServed(Stage stage, int key) {
        if (acknowledged.containsKey(key)) {
            assertThat(stage.rest.list(path(key) + "/members", "members"))
                    .extracting(member -> Guid.parse(member.required("ports").asString()))
                    .containsExactlyInAnyOrderElementsOf(acknowledged.get(key));
        } else {
            stage.rest.get(path(key)).problem(404);
        }
    }

    /** Each simulated port holds the keys of its partitions, and of no other. */
    void checkProgrammed(Stage stage) {
        for (EndPort host : stage.hosts) {
            assertThat(stage.simulator.keys(host.id()).stream()
                            .map(PKey::partition)
                            .filter(key -> key >= FIRST_KEY && key < FIRST_KEY + KEYS))
                    .as("the keys of " + host.guid())
                    .containsExactlyInAnyOrderElementsOf(acknowledged.keySet().stream()
                            .filter(key -> acknowledged.get(key).contains(host.guid()))
                            .toList());
        }
    }

    private static String path(int key) {
        return PARTITIONS + "/" + hex(key);
    }

    private static String hex(int key) {
        return "0x" + Integer.toHexString(key);
    }
}
