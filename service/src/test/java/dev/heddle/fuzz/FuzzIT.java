package dev.heddle.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.heddle.ib.mad.Attribute;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Has Jazzer run each target on its seeds, and with {@code -Dheddle.fuzz.seconds=N} fuzz it for that long. Jazzer gets a
 * process of its own, since it instruments every class that is loaded after it.
 */
class FuzzIT {
    private static final int SECONDS = Integer.getInteger("heddle.fuzz.seconds", 0);
    private static final String CHOSEN = System.getProperty("heddle.fuzz.target", "");
    private static final String KEPT_CORPUS = System.getProperty("heddle.fuzz.corpus");
    private static final String SCAFFOLDING = "dev.heddle.sim.**:dev.heddle.fuzz.**";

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
        return Stream.<Map.Entry<Class<?>, Stream<byte[]>>>of(
                        Map.entry(MadTarget.class, MadTarget.seeds()),
                        Map.entry(FileTarget.class, FileTarget.seeds()),
                        Map.entry(TextTarget.class, TextTarget.seeds()),
                        Map.entry(RequestTarget.class, RequestTarget.seeds()),
                        Map.entry(AnswerTarget.class, AnswerTarget.seeds()))
                .filter(target -> target.getKey().getSimpleName().startsWith(CHOSEN));
    }

    @Test
    void everyAttributeIsFuzzed() {
        assertThat(new ClassFileImporter().importPackages("dev.heddle.ib"))
                .filteredOn(type -> type.isAssignableTo(Attribute.class)
                        && type.tryGetField("TYPE").isPresent())
                .<Class<?>>map(JavaClass::reflect)
                .hasSameElementsAs(MadTarget.TYPES.stream()
                        .map(type -> type.zero().getClass())
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("targets")
    void jazzerFindsNothing(Map.Entry<Class<?>, Stream<byte[]>> target, @TempDir Path folder)
            throws IOException, InterruptedException {
        Path corpus = Files.createDirectories(
                (KEPT_CORPUS == null ? folder : Path.of(KEPT_CORPUS).toAbsolutePath())
                        .resolve(target.getKey().getSimpleName()));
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
                        "--instrumentation_excludes=" + SCAFFOLDING,
                        "--custom_hook_includes=dev.heddle.**",
                        "--custom_hook_excludes=" + SCAFFOLDING,
                        "--disabled_hooks=" + UNUSED_SANITIZERS,
                        "-timeout=" + (SECONDS == 0 ? 120 : 20),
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
            assertThat(output).as("coverage guides the fuzzer").containsPattern("DONE +cov: \\d{3}");
            output.lines()
                    .filter(line -> line.matches("#\\d+\t(INITED|DONE).*"))
                    .forEach(System.out::println);
        } finally {
            jazzer.destroyForcibly();
        }
    }
}
