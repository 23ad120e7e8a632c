package dev.heddle.app.opensm;

import com.google.common.collect.Maps;
import dev.heddle.format.Lines;
import dev.heddle.format.Place;
import dev.heddle.format.PlainText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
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
    private static final int MAX_LINES = 10_000;

    private static final Pattern LINE =
            Pattern.compile("([A-Za-z]\\w{0,99}+)(\\s*+=\\s*+|\\s++|$)(.*)", Pattern.DOTALL);
    private static final Pattern QUOTED = Pattern.compile("^(?:\"(.*)\"|'(.*)')$");

    /** Where Debian, Red Hat and a build from source keep OpenSM's files. */
    private static final List<String> STOCK_FOLDERS = List.of("/etc/opensm", "/etc/rdma", "/usr/local/etc/opensm");

    /** The options that name a file whether or not the site has one. */
    private static final Map<String, String> STOCK_FILES = Map.of(
            "partition_config_file", "partitions.conf",
            "torus_config", "torus-2QoS.conf",
            "qos_policy_file", "qos-policy.conf",
            "prefix_routes_file", "prefix-routes.conf",
            "per_module_logging_file", "per-module-logging.conf");

    private static final Map<String, Option> DEFAULTS = defaults();

    /**
     * @param strays the lines that are no option
     * @param misspelt the options that OpenSM passes over or reads as FALSE, though it is plain what they mean
     */
    private record Text(List<Option> options, List<Place> strays, List<Option> misspelt) {}

    private final Path folder;
    private final Text text;
    private final Map<String, Option> lastByName = new LinkedHashMap<>();
    private final Set<String> taken = new HashSet<>();

    /** @throws FormatException if the file cannot be read, or is no opensm.conf */
    OptionFile(Path file) {
        folder = Objects.requireNonNullElse(file.toAbsolutePath().getParent(), file);
        text = Lines.read(file, OptionFile::parse);
        text.options.forEach(option -> lastByName.put(option.name(), option));
        if (lastByName.keySet().stream().noneMatch(name -> name.contains("_") || isKnown(name))) {
            Stream.concat(text.strays.stream(), text.options.stream().map(Option::place))
                    .min(Comparator.comparingInt(Place::line))
                    .ifPresent(first -> {
                        throw first.error("this is no option of OpenSM; is the file an opensm.conf?");
                    });
        }
    }

    private static Text parse(Lines lines) {
        Text text = new Text(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        while (lines.nextStatement()) {
            if (text.options.size() + text.strays.size() == MAX_LINES) {
                throw lines.error("the file has more than " + MAX_LINES + " options; is it an opensm.conf?");
            }
            Matcher line = LINE.matcher(lines.withoutComment());
            if (!line.matches()) {
                text.strays.add(lines.place());
                continue;
            }
            String name = line.group(1).toLowerCase(Locale.ROOT);
            String value = QUOTED.matcher(line.group(3)).replaceFirst("$1$2");
            Option option = new Option(lines.place(), name, value);
            text.options.add(option);
            if (!name.equals(line.group(1))
                    || line.group(2).contains("=")
                    || (option.isTrue() && !value.equals("TRUE"))) {
                text.misspelt.add(option);
            }
        }
        return text;
    }

    private static Map<String, Option> defaults() {
        try (InputStream in = Objects.requireNonNull(OptionFile.class.getResourceAsStream("defaults.conf"))) {
            return Maps.uniqueIndex(parse(Lines.of("OpenSM's defaults", PlainText.decode(in))).options, Option::name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether OpenSM 3.3.23 has the option. */
    private static boolean isKnown(String name) {
        return DEFAULTS.containsKey(name);
    }

    /** The option, if the file gives it a value that is not OpenSM's default. As in OpenSM, its last line counts. */
    Optional<Option> take(String name) {
        taken.add(name);
        return stated(name).filter(OptionFile::differs);
    }

    /** Every line of an option that is given once for each SL. */
    List<Option> takeEach(String name) {
        taken.add(name);
        return text.options.stream()
                .filter(option -> option.name().equals(name))
                .toList();
    }

    /** The option, even with its default value. */
    Optional<Option> stated(String name) {
        return Optional.ofNullable(lastByName.get(name));
    }

    /** The options that differ from their defaults and were not taken, in the file's order. */
    List<Option> rest() {
        return lastByName.values().stream()
                .filter(option -> !taken.contains(option.name()) && differs(option))
                .toList();
    }

    /** Call it last: it speaks only of the options that were taken. */
    List<String> warnings() {
        return Stream.concat(
                        text.strays.stream()
                                .map(place -> "line " + place.line()
                                        + ": this is no option, and is passed over as in OpenSM; start remarks with #"),
                        text.misspelt.stream()
                                .filter(option -> taken.contains(option.name())
                                        && option.equals(lastByName.get(option.name()))
                                        && differs(option))
                                .map(option ->
                                        option + ": imported as it is meant, but OpenSM has run without it, since"
                                                + " it reads only names in small letters, no = and TRUE in capitals"))
                .toList();
    }

    private static boolean differs(Option option) {
        Option usual = DEFAULTS.get(option.name());
        return option.isSet() && !isStockFile(option) && (usual == null || !option.hasValueOf(usual));
    }

    private static boolean isStockFile(Option option) {
        return STOCK_FOLDERS.stream()
                .anyMatch(stock -> option.value().equals(stock + "/" + STOCK_FILES.get(option.name())));
    }

    /**
     * The file that an option names. People copy OpenSM's folder to another machine, so it is also sought beside
     * opensm.conf.
     *
     * @throws FormatException if the file is not there, unless it has a stock name
     */
    Optional<Path> takeFile(String name) {
        Optional<Option> chosen = take(name);
        return chosen.isPresent() ? chosen.map(this::locate) : takeStockFile(name);
    }

    /** The file with the usual name, if the site has it and the option names no other. */
    Optional<Path> takeStockFile(String name) {
        if (take(name).isPresent()) {
            return Optional.empty();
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

    /** A file of OpenSM's cache. That of this machine belongs to its own OpenSM, and not to a copy of another's options. */
    Optional<Path> cached(String name) {
        return Optional.of(folder.resolve(name))
                .filter(Files::exists)
                .or(() -> Optional.of(Path.of("/var/cache/opensm", name))
                        .filter(cache -> folder.startsWith("/etc") && Files.exists(cache)));
    }

    private Path locate(Option option) {
        try {
            Path named = folder.resolve(option.value());
            return Stream.of(named, folder.resolve(Objects.requireNonNullElse(named.getFileName(), named)))
                    .filter(Files::exists)
                    .findFirst()
                    .orElseThrow(() -> option.place().error("there is no " + named + ", nor a copy in " + folder));
        } catch (InvalidPathException e) {
            throw option.place().error("this cannot name a file");
        }
    }
}
