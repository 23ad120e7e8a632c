package dev.heddle.app.client.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.ib.Guid;
import dev.heddle.rig.Cli;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.ScratchTwin;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ReadingCommandsTest extends Lab {
    @Test
    void nodesHaveTheirShortNamesWithSwitchesFirst() {
        assertThat(run("nodes").rows())
                .map(row -> row.get(0))
                .startsWith("NAME", "leaf1", "leaf2", "spine1", "spine2", "gpu1 mlx5_0")
                .hasSize(15);
        assertThat(run("nodes gpu[2-3]").rows()).hasSize(5);
        assertThat(run("nodes --type switch --match spine").rows()).hasSize(3);
        assertThat(run("nodes gpu9").error(4)).startsWith("no node has").contains("gpu9");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            status | ''
            nodes | /nodes
            links | /links
            links --bad | /unhealthyLinks
            missing | /missing
            groups | /multicastGroups
            tree | /multicastGroups/0xc000/tree
            path head store | /paths?from=head&to=store
            partition | /partitions
            drains | /drains
            """)
    void jsonIsWhatRestGives(String command, String path) {
        assertThat(run(command + " --json").expect(0).json()).isEqualTo(twin.get(path));
    }

    @Test
    void aListOfSeveralPagesIsWhole() {
        try (ScratchTwin large = ScratchTwin.generate("paged", "fattree2:34")) {
            JsonNode links = run("links --json --subnet paged").json();

            assertThat(large.get("/links").get("nextPageToken").asString()).isNotEmpty();
            assertThat(links.get("links")).hasSize(34 * 34).doesNotHaveDuplicates();
            assertThat(links.get("nextPageToken").asString()).isEmpty();
        }
    }

    @Test
    void theTablesOfASwitchNameDestinationsAndNeighbours() {
        assertThat(run("lft leaf1 gpu2").rows())
                .map(row -> row.subList(1, 4))
                .containsExactlyInAnyOrder(
                        List.of("DESTINATION", "PORT", "NEXT"),
                        List.of("gpu2 mlx5_0[1]", "3", "gpu2 mlx5_0[1]"),
                        List.of("gpu2 mlx5_1[1]", "4", "gpu2 mlx5_1[1]"));
        assertThat(run("lft leaf1 --port 7").rows().stream().skip(1).map(row -> row.get(3)))
                .containsOnly("spine1[1]");
        assertThat(run("hops leaf1 store").rows().get(1)).endsWith("store mlx5_0[1]", "3", "3", "7-8");
        assertThat(run("lft head").error(4)).isEqualTo("'head' is not a switch");
    }

    @Test
    void aPathIsShownHopByHop() {
        Cli.Result path = run("path head store").expect(0);

        assertThat(path.out()).startsWith("head mlx5_0[1] to store mlx5_0[1]: DELIVERED in 4 hops");
        assertThat(path.rows().get(2)).startsWith("1", "head mlx5_0[1]", "leaf1[5]");
        assertThat(path.rows().get(5)).startsWith("4", "leaf2[5]", "store mlx5_0[1]");
    }

    @Test
    void aPathWithoutAKeyIsTrouble() {
        run("partition add 0x7fff ALL --limited").ok();

        assertThat(cli.run("path", "gpu1 mlx5_0", "store").expect(1).out()).contains("NO_SHARED_PARTITION");
        assertThat(run("reach gpu1 gpu3").expect(1).out()).contains("only a limited member", "What to do:");
    }

    @Test
    void hostsWithSeveralAdaptersGetAPathForEachRail() {
        assertThat(run("path gpu1 gpu3").ok())
                .contains("gpu1 mlx5_0[1] to gpu3 mlx5_0[1]: DELIVERED", "gpu1 mlx5_1[1] to gpu3 mlx5_1[1]: DELIVERED");
        assertThat(run("path gpu1 gpu9").error(4)).contains("gpu9");
    }

    @Test
    void aTreeIsDrawnFromItsRoot() {
        twin.post("/multicastGroups", "{'mgid': 'ff12::5'}").json();
        assertThat(run("tree ff12::5").ok()).contains("has no tree");

        twin.post("/multicastGroups/ff12::5:join", "{'ports': ['head', 'store']}")
                .json();

        await().atMost(Daemon.PATIENCE)
                .untilAsserted(() -> assertThat(run("tree ff12::5").ok())
                        .containsPattern("\nspine\\d\n\\|-\\[1] leaf1\\[[78]]\n`-\\[2] leaf2\\[[78]]\n$"));
        assertThat(run("groups store").ok()).contains("ff12::5");
    }

    @Test
    void aSweepSaysWhatItFoundAndIsListed() {
        String id = run("sweep light --json").expect(0).json().get("id").asString();

        assertThat(run("sweep").ok()).contains("heavy", "SUCCEEDED", "nothing");
        assertThat(run("sweeps " + id).ok()).contains(id + ", light");
        assertThat(run("sweeps --limit 1").rows()).hasSize(2);
        assertThat(run("sweeps --since 1h").rows()).hasSizeGreaterThan(3);
    }

    @Test
    void eventsAreFilteredAndOldestFirst() {
        twin.cut("leaf1[7]");
        twin.cut("leaf2[5]");
        run("partition create blue gpu1").ok();

        List<List<String>> downs = run("events --since 12h --type link-down").rows();
        assertThat(downs).hasSize(3);
        assertThat(downs.get(1).get(3)).contains("leaf1");
        assertThat(run("events --link leaf1[7] --type LINK_DOWN").rows()).hasSize(2);
        assertThat(run("events --partition blue").ok()).contains("CHANGE", "gpu1", "anonymous");
        assertThat(run("events --until 2001-01-01").ok()).isEmpty();
        assertThat(run("events --limit 1").err()).contains("the latest 1");
        assertThat(run("events --type nonsense").error(4)).startsWith("the types must be among");
    }

    @Test
    void noControlCharacterOfADescriptionIsPrinted() {
        String hostile = "x\033]0;a\007\r\n\u009b2J\u202e\177";
        Guid store = guid("store");
        run("partition create blue store").ok();
        controls().describe(store, hostile);
        controls().describe(guid("spine1"), hostile);
        sweep();
        twin.cut("leaf1[7]");
        String described = twin.get("/nodes/" + store).get("description").asString();

        for (String command : List.of(
                "nodes",
                "links",
                "lft leaf1",
                "status",
                "events",
                "missing",
                "why",
                "partition show blue",
                "path head " + store,
                "what-if leaf2",
                "nodes " + hostile,
                "nodes --" + hostile)) {
            for (String form : List.of("", " --json")) {
                Cli.Result result = run(command + form);
                assertThat(result.out() + result.err())
                        .as(command + form)
                        .isNotEmpty()
                        .doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\n]]");
            }
        }
        assertThat(run("nodes " + store + " --json")
                        .json()
                        .at("/nodes/0/description")
                        .asString())
                .isEqualTo(described);
    }

    @Test
    void settingsAreShownAndReloaded() {
        assertThat(run("settings").ok())
                .contains("heddle.generate", "fattree2:8")
                .doesNotContain("heddle.priority");
        assertThat(run("settings priority --json").json().get("settings"))
                .allMatch(one -> one.toString().contains("priority"))
                .isNotEmpty();
        assertThat(run("reload --dry-run").ok()).startsWith("Would change 0 settings");
    }
}
