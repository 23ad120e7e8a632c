package dev.heddle.benchmark;

import dev.heddle.rig.Rig;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.openjdk.jmh.generators.core.BenchmarkGenerator;
import org.openjdk.jmh.generators.core.FileSystemDestination;
import org.openjdk.jmh.generators.reflection.RFGeneratorSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs {@link HotLoops}. JMH's harness is generated here, and not by its annotation processor, so that no build pays
 * for it and the linters never see it.
 */
final class Jmh {
    private Jmh() {}

    static void measure(Trial trial) throws IOException {
        for (Specimen fabric : trial.choices().among(Specimen.FT_3456)) {
            try (Rig rig = new Rig()) {
                String classPath = rig.folder() + File.pathSeparator + System.getProperty("java.class.path");
                generateHarness(rig.folder(), classPath);
                rig.run(
                                Launch.JAVA,
                                "-cp",
                                classPath,
                                "org.openjdk.jmh.Main",
                                "-p",
                                "fabric=" + fabric,
                                "-tu",
                                "ns",
                                "-foe",
                                "true",
                                "-rf",
                                "json",
                                "-rff",
                                "results.json")
                        .ok();
                print(JsonMapper.shared().readTree(rig.folder().resolve("results.json")));
            }
        }
    }

    private static void generateHarness(Path folder, String classPath) throws IOException {
        RFGeneratorSource source = new RFGeneratorSource();
        source.processClasses(HotLoops.class);
        FileSystemDestination destination = new FileSystemDestination(folder.toFile(), folder.toFile());
        BenchmarkGenerator generator = new BenchmarkGenerator();
        generator.generate(source, destination);
        generator.complete(source, destination);
        try (Stream<Path> files = Files.walk(folder)) {
            Stream<String> sources = files.map(Path::toString).filter(name -> name.endsWith(".java"));
            String[] arguments = Stream.concat(Stream.of("-proc:none", "-cp", classPath), sources)
                    .toArray(String[]::new);
            if (destination.hasErrors() || ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) != 0) {
                throw new AssertionError("JMH's harness cannot be built: " + destination.getErrors());
            }
        }
    }

    private static void print(JsonNode results) {
        Table table = new Table("Hot loops", "Loop", "Fabric", "Time, ns", "Error at 99.9%, ns");
        for (JsonNode result : results) {
            table.row(
                    result.required("benchmark").asString().replaceFirst(".*\\.", ""),
                    result.at("/params/fabric").asString(""),
                    result.at("/primaryMetric/score").asDouble(),
                    result.at("/primaryMetric/scoreError").asDouble());
        }
    }
}
