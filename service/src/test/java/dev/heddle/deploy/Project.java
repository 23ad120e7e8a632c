package dev.heddle.deploy;

import dev.heddle.rig.Prerequisites;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The files that are shipped, as the tests of this module find them. */
final class Project {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    static final String JAR = "service/target/heddle.jar";

    private Project() {}

    static Path deploy(String name) {
        return ROOT.resolve("deploy").resolve(name);
    }

    static Path jar() {
        Path jar = ROOT.resolve(JAR);
        return Files.exists(jar) ? jar : Prerequisites.missing(jar + " is not built; run mvn verify");
    }

    static String version() {
        return Objects.requireNonNull(System.getProperty("project.version"), "Maven sets project.version");
    }

    static Path archive() {
        Path archive = ROOT.resolve("service/target/heddle-" + version() + ".tar.gz");
        return Files.exists(archive) ? archive : Prerequisites.missing(archive + " is not built; run mvn verify");
    }

    static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }
}
