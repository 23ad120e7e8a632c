package dev.heddle.app.server;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import dev.heddle.web.rpc.LiveSettings.Source;
import dev.heddle.web.security.Secret;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;

/** Every setting of a configuration as text, with its source. It walks the records, so a new setting shows by itself. */
final class SettingValues {
    private static final String HIDDEN = "(secret)";
    private static final int DIGEST_DIGITS = 16;
    private static final Pattern FILE_SETTING = Pattern.compile(".*-file|topology|node-name-map|torus-config");
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w.-]+");

    /** What cannot hold a password. */
    private static final Pattern DATABASE_PLACE = Pattern.compile("jdbc:postgresql:(//[\\w.,:\\[\\]-]*/)?[\\w.-]*");

    /**
     * @param shown never a secret; empty for no value
     * @param content what tells two values apart
     * @param place the file and line, if it is from the file
     */
    record Value(String shown, Secret content, Source source, String place) {
        static final Value NONE = new Value("", new Secret(""), Source.DEFAULT, "");
    }

    private final Settings settings;
    private final SortedMap<String, Value> values = new TreeMap<>();

    private SettingValues(Settings settings) {
        this.settings = settings;
    }

    /** Call it before Spring has added to the environment. */
    static SortedMap<String, Value> of(Settings settings, Optional<TlsMaterial> tls) {
        SettingValues all = new SettingValues(settings);
        all.add(List.of("heddle"), settings.server());
        all.put("heddle.data-dir", settings.dataDirectory().toString());
        for (Settings.OfSubnet subnet : settings.subnets()) {
            String prefix = Settings.prefixOf(subnet.name());
            all.add(List.of(prefix), subnet.fabric());
            all.add(List.of(prefix), subnet.hints());
            all.add(List.of(prefix, "heddle"), subnet.hosts());
            all.add(List.of(prefix, "heddle"), subnet.keys());
            all.add(List.of(prefix, "heddle"), subnet.manager());
            all.add(List.of(prefix, "heddle"), subnet.ports());
        }
        settings.logLevels().forEach((logger, level) -> all.add(List.of("logging.level." + logger), level));
        all.addSprings(tls.map(TlsMaterial::prefix));
        tls.ifPresent(material -> {
            all.put(material.prefix() + ".keystore", material.describeServer());
            all.put(material.prefix() + ".truststore", material.describeAuthority());
        });
        return all.values;
    }

    /** @param keys the setting's own, and then the one from which it inherits */
    private void add(List<String> keys, @Nullable Object value) {
        if (value instanceof Secret secret) {
            put(
                    keys,
                    keys.get(0).equals("heddle.database-url") ? withoutPassword(secret.text()) : HIDDEN,
                    secret.text());
        } else if (value instanceof List<?> items && items.stream().anyMatch(Secret.class::isInstance)) {
            put(keys, HIDDEN, items.stream().map(item -> ((Secret) item).text()).collect(Collectors.joining(",")));
        } else if (value instanceof String file
                && !file.isEmpty()
                && keys.get(0).endsWith(".guid2mkey-file")) {
            // A viewer could test guesses of a key against the digest.
            put(keys, file, file + digestOf(Path.of(file)));
        } else if (value instanceof HoldSettings thresholds) {
            add(keys, thresholds.resolve());
        } else if (value instanceof Record group) {
            for (RecordComponent part : group.getClass().getRecordComponents()) {
                add(under(keys, "." + DataObjectPropertyName.toDashedForm(part.getName())), valueOf(part, group));
            }
        } else if (value instanceof Map<?, ?> named) {
            named.forEach((name, item) -> add(
                    under(keys, PLAIN_NAME.matcher(name.toString()).matches() ? "." + name : "[" + name + "]"), item));
        } else {
            String text = text(value);
            boolean isFile = !text.isEmpty()
                    && FILE_SETTING.matcher(nameInSubnet(keys.get(0))).matches();
            String shown = isFile ? text + digestOf(Path.of(text)) : text;
            put(keys, shown, shown);
        }
    }

    /** What follows {@code heddle.} or {@code heddle.subnets.NAME.}; empty for a key that has more parts. */
    private static String nameInSubnet(String key) {
        String name = key.replaceFirst("^heddle\\.(subnets\\.[^.]+\\.)?", "");
        return name.matches("[a-z-]+") ? name : "";
    }

    /** Any of Spring's own properties may be a password. The certificates in use are shown in place of their files. */
    private void addSprings(Optional<String> bundle) {
        Predicate<String> isShownOtherwise = key -> key.startsWith("logging.level.")
                || bundle.filter(prefix -> key.startsWith(prefix + ".key") || key.startsWith(prefix + ".truststore"))
                        .isPresent();
        for (String key : settings.springKeys()) {
            if (!isShownOtherwise.test(key)) {
                put(
                        List.of(key),
                        "(not shown)",
                        settings.find(key).map(Settings.Found::text).orElse(""));
            }
        }
    }

    private void put(String key, String text) {
        put(List.of(key), text, text);
    }

    private void put(List<String> keys, String shown, String content) {
        Optional<Settings.Found> found =
                keys.stream().flatMap(key -> settings.find(key).stream()).findFirst();
        values.put(
                keys.get(0),
                new Value(
                        shown,
                        new Secret(content),
                        found.map(Settings.Found::source).orElse(Source.DEFAULT),
                        found.map(Settings.Found::place).orElse("")));
    }

    private static List<String> under(List<String> keys, String suffix) {
        return keys.stream().map(key -> key + suffix).toList();
    }

    private static @Nullable Object valueOf(RecordComponent part, Record group) {
        try {
            return part.getAccessor().invoke(group);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot read the setting " + part.getName(), e);
        }
    }

    private static String text(@Nullable Object value) {
        if (value instanceof Duration span) {
            return span.toMillisPart() == 0 ? span.toSeconds() + "s" : span.toMillis() + "ms";
        } else if (value instanceof Enum<?> choice) {
            return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
        } else if (value instanceof List<?> items) {
            return items.stream().map(SettingValues::text).collect(Collectors.joining(","));
        }
        return value == null ? "" : value.toString();
    }

    /** A pipe cannot be read twice. */
    private static String digestOf(Path file) {
        try {
            return Files.isRegularFile(file)
                    ? " (sha256 "
                            + MoreFiles.asByteSource(file)
                                    .hash(Hashing.sha256())
                                    .toString()
                                    .substring(0, DIGEST_DIGITS) + ")"
                    : "";
        } catch (IOException unreadable) {
            return " (cannot be read)";
        }
    }

    private static String withoutPassword(String url) {
        String[] parts = url.split("\\?", 2);
        if (!DATABASE_PLACE.matcher(parts[0]).matches()) {
            return HIDDEN;
        }
        return parts.length == 1 ? url : parts[0] + "?" + HIDDEN;
    }
}
