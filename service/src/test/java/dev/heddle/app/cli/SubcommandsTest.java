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
    private static final Pattern EXAMPLE = Pattern.compile("(?m)^(?: {4}(?:\\$ )?)?(?:[\\w./]*/)?(heddle [a-z-].*)");
    private static final Pattern MENTION = Pattern.compile("`(?:[\\w./]*/)?(heddle [a-z-][^`]*)`");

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
        List<Path> pages;
        try (Stream<Path> files = Files.walk(DOCS)) {
            pages = Stream.concat(Stream.of(DOCS.resolveSibling("README.md")), files)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }
        List<String> examples = new ArrayList<>();
        List<String> mentions = new ArrayList<>();
        for (Path page : pages) {
            String text = Files.readString(page);
            EXAMPLE.matcher(text).results().forEach(line -> examples.add(line.group(1)));
            MENTION.matcher(text).results().forEach(span -> mentions.add(span.group(1)));
        }

        assertThat(examples).hasSizeGreaterThan(50).allSatisfy(this::parse);
        assertThat(mentions).hasSizeGreaterThan(30).allSatisfy(mention -> {
            try {
                parse(mention);
            } catch (CommandLine.MissingParameterException e) {
                // A sentence may name a command without its arguments.
                assertThat(e.getCommandLine().getUnmatchedArguments()).isEmpty();
            }
        });
    }

    private void parse(String example) {
        List<String> words = Subcommands.inOrder(words(example));
        // The launcher has this command, and the jar does not.
        if (!words.equals(List.of("prepare"))) {
            heddle.commandLine(words).parseArgs(words.toArray(String[]::new));
        }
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
