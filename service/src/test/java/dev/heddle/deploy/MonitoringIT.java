package dev.heddle.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The shipped rules and dashboards, on a Prometheus that scrapes a live Heddle with the shipped configuration. */
class MonitoringIT {
    private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.*), (\\w+)\\)");
    private static final Path RULES = Project.deploy("prometheus/alerts.yml");

    private static Rig rig;
    private static Rest prometheus;

    @BeforeAll
    static void scrapeTheDemo() throws IOException {
        rig = new Rig();
        String token = UUID.randomUUID().toString();
        Rest heddle = rig.serve(
                        "--heddle.counter-interval=1s",
                        "--heddle.sweep-interval=1s",
                        "--heddle.security.tokens.prometheus.secret=" + token,
                        "--heddle.security.tokens.prometheus.role=operator")
                .awaitSubnetUp()
                .rest()
                .withHeader("Authorization", "Bearer " + token);
        // Only a port that is drained or acknowledged has a series that says so.
        heddle.post(
                        "/v1/subnets/default/acknowledgements",
                        "{\"host\": \"cpu01\", \"reason\": \"r\", \"ttl\": \"3600s\"}")
                .json();

        Files.copy(RULES, rig.folder().resolve("alerts.yml"));
        rig.write(
                "prometheus.yml",
                Files.readString(Project.deploy("prometheus/prometheus.yml"))
                        .replace("heddle:8080", URI.create(heddle.base()).getAuthority())
                        .replace(
                                "/secrets/viewer-token",
                                rig.write("token", token).toString())
                        .replace("15s", "2s"));
        prometheus = rig.prometheus();
    }

    @AfterAll
    static void stop() throws IOException {
        rig.close();
    }

    static Stream<String> dashboards() {
        return Stream.of(Project.deploy("grafana/dashboards").toFile().list());
    }

    @ParameterizedTest
    @MethodSource("dashboards")
    void everyPanelHasDataAndTheLabelsOfItsLegend(String file) {
        JsonNode dashboard = JsonMapper.shared().readTree(Project.deploy("grafana/dashboards/" + file));
        Map<String, String> variables = firstChoices(dashboard);

        assertThat(dashboard.findParents("expr"))
                .hasSizeGreaterThanOrEqualTo(dashboard.get("panels").size());
        for (JsonNode target : dashboard.findParents("expr")) {
            String query = expand(target.get("expr").asString(), variables);
            JsonNode labels = awaitData(query).get("metric");
            // Of labels that stand side by side, as the names of a switch and an adapter do, a series has one.
            for (String slot :
                    matches("(\\{\\{\\w+}})+", target.get("legendFormat").asString())) {
                assertThat(labels.propertyNames()).as(query).containsAnyElementsOf(matches("\\w+", slot));
            }
        }
    }

    @Test
    void theRulesPassTheirTests() {
        rig.run(
                        "promtool",
                        "test",
                        "rules",
                        Project.deploy("prometheus/alerts.test.yml").toString())
                .ok();
    }

    @Test
    void everyAlertHasATest() throws IOException {
        assertThat(matches("(?<=- alertname: )\\w+", Files.readString(Project.deploy("prometheus/alerts.test.yml"))))
                .containsAll(matches("(?<=- alert: )\\w+", Files.readString(RULES)));
    }

    /** The rules' own tests feed them made-up series, and would not notice a metric or a label that is renamed. */
    @Test
    void everySeriesThatARuleReadsExists() throws IOException {
        List<String> selectors = matches("\\b(heddle|infiniband)_\\w+(\\{\\w+=[^}]*})?", Files.readString(RULES));

        assertThat(selectors).isNotEmpty().allSatisfy(MonitoringIT::awaitData);
    }

    @Test
    void aWorkingManagerRaisesNoCriticalAlert() {
        awaitData("count(up == 1) == 2");
        awaitData("heddle_subnet_up");

        await().atMost(Daemon.PATIENCE)
                .untilAsserted(
                        () -> assertThat(prometheus.get("/api/v1/rules").json().findValuesAsString("health"))
                                .containsOnly("ok"));
        assertThat(results("ALERTS{severity=\"critical\"}")).isEmpty();
    }

    /** Fills in the dashboard's variables in turn, as Grafana does. */
    private static Map<String, String> firstChoices(JsonNode dashboard) {
        Map<String, String> variables = new HashMap<>(Map.of("__rate_interval", "1m", "__range", "1h"));
        for (JsonNode variable : dashboard.at("/templating/list")) {
            Matcher query = LABEL_VALUES.matcher(variable.get("query").asString());
            if (query.matches()) {
                JsonNode labels = awaitData(expand(query.group(1), variables)).get("metric");
                variables.put(
                        variable.get("name").asString(),
                        labels.required(query.group(2)).asString());
            }
        }
        return variables;
    }

    private static String expand(String query, Map<String, String> variables) {
        return Pattern.compile("\\$(\\w+)").matcher(query).replaceAll(name -> variables.get(name.group(1)));
    }

    private static JsonNode awaitData(String query) {
        return await(query)
                .atMost(Daemon.PATIENCE)
                .pollDelay(Duration.ZERO)
                .until(
                        () -> results(query),
                        found -> !found.isEmpty()
                                && !found.at("/0/value/1").asString().equals("NaN"))
                .get(0);
    }

    private static JsonNode results(String query) {
        return prometheus
                .get("/api/v1/query?query=" + URLEncoder.encode(query, UTF_8))
                .json()
                .at("/data/result");
    }

    private static List<String> matches(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
    }
}
