package dev.heddle.app.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An operator's night, on ibsim, with the packaged jar as manager and its command line as the only client. */
class SlowJobIT {
    private final Rig rig = new Rig();
    private Served manager;

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    private Rig.Outcome heddle(String... arguments) {
        return rig.heddle(Stream.concat(
                        Stream.of(arguments), Stream.of("--url", manager.rest().base()))
                .toArray(String[]::new));
    }

    private JsonNode json(String... arguments) {
        return JsonMapper.shared()
                .readTree(heddle(Stream.concat(Stream.of(arguments), Stream.of("--json"))
                                .toArray(String[]::new))
                        .output());
    }

    /** The first link between switches on the way from one host to another. */
    private Uplink uplink(String from, String to) {
        JsonNode hop = json("path", from, to).at("/hops/1");
        return new Uplink(
                hop.at("/from/nodeGuid").asString(),
                hop.at("/from/port").asInt(),
                hop.at("/from/label").asString() + " - " + hop.at("/to/label").asString());
    }

    private record Uplink(String leaf, int port, String name) {
        String inIbsim() {
            return "\"S-" + leaf.substring(2) + "\"[" + port + "]";
        }
    }

    private void awaitEvent(String type) {
        await().atMost(Daemon.PATIENCE)
                .until(() -> heddle("events", "--type", type).ok().contains(type));
    }

    @Test
    void oneCommandNamesBothLinksWhenItBeganAndTheJobsThatAreHit() {
        Ibsim ibsim = rig.ibsim(
                rig.write("fabric.topo", rig.heddle("generate", "fattree2:8").ok()));
        manager = ibsim.serve("--heddle.counter-interval=1s").awaitSubnetUp();
        heddle("job", "create", "training", "node[00004-00019]", "--pattern", "ring")
                .ok();
        heddle("job", "create", "bystander", "node[00024-00031]", "--pattern", "ring")
                .ok();
        heddle("why", "node[00004-00019]").ok();
        Instant evening = Instant.now();

        Uplink slow = uplink("node00007", "node00008");
        ibsim.at("H-0002c90300000020")
                .run("ibportstate", "-G", slow.leaf(), Integer.toString(slow.port()), "width", "1")
                .ok();
        ibsim.console("Unlink " + slow.inIbsim());
        ibsim.console("ReLink " + slow.inIbsim());
        awaitEvent("LINK_RATE_CHANGED");
        Uplink erroring = uplink("node00015", "node00016");
        ibsim.console("PerformanceSet " + erroring.inIbsim() + " PortCounters.SymbolErrorCounter=40000");
        awaitEvent("LINK_ERRORS");
        awaitEvent("LINK_HELD");
        ibsim.crash(manager.process());
        Instant killed = Instant.now();
        manager = ibsim.serve("--heddle.counter-interval=1s").awaitSubnetUp();

        Rig.Outcome why = heddle("why", "node[00004-00019]", "--since", "12h");

        assertThat(why.exitCode()).isEqualTo(1);
        assertThat(why.output())
                .contains(slow.name() + "  SLOW", erroring.name() + "  ERRORS", "Began", "training")
                .doesNotContain("bystander");
        assertThat(json("why", "--job", "training")
                        .get("findings")
                        .valueStream()
                        .filter(finding -> !finding.get("severity").asString().equals("INFO")))
                .allSatisfy(finding -> {
                    assertThat(Instant.parse(finding.get("startTime").asString()))
                            .isBetween(evening, killed);
                    assertThat(finding.get("jobs").valueStream().map(JsonNode::asString))
                            .containsExactly("training");
                })
                .extracting(finding -> finding.get("subject").asString())
                .containsExactlyInAnyOrder(slow.name(), erroring.name());
        assertThat(heddle("why", "--job", "bystander").ok()).startsWith("No fault was found");
        assertThat(heddle("links", "--bad").output()).contains(slow.name(), erroring.name());
    }
}
