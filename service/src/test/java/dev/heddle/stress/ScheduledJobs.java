package dev.heddle.stress;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.model.topology.EndPort;
import dev.heddle.rig.Rest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import tools.jackson.databind.JsonNode;

/** Starts, renews, optimises and ends jobs as a scheduler does, and remembers what was acknowledged. */
final class ScheduledJobs {
    private static final int MAX_RUNNING = 8;
    private static final String JOBS = Stage.PATH + "/jobs";

    /** The port GUIDs of each job with a long lease, in rank order. */
    private final Map<String, List<String>> acknowledged = new LinkedHashMap<>();

    private int started;

    void change(Stage stage, Random random) {
        int choice = random.nextInt(10);
        if (choice == 0) {
            start(stage, random, "brief" + started++, "1s");
        } else if (acknowledged.isEmpty() || (acknowledged.size() < MAX_RUNNING && choice > 4)) {
            String id = "job" + started++;
            acknowledged.put(id, start(stage, random, id, "86400s"));
            checkServed(stage, id);
            checkAudit(stage, id, 1);
        } else if (choice == 1) {
            requireStored(stage.rest.post(JOBS + ":optimize", "{}"));
        } else {
            String id = Stage.any(List.copyOf(acknowledged.keySet()), random);
            JsonNode renewed = stage.rest
                    .post(JOBS + "/" + id + ":renew", "{\"ttl\": \"90000s\"}")
                    .json();
            assertThat(stage.rest.get(JOBS + "/" + id).json().get("expireTime")).isEqualTo(renewed.get("expireTime"));
            stage.rest.get(Stage.PATH + ":diagnose?job=" + id).json();
            requireStored(stage.rest.delete(JOBS + "/" + id));
            acknowledged.remove(id);
            stage.rest.get(JOBS + "/" + id).problem(404);
            checkAudit(stage, id, 3);
        }
    }

    private static List<String> start(Stage stage, Random random, String id, String ttl) {
        List<EndPort> hosts = new ArrayList<>(stage.steadyHosts);
        Collections.shuffle(hosts, random);
        List<String> ports = hosts.stream()
                .limit(2 + random.nextInt(15))
                .map(port -> port.guid().toString())
                .toList();
        Rest.Answer answer = stage.rest.post(
                JOBS + "?jobId=" + id,
                "{\"hosts\": [%s], \"pattern\": \"%s\", \"ttl\": \"%s\"}"
                        .formatted(
                                ports.stream().map(port -> '"' + port + '"').collect(joining(", ")),
                                Stage.any(List.of("RING", "ALL_TO_ALL", "TREE"), random),
                                ttl));
        // A lease of a second may end before the routes are in place.
        if (!ttl.equals("1s") || !answer.body().contains("NOT_ALLOWED")) {
            requireStored(answer);
        }
        return ports;
    }

    /** A cable may be pulled under the sweep, which then leaves the routes to the next. */
    private static void requireStored(Rest.Answer answer) {
        if (answer.status() != 200) {
            assertThat(answer.problem(503).get("reason").asString())
                    .as(answer.body())
                    .isEqualTo("DEVICE_FAILED");
        }
    }

    private static void checkAudit(Stage stage, String id, int changes) {
        assertThat(stage.rest.list(Stage.PATH + "/events?types=CHANGE&jobs=" + id, "events"))
                .as("the audit of " + id)
                .hasSize(changes);
    }

    /** Every long lease runs, with its audit entry and its routes, and every short one has ended. */
    void checkRouted(Stage stage) {
        List<JsonNode> jobs = stage.rest.list(JOBS, "jobs");
        assertThat(jobs)
                .extracting(job -> job.get("name").asString().replaceFirst(".*/", ""))
                .containsExactlyInAnyOrderElementsOf(acknowledged.keySet());
        assertThat(jobs).allSatisfy(job -> {
            assertThat(job.get("state").asString()).isEqualTo("ROUTED");
            assertThat(job.get("speed").asDouble()).isPositive();
        });
        for (String id : acknowledged.keySet()) {
            checkServed(stage, id);
            checkAudit(stage, id, 1);
        }
    }

    private void checkServed(Stage stage, String id) {
        assertThat(stage.rest.get(JOBS + "/" + id).json().at("/rails/0/ports").valueStream())
                .extracting(port -> port.get("portGuid").asString())
                .isEqualTo(acknowledged.get(id));
    }
}
