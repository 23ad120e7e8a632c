package dev.heddle.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A block of commands on a task page, with what the page says that they print.
 *
 * @param marks from the comment above the block, which a reader does not see; docs/contributing.md lists them
 */
record Example(List<String> commands, Optional<String> shown, List<String> marks) {
    private static final Pattern BLOCK =
            Pattern.compile("(?ms)^(?:<!-- test: ([^\\n]*) -->\\n)?```sh\\n(.*?)^```\\n(?:```text\\n(.*?)^```$)?");
    private static final Pattern COMMAND = Pattern.compile("(?s)[^\\n]*<<EOF\\n.*?\\nEOF(?=\\n)|[^\\n]+");
    private static final Pattern MARK =
            Pattern.compile("wait|last keeps running|status \\d|on \\w+|given \\w+|not run [a-z -]+");

    /** Fails if the page has a block or a mark that would escape the test. */
    static List<Example> on(Path page) throws IOException {
        String text = Files.readString(page);
        List<Example> examples = new ArrayList<>();
        for (Matcher block = BLOCK.matcher(text); block.find(); ) {
            List<String> marks =
                    block.group(1) == null ? List.of() : List.of(block.group(1).split("; ", -1));
            assertThat(marks).allMatch(MARK.asMatchPredicate(), "a known mark");
            examples.add(new Example(
                    COMMAND.matcher(block.group(2))
                            .results()
                            .map(command -> command.group())
                            .toList(),
                    Optional.ofNullable(block.group(3)),
                    marks));
        }
        assertThat(BLOCK.matcher(text).replaceAll(""))
                .as("what is no example in %s", page)
                .doesNotContain("```", "\n    ", "<!-- test");
        return examples;
    }

    boolean isMarked(String mark) {
        return marks.contains(mark);
    }

    /** What follows these words in a mark. */
    Optional<String> mark(String words) {
        return marks.stream()
                .filter(mark -> mark.startsWith(words + " "))
                .map(mark -> mark.substring(words.length() + 1))
                .findFirst();
    }

    /** The exit status of the last command. All others must succeed. */
    int status() {
        return mark("status").map(Integer::parseInt).orElse(0);
    }

    boolean cannotRun(String program) {
        return mark("not run")
                .map(all -> List.of(all.split(" ", -1)))
                .orElse(List.of())
                .contains(program);
    }
}
