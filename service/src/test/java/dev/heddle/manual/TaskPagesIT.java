package dev.heddle.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Prerequisites;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Follows the task pages with the release archive, as one site would from its first try to its way back. */
class TaskPagesIT {
    private static final Path GUIDE = Path.of("..", "docs", "guide");

    @AutoClose
    private final Rig rig = new Rig();

    private final List<String> followed = new ArrayList<>();
    private ReadersSite site;

    @Test
    void everyCommandDoesWhatItsPageSays() throws IOException {
        site = new ReadersSite(rig, archive());
        follow("try-it.md", "laptop");
        follow("install.md", "head01");
        follow("take-over.md", "head01");
        follow("backup.md", "head01");

        run(Example.on(GUIDE.resolve("install.md")).get(0), "head02", new ArrayList<>());
        follow("add-a-standby.md", "head01");
        awaitMaster();
        site.standIn("head02", "systemctl stop heddle");

        for (String page : List.of("upgrade-a-switch.md", "slurm.md", "slow-job.md", "tenants.md", "go-back.md")) {
            awaitMaster();
            follow(page, "head01");
        }
        assertThat(GUIDE.toFile().list()).containsExactlyInAnyOrderElementsOf(followed);
    }

    private static Path archive() throws IOException {
        try (Stream<Path> built = Files.list(Path.of("target"))) {
            return built.filter(file -> file.getFileName().toString().matches("heddle-.*\\.tar\\.gz"))
                    .map(Path::toAbsolutePath)
                    .findFirst()
                    .orElseGet(() -> Prerequisites.missing("the release archive is not built; run mvn verify"));
        }
    }

    /** A reader takes longer from one page to the next than a manager takes to start. */
    private void awaitMaster() {
        await().atMost(Daemon.PATIENCE)
                .until(() -> site.host("head01").run("heddle status").output().contains("default, up"));
    }

    private void follow(String page, String host) throws IOException {
        List<Daemon> running = new ArrayList<>();
        for (Example example : Example.on(GUIDE.resolve(page))) {
            example.mark("given").ifPresent(site::given);
            String at = example.mark("on").orElse(host);
            if (example.isMarked("wait")) {
                await(page)
                        .atMost(Daemon.PATIENCE)
                        .pollInterval(Duration.ofMillis(200))
                        .pollInSameThread()
                        .untilAsserted(() -> run(example, at, running));
            } else {
                run(example, at, running);
            }
        }
        running.forEach(Daemon::close);
        followed.add(page);
    }

    private void run(Example example, String host, List<Daemon> running) throws IOException {
        StringBuilder printed = new StringBuilder();
        List<String> commands = example.commands();
        for (int at = 0; at < commands.size(); at++) {
            String command = site.localise(commands.get(at));
            boolean last = at == commands.size() - 1;
            if (example.cannotRun(command.split(" ", 2)[0])) {
                site.standIn(host, command);
            } else if (last && example.isMarked("last keeps running")) {
                Daemon server = site.host(host).start(command);
                running.add(server);
                server.awaitOutput("SUBNET UP");
            } else {
                Rig.Outcome outcome = site.host(host).run(command);
                assertThat(outcome.exitCode())
                        .as("the status of %s, which printed%n%s", command, outcome.output())
                        .isEqualTo(last ? example.status() : 0);
                printed.append(outcome.output());
            }
        }
        Optional<String> shown = example.shown();
        assertThat(shown.isEmpty() || ShownOutput.fits(shown.get(), printed.toString()))
                .withFailMessage("For %s the page shows%n%s%nbut it printed%n%s", commands, shown.orElse(""), printed)
                .isTrue();
    }
}
