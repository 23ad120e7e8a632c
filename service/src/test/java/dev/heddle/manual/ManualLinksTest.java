package dev.heddle.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualLinksTest {
    private static final Path PROJECT = Path.of("..");
    private static final Path DOCS = PROJECT.resolve("docs");
    private static final Pattern LINK = Pattern.compile("]\\((?!\\w+:)([^)#\\s]*)(?:#([^)\\s]*))?\\)");
    private static final Pattern MENTION = Pattern.compile("\\b(docs/[a-z/-]+\\.md)(?:#([\\w-]+))?");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : Stream.concat(Stream.of(PROJECT.resolve("README.md")), pages().stream())
                .toList()) {
            for (Matcher link = LINK.matcher(prose(page)); link.find(); ) {
                if (!resolves(link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1)), link.group(2))) {
                    broken.add(page + ": " + link.group());
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void everyPageThatAnotherFileNamesExists() throws IOException {
        List<String> broken = new ArrayList<>();
        for (String folder : List.of("deploy", "api/src/main", "service/src/main/java")) {
            for (Path file : files(PROJECT.resolve(folder))) {
                for (Matcher mention = MENTION.matcher(Files.readString(file)); mention.find(); ) {
                    if (!resolves(PROJECT.resolve(mention.group(1)), mention.group(2))) {
                        broken.add(file + ": " + mention.group());
                    }
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void theContentsListEveryPage() throws IOException {
        Path contents = DOCS.resolve("README.md");

        assertThat(LINK.matcher(prose(contents)).results().map(link -> DOCS.resolve(link.group(1))))
                .containsAll(
                        pages().stream().filter(page -> !page.equals(contents)).toList());
    }

    private static boolean resolves(Path target, String anchor) throws IOException {
        return Files.exists(target)
                && (anchor == null
                        || HEADING.matcher(prose(target))
                                .results()
                                .anyMatch(heading -> anchorOf(heading.group(1)).equals(anchor)));
    }

    /** As GitHub makes it. */
    private static String anchorOf(String heading) {
        return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
    }

    private static String prose(Path page) throws IOException {
        return Files.readString(page).replaceAll("(?ms)^```.*?^```$", "").replaceAll("`[^`\\n]*]\\([^`\\n]*`", "");
    }

    private static List<Path> pages() throws IOException {
        return files(DOCS).stream()
                .filter(file -> file.toString().endsWith(".md"))
                .toList();
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }
}
