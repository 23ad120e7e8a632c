package dev.heddle.app.opensm;

import dev.heddle.app.server.SubnetSettingsCheck;
import dev.heddle.manager.subnet.SubnetSettings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The settings that an import has gathered. OpenSM starts with a bad value or file and does without it, so here each is a
 * warning and is left out. What stays has passed the checks of {@code heddle serve}.
 */
final class SettingsDraft {
    final OptionFile file;
    final ImportReport report;

    private final Map<String, String> values = new LinkedHashMap<>();

    /** Kept apart, so that a large file is read for one check only. */
    private final Map<String, String> files = new LinkedHashMap<>();

    SettingsDraft(OptionFile file, ImportReport report) {
        this.file = file;
        this.report = report;
    }

    /** Carries an option over to the setting of the same name. */
    void carry(String option, Function<Option, Object> value) {
        carry(option, option.replace('_', '-'), value);
    }

    void carry(String option, String setting, Function<Option, Object> value) {
        file.take(option).ifPresent(found -> put(found, setting, value));
    }

    void put(Option source, String setting, Function<Option, Object> value) {
        attempt(source, () -> checked(Map.of(setting, value.apply(source).toString())))
                .ifPresent(values::putAll);
    }

    /** Adds a setting that the import itself has chosen. */
    void put(String setting, String value) {
        values.put(setting, value);
    }

    /** The file stays where it is, and the setting of the option's name points at it. */
    Optional<Path> carryFile(String option) {
        return carryFile(option, option.replace('_', '-'), Map.of());
    }

    /** @param needed settings without which the file cannot be read */
    Optional<Path> carryFile(String option, String setting, Map<String, String> needed) {
        return readFile(option, path -> {
            putFile(setting, path, needed);
            return path;
        });
    }

    /** @throws IllegalArgumentException if the file cannot be used */
    void putFile(String setting, Path path, Map<String, String> needed) {
        Map<String, String> trial = new LinkedHashMap<>(needed);
        trial.put(setting, spelling(path));
        files.putAll(checked(trial));
    }

    static String spelling(Path path) {
        return path.toAbsolutePath().normalize().toString();
    }

    /** Reads the file that an option names, or its stock file if that is there. */
    <T> Optional<T> readFile(String option, Function<Path, T> reader) {
        return unlessFaulty(option, () -> file.takeFile(option).map(reader));
    }

    /** Reads a file of OpenSM's cache. A fault in one that the operator has named is thrown. */
    <T> Optional<T> readCached(String name, @Nullable Path given, Function<Path, T> reader) {
        return given != null
                ? Optional.of(reader.apply(given))
                : unlessFaulty(name, () -> file.cached(name).map(reader));
    }

    private <T> Optional<T> unlessFaulty(String name, Supplier<Optional<T>> reading) {
        try {
            return reading.get();
        } catch (IllegalArgumentException fault) {
            report.warn(name + " is left out: " + fault.getMessage());
            return Optional.empty();
        }
    }

    /** Reports an option that has no effect beside the site's others, if it is set. */
    void skip(String option, String reason) {
        file.take(option).ifPresent(found -> report.unneeded(found, reason));
    }

    Optional<String> value(String setting) {
        return Optional.ofNullable(values.get(setting));
    }

    /** The value of an option that is not at its default, unless it cannot be read. */
    <T> Optional<T> read(String option, Function<Option, T> reader) {
        return file.take(option).flatMap(found -> attempt(found, () -> reader.apply(found)));
    }

    boolean isOn(String option) {
        return read(option, Option::isOn).orElse(false);
    }

    <T> Optional<T> attempt(Option source, Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (IllegalArgumentException fault) {
            report.warn(source + ": " + fault.getMessage() + ". It is left at its default");
            return Optional.empty();
        }
    }

    private Map<String, String> checked(Map<String, String> added) {
        Map<String, String> trial = new LinkedHashMap<>(values);
        trial.putAll(added);
        var unused = SubnetSettingsCheck.require(trial, report::warn);
        return added;
    }

    /** What the settings come to, without those that name files. */
    SubnetSettings resolved() {
        return SubnetSettingsCheck.require(values, report::warn);
    }

    Map<String, String> settings() {
        Map<String, String> all = new LinkedHashMap<>(values);
        all.putAll(files);
        return all;
    }
}
