package dev.heddle.app.opensm;

import dev.heddle.format.Lines;
import dev.heddle.format.PlainText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An opensm.conf. It remembers which options were asked for, so that none of the others goes unreported. */
final class OptionFile {
    private static final Pattern LINE = Pattern.compile("([A-Za-z]\\w*+)(?:\\s*+=\\s*+|\\s++|$)(.*)", Pattern.DOTALL);
    private static final Pattern QUOTED = Pattern.compile("^(?:\"(.*)\"|'(.*)')$");
    private static final String UNSET = "(null)";

    /** Where Debian, Red Hat and a build from source keep OpenSM's files. */
    private static final List<String> STOCK_FOLDERS = List.of("/etc/opensm", "/etc/rdma", "/usr/local/etc/opensm");

    /** The options that name a file whether or not the site has one. */
    private static final Map<String, String> STOCK_FILES = Map.of(
            "partition_config_file", "partitions.conf",
            "torus_config", "torus-2QoS.conf",
            "qos_policy_file", "qos-policy.conf",
            "prefix_routes_file", "prefix-routes.conf",
            "per_module_logging_file", "per-module-logging.conf");

    private final Path folder;
    private final Map<String, Option> options;
    private final Map<String, Option> defaults = defaults();
    private final Set<String> taken = new HashSet<>();

    OptionFile(Path file) {
        folder = Objects.requireNonNullElse(file.toAbsolutePath().getParent(), file);
        options = Lines.read(file, OptionFile::parse);
        if (!options.isEmpty()
                && options.keySet().stream().noneMatch(name -> name.contains("_") || defaults.containsKey(name))) {
            throw options.values()
                    .iterator()
                    .next()
                    .place()
                    .error("this is no option of OpenSM; is the file an opensm.conf?");
        }
    }

    /** As in OpenSM, the last line for an option counts. */
    private static Map<String, Option> parse(Lines lines) {
        Map<String, Option> options = new LinkedHashMap<>();
        while (lines.nextStatement()) {
            Matcher line = LINE.matcher(lines.withoutComment());
            if (!line.matches()) {
                throw lines.error("expected the name of an option and its value; start remarks with #");
            }
            String name = line.group(1).toLowerCase(Locale.ROOT);
            options.put(
                    name,
                    new Option(
                            lines.place(), name, QUOTED.matcher(line.group(2)).replaceFirst("$1$2")));
        }
        return options;
    }

    private static Map<String, Option> defaults() {
        try (InputStream in = Objects.requireNonNull(OptionFile.class.getResourceAsStream("defaults.conf"))) {
            return parse(Lines.of("OpenSM's defaults", PlainText.decode(in)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The option, if the file gives it a value that is not OpenSM's default. */
    Optional<Option> take(String name) {
        taken.add(name);
        return stated(name).filter(this::differs);
    }

    /** The option, even with its default value. */
    Optional<Option> stated(String name) {
        return Optional.ofNullable(options.get(name));
    }

    /** The options that differ from their defaults and were not taken, in the file's order. */
    List<Option> rest() {
        return options.values().stream()
                .filter(option -> !taken.contains(option.name()) && differs(option))
                .toList();
    }

    private boolean differs(Option option) {
        Option usual = defaults.get(option.name());
        return !option.value().equalsIgnoreCase(UNSET)
                && (usual == null ? !option.value().isEmpty() && !isStockFile(option) : !option.hasValueOf(usual));
    }

    private static boolean isStockFile(Option option) {
        return STOCK_FOLDERS.stream()
                .anyMatch(stock -> option.value().equals(stock + "/" + STOCK_FILES.get(option.name())));
    }

    /**
     * The file that an option names. People copy OpenSM's folder to another machine, so it is also sought beside
     * opensm.conf. A stock name need not exist; any other must.
     */
    Optional<Path> takeFile(String name) {
        Optional<Option> chosen = take(name);
        if (chosen.isPresent()) {
            return chosen.map(this::locate);
        }
        return Optional.ofNullable(STOCK_FILES.get(name))
                .flatMap(stock -> Stream.concat(
                                Stream.of(folder.resolve(stock)),
                                stated(name)
                                        .filter(OptionFile::isStockFile)
                                        .map(option -> Path.of(option.value()))
                                        .stream())
                        .filter(Files::exists)
                        .findFirst());
    }

    private Path locate(Option option) {
        try {
            Path named = folder.resolve(option.value());
            return Stream.of(named, folder.resolve(Objects.requireNonNullElse(named.getFileName(), named)))
                    .filter(Files::exists)
                    .findFirst()
                    .orElseThrow(() -> option.place()
                            .error(option.name() + ": there is no " + named + ", nor a copy in " + folder));
        } catch (InvalidPathException e) {
            throw option.place().error(option.name() + " must name a file");
        }
    }
}
