package dev.heddle.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Has Jazzer run each target on its seeds, which are also the place for any input that it finds. With {@code -Dheddle.fuzz.seconds=N} it goes
 * on to fuzz each for that long. It gets a process of its own, since it instruments every class that is loaded after it.
 */
class FuzzIT {
    private static final int SECONDS = Integer.getInteger("heddle.fuzz.seconds", 0);
    /** They watch interfaces that no target reaches, and take longer to install than the seeds take to run. */
    private static final String UNUSED_SANITIZERS = Stream.of(
                    "BigDecimal",
                    "ClojureLangHooks",
                    "Deserialization",
                    "ExpressionLanguageInjection",
                    "FilePathTraversal",
                    "LdapInjection",
                    "NamingContextLookup",
                    "ReflectiveCall",
                    "ScriptEngineInjection",
                    "SqlInjection",
                    "TemplateInjection",
                    "UnsafeSanitizer",
                    "XPathInjection",
                    "XmlParserSsrfGuidance")
            .map(name -> "com.code_intelligence.jazzer.sanitizers." + name)
            .collect(Collectors.joining(":"));

    static Stream<Map.Entry<Class<?>, Stream<byte[]>>> targets() {
        return Stream.of(
                Map.entry(MadTarget.class, MadTarget.seeds()),
                Map.entry(FileTarget.class, FileTarget.seeds()),
                Map.entry(RequestTarget.class, RequestTarget.seeds()),
                Map.entry(AnswerTarget.class, AnswerTarget.seeds()));
    }

    @ParameterizedTest
    @MethodSource("targets")
    void jazzerFindsNothing(Map.Entry<Class<?>, Stream<byte[]>> target, @TempDir Path folder)
            throws IOException, InterruptedException {
        Path corpus = Files.createDirectory(folder.resolve("corpus"));
        List<byte[]> inputs = target.getValue().toList();
        for (int i = 0; i < inputs.size(); i++) {
            Files.write(corpus.resolve("seed" + i), inputs.get(i));
        }
        Path log = folder.resolve("log");
        Process jazzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-ea",
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx1g",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + target.getKey().getName(),
                        "--instrumentation_includes=dev.heddle.**",
                        "--custom_hook_includes=dev.heddle.**",
                        "--disabled_hooks=" + UNUSED_SANITIZERS,
                        "-timeout=120",
                        "-max_len=2048",
                        SECONDS == 0 ? "-runs=0" : "-max_total_time=" + SECONDS,
                        corpus.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            int exitCode = jazzer.waitFor();
            String output = Files.readString(log, StandardCharsets.ISO_8859_1)
                    .replaceAll("(?m)^(INFO: Instrumented|#\\d+\t(NEW|REDUCE)).*\n", "");
            assertThat(exitCode).as(output).isZero();
            assertThat(output).containsPattern("Done \\d+ runs");
        } finally {
            jazzer.destroyForcibly();
        }
    }
}
