package dev.heddle.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Cli;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ImportCommandTest {
    @AutoClose
    private final Rig rig = new Rig();

    private Cli.Result importTo(Path settings) {
        Path conf = rig.write("opensm.conf", "sm_priority 9\n");
        String data = rig.folder().resolve("data").toString();
        return Cli.at("http://127.0.0.1:1")
                .run("import", conf.toString(), "--data-dir", data, "--out", settings.toString(), "--force");
    }

    @Test
    void replacesNothingButARegularFile() throws IOException, InterruptedException {
        Path pipe = rig.folder().resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();

        assertThat(importTo(pipe).error(2)).contains("is not a regular file");

        assertThat(pipe).exists().matches(path -> !Files.isRegularFile(path));
        assertThat(rig.folder().resolve("data")).doesNotExist();
    }

    @Test
    void writesThroughALink() throws IOException {
        Path settings = rig.write("settings.yaml", "");
        Path link = Files.createSymbolicLink(rig.folder().resolve("link.yaml"), settings);

        importTo(link).ok();

        assertThat(link).isSymbolicLink();
        assertThat(settings).content().contains("priority");
    }
}
