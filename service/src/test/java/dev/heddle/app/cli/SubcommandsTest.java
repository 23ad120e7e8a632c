package dev.heddle.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.app.client.ClientCommand;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** Command lines are only parsed here, and never run. */
class SubcommandsTest {
    private static final Path DOCS = Path.of("..", "docs");
    private static final Pattern WORD = Pattern.compile("'([^']*)'|\"([^\"]*)\"|(\\S+)");

    private final Heddle heddle = new Heddle(Map.of(), Clock.systemUTC(), Writer.nullWriter());

    @ParameterizedTest
    @CsvSource({
        "--url u --json status, status --url u --json",
        "--subnet=a job --url u delete 7, job delete --subnet=a --url u 7",
        "partition, partition list",
        "jobs --json, job list --json",
        "job --help, job --help",
        "help job create, job create --help",
        "--version, --version",
        "serve --umad x, serve --umad x"
    })
    void theCommandsWordsComeFirst(String typed, String ordered) {
        assertThat(String.join(" ", Subcommands.inOrder(typed.split(" ", -1)))).isEqualTo(ordered);
    }

    @Test
    void onlyTheTypedCommandIsRead() {
        assertThat(commands(heddle.commandLine(List.of("job", "show", "7"))).map(SubcommandsTest::name))
                .containsExactly("heddle job show");
    }

    @Test
    void theManualHasEveryClientCommandAndItsFlags() throws IOException {
        String manual = Files.readString(DOCS.resolve("command-line.md"));

        assertThat(commands(heddle.commandLine(List.of()))
                        .filter(command -> command.getCommand() instanceof ClientCommand))
                .hasSizeGreaterThan(30)
                .allSatisfy(command -> {
                    assertThat(manual).contains("`" + name(command).substring("heddle ".length()));
                    assertThat(command.getUsageMessage()).contains("--url");
                    command.getCommandSpec()
                            .options()
                            .forEach(option -> assertThat(option.names()).anyMatch(manual::contains));
                });
    }

    @Test
    void theManualsExamplesAreUnderstood() throws IOException {
        List<String> examples = new ArrayList<>();
        try (Stream<Path> pages = Files.list(DOCS)) {
            for (Path page :
                    pages.filter(file -> file.toString().endsWith(".md")).toList()) {
                Files.readAllLines(page).stream()
                        .filter(line -> line.startsWith("    heddle "))
                        .forEach(examples::add);
            }
        }

        assertThat(examples).hasSizeGreaterThan(30).allSatisfy(example -> {
            List<String> words = Subcommands.inOrder(words(example));
            if (Subcommands.isClient(words.get(0))) {
                assertThat(heddle.commandLine(words)
                                .parseArgs(words.toArray(String[]::new))
                                .hasSubcommand())
                        .isTrue();
            }
        });
    }

    /** Up to a comment, or what joins it to another command. */
    private static String[] words(String example) {
        List<String> words = new ArrayList<>();
        for (Matcher word = WORD.matcher(example.strip());
                word.find() && !word.group().matches("#|\\|+|&&|>.*|\\\\"); ) {
            words.add(Stream.of(word.group(1), word.group(2), word.group(3))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow());
        }
        return words.subList(1, words.size()).toArray(String[]::new);
    }

    private static Stream<CommandLine> commands(CommandLine parent) {
        return parent.getSubcommands().values().stream()
                .flatMap(command -> command.getSubcommands().isEmpty() ? Stream.of(command) : commands(command));
    }

    private static String name(CommandLine command) {
        return command.getCommandSpec().qualifiedName();
    }
}
