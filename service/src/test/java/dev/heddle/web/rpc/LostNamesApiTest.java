package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.format.RootedTopology;
import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.FabricBuilder;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What is lost keeps its names in every answer, and they are taken back, also by a manager that never saw it. */
class LostNamesApiTest {
    private final FabricBuilder fabric = new FabricBuilder()
            .switches("leaf1", "leaf2", "leaf3")
            .link("leaf1", "leaf2")
            .link("leaf2", "leaf3")
            .host("head mlx5_0", "leaf1")
            .host("single mlx5_0", "leaf1")
            .host("dual mlx5_0", "leaf1", "leaf2");
    private final Topology topology = fabric.build();

    @Test
    void aHostASwitchAndOnePortOfAnAdapterKeepTheirNamesThroughARestart(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("fabric"),
                TopologyWriter.text(new RootedTopology(topology, fabric.portId("head mlx5_0", 1))));
        Map<String, String> settings = Map.of(
                "heddle.topology",
                file.toString(),
                "heddle.data-dir",
                folder.resolve("data").toString());
        List<Link> cut = Stream.of(
                        fabric.portId("single mlx5_0", 1), fabric.portId("dual mlx5_0", 2), fabric.portId("leaf3", 1))
                .map(end -> new Link(end, Objects.requireNonNull(topology.peerOf(end))))
                .toList();
        String token;
        try (LocalHeddle heddle = new LocalHeddle(settings)) {
            heddle.sweep(DEFAULT);
            Rest rest = heddle.rest();
            rest.post(DEFAULT + "/partitions", "{\"displayName\": \"p\", \"members\": [{\"ports\": \"dual,single\"}]}")
                    .json();
            cut.forEach(link -> rest.post(
                            "/v1/twins/default:cutLink", "{\"link\": \"" + ResourceName.idOf(link.a()) + "\"}")
                    .json());
            requireNames(rest);
            token = rest.get(DEFAULT + "/events?types=LINK_DOWN&pageSize=1")
                    .json()
                    .get("nextPageToken")
                    .asString();
        }

        Topology left = topology.without(Set.copyOf(cut), Set.of(fabric.guid("single mlx5_0"), fabric.guid("leaf3")));
        Files.writeString(file, TopologyWriter.text(new RootedTopology(left, fabric.portId("head mlx5_0", 1))));
        try (LocalHeddle heddle = new LocalHeddle(settings)) {
            heddle.sweep(DEFAULT);
            Rest rest = heddle.rest();
            await().untilAsserted(() -> requireNames(rest));
            assertThat(rest.get(DEFAULT + "/health").json().at("/links/lost").asInt())
                    .isEqualTo(3);
            assertThat(rest.get(DEFAULT + "/events?types=LINK_DOWN&pageToken=" + token)
                            .json()
                            .get("events"))
                    .hasSize(2);
        }
    }

    private void requireNames(Rest rest) {
        for (String path : List.of("", "/sweeps", "/events", "/missing", "/linkRecords", "/partitions/p/members")) {
            JsonNode answer = rest.get(DEFAULT + path).json();
            assertThat(answer.findValuesAsString("label"))
                    .as(path)
                    .isNotEmpty()
                    .noneMatch(label -> label.contains("0x"));
            assertThat(answer.findValuesAsString("description")).as(path).doesNotContain("");
        }
        assertThat(rest.get(DEFAULT + "/events?types=LINK_DOWN,NODE_REMOVED")
                        .json()
                        .findValuesAsString("message"))
                .hasSize(5)
                .noneMatch(message -> message.contains("0x"));
        assertThat(rest.get(DEFAULT + "/partitions/p/members").json().findValuesAsString("label"))
                .containsExactlyInAnyOrder("single mlx5_0[1]", "dual mlx5_0[1]", "dual mlx5_0[2]");

        for (PortId lost : List.of(
                fabric.portId("single mlx5_0", 1), fabric.portId("dual mlx5_0", 2), fabric.portId("leaf3", 1))) {
            Node node = topology.node(lost.node()).orElseThrow();
            String label = topology.labels().of(lost);
            String portGuid = node.port(node.isSwitch() ? 0 : lost.number())
                    .orElseThrow()
                    .guid()
                    .toString();
            for (String name : List.of(
                    node.guid().toString(),
                    portGuid,
                    ResourceName.idOf(lost),
                    label,
                    topology.labels().of(node.guid()))) {
                for (String filter : List.of("/missing?nodes=", "/linkRecords?links=")) {
                    JsonNode found = rest.get(DEFAULT + filter + URLEncoder.encode(name, UTF_8))
                            .json();
                    assertThat(found.findValuesAsString("label"))
                            .as(filter + name)
                            .contains(label);
                    assertThat(found.findValuesAsString("portGuid"))
                            .as(filter + name)
                            .contains(portGuid);
                }
            }
        }
    }
}
