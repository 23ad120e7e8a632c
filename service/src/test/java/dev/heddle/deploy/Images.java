package dev.heddle.deploy;

import dev.heddle.rig.Prerequisites;
import java.nio.file.Path;
import java.util.Objects;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.images.builder.ImageFromDockerfile;

/** The project's two images. Each is built when first asked for, and removed when the tests end. */
final class Images {
    static final String BASE = Objects.requireNonNullElse(System.getenv("HEDDLE_BASE_IMAGE"), "debian:bookworm-slim");

    private static ImageFromDockerfile heddle;
    private static ImageFromDockerfile ibsim;

    private Images() {}

    static synchronized String heddle() {
        if (heddle == null) {
            heddle = image(Project.deploy("Dockerfile"))
                    .withFileFromPath("deploy/heddle", Project.deploy("heddle"))
                    .withFileFromPath(Project.JAR, Project.jar())
                    .withBuildArg("JAR", Project.JAR);
        }
        return heddle.get();
    }

    static synchronized String ibsim() {
        if (ibsim == null) {
            ibsim = image(Project.deploy("ibsim/Dockerfile"))
                    .withFileFromPath("fabric.topo", Project.deploy("ibsim/fabric.topo"));
        }
        return ibsim.get();
    }

    static void needEngine() {
        if (!DockerClientFactory.instance().isDockerAvailable()) {
            Prerequisites.missing("no Docker engine answers");
        }
    }

    private static ImageFromDockerfile image(Path dockerfile) {
        needEngine();
        // The host's network is the only one that every engine has.
        return new ImageFromDockerfile()
                .withFileFromPath("Dockerfile", dockerfile)
                .withBuildArg("BASE", BASE)
                .withBuildImageCmdModifier(build -> build.withNetworkMode("host"));
    }
}
