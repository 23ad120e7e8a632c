package dev.heddle.deploy;

import dev.heddle.rig.Prerequisites;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files of deploy/slurm, installed in a rig's folder. */
record SlurmHooks(Rig rig) {
    static final String TOKEN = "0123456789abcdef-slurm";

    static SlurmHooks install(Rig rig) throws IOException {
        List.of("curl", "flock").forEach(Prerequisites::program);
        for (String name : List.of("prolog", "epilog", "tell-heddle")) {
            Files.copy(Project.deploy("slurm/" + name), rig.folder().resolve(name));
        }
        rig.write("token", TOKEN + "\r\n");
        rig.write("hooks.log", "");
        return new SlurmHooks(rig);
    }

    /** Adds these lines to the settings that are shipped. */
    void configure(String urls, String... lines) throws IOException {
        rig.write(
                "heddle.conf",
                Files.readString(Project.deploy("slurm/heddle.conf"))
                        + """
                        HEDDLE_URLS="%s"
                        HEDDLE_TOKEN_FILE=%2$s/token
                        HEDDLE_STATE_DIR=%2$s/journals
                        HEDDLE_LOG=%2$s/hooks.log
                        export SLURM_CONF=%2$s/slurm.conf
                        """.formatted(urls, rig.folder())
                        + String.join("\r\n", lines));
    }

    Path path(String name) {
        return rig.folder().resolve(name);
    }

    String log() throws IOException {
        return Files.readString(path("hooks.log"));
    }

    /** The background work of these scripts, which is no child of the test. */
    List<ProcessHandle> workers() {
        String script = path("tell-heddle").toString();
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains(script))
                .toList();
    }
}
