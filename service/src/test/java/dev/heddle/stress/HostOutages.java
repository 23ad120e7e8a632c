package dev.heddle.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Unplugs one host again and again. The events, the missing list, its link's record and the diagnosis must each tell. */
final class HostOutages {
    private static final int MAX_EPISODES = 8;

    private int outages;

    void next(Stage stage) {
        long before = stage.subnet.events().last();
        stage.simulator.controls().cut(stage.unpluggedHost.id());
        outages++;
        Stage.eventually(() -> {
            assertThat(missing(stage))
                    .extracting(item -> item.get("state").asString())
                    .contains("LOST");
            assertThat(lastEventOfLink(stage, "LINK_DOWN")).isGreaterThan(before);
            assertThat(lastDown(stage).has("endTime")).as("the outage is over").isFalse();
            assertThat(lastingFindings(stage)).contains("MISSING_HOST");
        });
        stage.simulator.controls().restore(stage.unpluggedHost.id());
        Stage.eventually(() -> checkOver(stage));
    }

    /** It also holds after a restart. */
    void checkOver(Stage stage) {
        assertThat(missing(stage)).isEmpty();
        assertThat(lastEventOfLink(stage, "LINK_UP")).isGreaterThan(lastEventOfLink(stage, "LINK_DOWN"));
        assertThat(lastDown(stage).has("endTime")).as("the outage is over").isTrue();
        assertThat(lastingFindings(stage)).doesNotContain("MISSING_HOST");
    }

    private static List<JsonNode> missing(Stage stage) {
        return stage.rest.list(Stage.PATH + "/missing?kind=HOST&nodes=" + node(stage), "missing");
    }

    private static long lastEventOfLink(Stage stage, String type) {
        return stage.rest
                .get(Stage.PATH + "/events?pageSize=1&types=" + type + "&nodes=" + node(stage))
                .json()
                .at("/events/0/id")
                .asLong(0);
    }

    /** A sweep under which a cable is pulled may miss the host too, so the count has no upper bound. */
    private JsonNode lastDown(Stage stage) {
        List<JsonNode> records = stage.rest.list(Stage.PATH + "/linkRecords?nodes=" + node(stage), "linkRecords");
        assertThat(records).hasSize(1);
        assertThat(records.get(0).get("downCount").asInt()).isGreaterThanOrEqualTo(outages);
        Map<String, List<JsonNode>> byKind = records.get(0)
                .get("episodes")
                .valueStream()
                .collect(Collectors.groupingBy(episode -> episode.get("kind").asString()));
        assertThat(byKind.get("DOWN")).hasSizeBetween(Math.min(outages, MAX_EPISODES), MAX_EPISODES);
        return byKind.get("DOWN").stream()
                .filter(episode -> !episode.has("endTime"))
                .findAny()
                .orElse(byKind.get("DOWN").get(0));
    }

    private static List<String> lastingFindings(Stage stage) {
        return stage.rest
                .get(Stage.PATH + ":diagnose?hosts=" + node(stage))
                .json()
                .get("findings")
                .valueStream()
                .filter(finding -> !finding.has("endTime"))
                .filter(finding -> finding.get("nodes").toString().contains(node(stage)))
                .map(finding -> finding.get("kind").asString())
                .toList();
    }

    private static String node(Stage stage) {
        return stage.unpluggedHost.node().guid().toString();
    }
}
