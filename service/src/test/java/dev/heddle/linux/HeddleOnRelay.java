package dev.heddle.linux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Rest;
import dev.heddle.rig.Served;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The packaged Heddle, outside the guest where a JVM would crawl. The relay carries its libibumad calls inside. */
final class HeddleOnRelay implements Manager {
    private static final String SUBNET = "/v1/subnets/default";

    private final Guest guest;
    private final Settings settings;
    private final int relay;
    private final Served served;

    HeddleOnRelay(Guest guest, Settings settings) {
        this.guest = guest;
        this.settings = settings;
        String host = "host" + settings.host();
        relay = guest.start("relay.log", "relay /dev/%s.calls /dev/%1$s.mads", host);
        List<String> arguments = new ArrayList<>(List.of(
                "--umad=soft" + settings.host() + ":1",
                "--data-dir=" + host,
                "--priority=" + settings.priority(),
                "--lmc=" + settings.lmc(),
                // An emulated processor on a busy machine can stall for longer than any switch.
                "--heddle.smp-timeout=1s",
                "--heddle.master-poll-interval=1s"));
        settings.options().forEach(option -> arguments.add("--heddle." + option));
        if (settings.mKey() != 0) {
            arguments.addAll(List.of("--heddle.m-key=%#x".formatted(settings.mKey()), "--heddle.m-key-protection=2"));
        }
        if (!settings.databaseUrl().isEmpty()) {
            arguments.add("--heddle.database-url=" + settings.databaseUrl());
        }
        served = guest.rig()
                .serve(
                        Map.of(
                                "LD_LIBRARY_PATH",
                                Guest.BUILD.toString(),
                                "RELAY",
                                host,
                                "JAVA_TOOL_OPTIONS",
                                "-XX:TieredStopAtLevel=1 -Xmx512m"),
                        arguments);
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public Manager awaitSubnetUp() {
        served.awaitSubnetUp();
        return this;
    }

    @Override
    public Manager awaitStandby() {
        served.process().awaitOutput("now standby");
        return this;
    }

    String keyFile(String name) {
        return served.rest()
                .post(SUBNET + "/keyFiles/" + name + ":download", "{}")
                .text();
    }

    JsonNode keyStatus() {
        return served.rest().get(SUBNET + "/keyStatus").json();
    }

    JsonNode subnet() {
        return served.rest().get(SUBNET).json();
    }

    @Override
    public void setPartitions(String rules) {
        Rest plainText = served.rest().withHeader("Content-Type", "text/plain");
        plainText.post(SUBNET + "/partitions:import", rules).json();
    }

    @Override
    public void limitPaths(IpNetwork network) {
        String partition = SUBNET + "/partitions/%#x".formatted(network.key & 0x7fff);
        served.rest()
                .send("PATCH", partition, "{\"mtuLimit\": 2048, \"rateLimitGbps\": 40}")
                .json();
    }

    @Override
    public void drain(String port) {
        served.rest().post(SUBNET + "/drains", "{\"link\": \"" + port + "\"}").json();
        guest.eventually(
                port + " is drained",
                () -> assertThat(drains())
                        .extracting(drain -> drain.path("state").asString())
                        .containsExactly("DRAINED"));
    }

    @Override
    public void undrain() {
        drains().forEach(drain ->
                served.rest().delete("/v1/" + drain.path("name").asString()).json());
    }

    private List<JsonNode> drains() {
        return served.rest().list(SUBNET + "/drains", "drains");
    }

    @Override
    public void sweep() {
        served.rest()
                .post(SUBNET + "/sweeps", "{\"kind\": \"HEAVY\", \"wait\": true}")
                .json();
    }

    @Override
    public void kill() {
        served.process().kill();
        guest.awaitEnd(relay);
    }
}
