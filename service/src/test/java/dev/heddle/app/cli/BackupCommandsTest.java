package dev.heddle.app.cli;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Cli;
import dev.heddle.rig.LocalHeddle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code heddle backup} and {@code heddle restore}, as an operator moves a manager. */
class BackupCommandsTest {
    @TempDir
    Path folder;

    @Test
    void aRunningManagerMovesToAnotherFolder() throws IOException {
        String file = folder.resolve("heddle.backup").toString();
        Cli cli;
        try (LocalHeddle first = serveFrom("first")) {
            cli = Cli.of(first);
            first.rest().post(DEFAULT + "/partitions", "{\"pkey\": \"0x44\"}").json();

            assertThat(cli.run("backup", file).ok()).contains("Saved", file);
            assertThat(cli.run("backup", file, "--json")
                            .expect(0)
                            .json()
                            .get("rows")
                            .asInt())
                    .isPositive();
            assertThat(Files.getPosixFilePermissions(Path.of(file)))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
            assertThat(cli.run(
                                    "backup",
                                    folder.resolve("first/default.last-seen.json")
                                            .toString())
                            .error(2))
                    .contains("is no backup");
            assertThat(cli.run("backup", folder.resolve("missing/file").toString())
                            .error(2))
                    .contains("no such folder");
            assertThat(restore(cli, file, "first", "--force").error(2)).contains("is in use");
        }

        assertThat(restore(cli, file, "second", "--dry-run").ok()).contains("is whole");
        assertThat(folder.toFile().list()).containsOnly("first", "heddle.backup");
        assertThat(restore(cli, file, "first", "--force=false").error(2)).contains("holds data");
        assertThat(restore(cli, file, "second", "--force=false").ok())
                .contains("Restored", "default: this machine has no record");

        try (LocalHeddle second = serveFrom("second")) {
            assertThat(second.rest().get(DEFAULT + "/partitions/0x44").status()).isEqualTo(200);
            assertThat(second.rest().get(DEFAULT).json().get("problems").findValuesAsString("kind"))
                    .containsExactly("DEFAULT_KEYS");
            assertThat(second.rest().get(DEFAULT + "/events?types=CHANGE").text())
                    .contains("0x0044");

            byte[] good = Files.readAllBytes(Path.of(file));
            Files.delete(folder.resolve("second/heddle.db"));
            assertThat(Cli.of(second).run("backup", file).error(5)).contains("its file is gone");
            assertThat(Path.of(file)).hasBinaryContent(good);
            assertThat(folder.toFile().list()).containsOnly("first", "second", "heddle.backup");
        }
    }

    @Test
    void anOutdatedRestoreIsNotBackedUpUntilItIsConfirmedAndKeepsWhoMadeItsDrains() {
        String file = folder.resolve("heddle.backup").toString();
        Cli cli;
        try (LocalHeddle first = serveFrom("data")) {
            cli = Cli.of(first);
            cli.run("drain", "spine1", "--reason", "firmware").ok();
            cli.run("backup", file).ok();
            cli.run("partition", "create", "blue", "node00003").ok();
        }
        restore(cli, file, "data", "--force");

        try (LocalHeddle second = serveFrom("data")) {
            cli = Cli.of(second);
            assertThat(cli.run("backup", file).error(4)).contains("has yet to be accepted");
            assertThat(cli.run("confirm", "--dry-run").ok()).contains("even one that was removed later");
            assertThat(cli.run("confirm").ok()).startsWith("Accepted");

            cli.run("backup", file).ok();
            assertThat(cli.run("drains").out()).contains("anonymous", "firmware");
        }
    }

    /** The empty URL keeps one in the environment from being used. */
    private Cli.Result restore(Cli cli, String file, String dataDir, String flag) {
        return cli.run(
                "restore",
                file,
                "--database-url=",
                "--data-dir",
                folder.resolve(dataDir).toString(),
                flag);
    }

    private LocalHeddle serveFrom(String dataDir) {
        LocalHeddle heddle = new LocalHeddle(Map.of(
                "heddle.generate",
                "fattree2:4",
                "heddle.data-dir",
                folder.resolve(dataDir).toString()));
        heddle.sweep(DEFAULT);
        return heddle;
    }
}
