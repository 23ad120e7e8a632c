package dev.heddle.app.client.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.rig.Cli;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rig;
import dev.heddle.rig.ScratchTwin;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

class FollowTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void aStreamResumesAcrossARestartWithoutAGapOrARepeat(@TempDir Path data) throws InterruptedException {
        Map<String, String> settings = Map.of(
                "heddle.generate", "fattree2:4",
                "heddle.data-dir", data.toString(),
                "heddle.http-port", String.valueOf(Rig.freePort()));
        // The gRPC port is another after the restart, and must be asked for again.
        Cli cli = Cli.at("http://127.0.0.1:" + settings.get("heddle.http-port"));
        Thread follower = new Thread(
                () -> cli.run(out, err, "events", "--since", "1h", "--follow", "--json", "--type", "CHANGE"));
        try {
            try (LocalHeddle first = new LocalHeddle(settings)) {
                first.sweep(LocalHeddle.DEFAULT);
                cli.run("partition", "create", "past").ok();
                follower.start();
                awaitText("(past)");
                cli.run("partition", "create", "live").ok();
                awaitText("(live)");
            }
            await().atMost(Daemon.PATIENCE).until(() -> err.toString().contains("trying again"));
            try (LocalHeddle second = new LocalHeddle(settings)) {
                second.sweep(LocalHeddle.DEFAULT);
                cli.run("partition", "create", "later").ok();
                awaitText("(later)");
                stop(follower);
            }
        } finally {
            stop(follower);
        }

        assertThat(out.toString()
                        .lines()
                        .map(line -> JsonMapper.shared()
                                .readTree(line)
                                .get("message")
                                .asString())
                        .filter(message -> message.startsWith("partition")))
                .satisfiesExactly(
                        message -> assertThat(message).contains("past"),
                        message -> assertThat(message).contains("live"),
                        message -> assertThat(message).contains("later"));
        assertThat(out.toString().lines()).doesNotHaveDuplicates();
        assertThat(err.toString()).hasLineCount(2).contains("resuming after event");
    }

    @Test
    void aSubnetThatGoesEndsTheStream() throws InterruptedException {
        Thread follower = new Thread(() ->
                Cli.of(LocalHeddle.shared()).run(out, err, "events", "-f", "--subnet", "followed", "--timeout", "2s"));
        try (ScratchTwin twin = ScratchTwin.generate("followed", "fattree2:4")) {
            follower.start();
            awaitText("SUBNET_UP");
            twin.cut("leaf0[3]");
            awaitText("WARNING  LINK_DOWN");
        }
        follower.join(Daemon.PATIENCE.toMillis());

        assertThat(follower.isAlive()).isFalse();
        assertThat(out.toString()).containsOnlyOnce("LINK_DOWN");
        assertThat(err.toString()).contains("followed");
    }

    private void awaitText(String text) {
        await().atMost(Daemon.PATIENCE).until(() -> out.toString().contains(text));
    }

    private static void stop(Thread follower) throws InterruptedException {
        follower.interrupt();
        follower.join();
    }
}
