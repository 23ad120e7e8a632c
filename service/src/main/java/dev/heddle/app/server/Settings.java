package dev.heddle.app.server;

import com.google.common.base.Throwables;
import dev.heddle.format.Place;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.store.DataDirectory;
import dev.heddle.store.Database;
import dev.heddle.web.rpc.LiveSettings.Source;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;

/**
 * Everything that was configured, checked before anything starts. Flags win over system properties, those over the
 * environment, and that over the configuration file.
 */
final class Settings {
    static final String SUBNETS = "heddle.subnets";

    private static final ConfigurationPropertyName SUBNETS_NAME = ConfigurationPropertyName.of(SUBNETS);

    private static final String COMMAND_LINE = "the command line";
    private static final Set<String> SPRING_GROUPS = Set.of("spring", "server", "logging", "management");
    private static final Map<String, String> REPLACED = Map.of(
            "server.address", "heddle.bind",
            "server.port", "heddle.http-port",
            "spring.grpc.server.address", "heddle.bind",
            "spring.grpc.server.port", "heddle.grpc-port");

    /** One subnet. What is particular to a fabric is its own; how it is managed defaults to the first subnet's way. */
    record OfSubnet(
            String name,
            FabricSettings fabric,
            EngineHints hints,
            HostSettings hosts,
            PortOptions ports,
            KeySettings keys,
            ManagerSettings manager) {
        /** @throws IllegalArgumentException for a value or a file that cannot be used */
        SubnetSettings resolve() {
            return resolve(warning -> LoggerFactory.getLogger(Settings.class).warn("{}: {}", name, warning));
        }

        SubnetSettings resolve(Consumer<String> warnings) {
            return manager.resolve(
                    hints.read(warnings),
                    fabric.prefix(),
                    fabric.nodeNames(warnings),
                    hosts.resolve(fabric.prefixRoutes()),
                    ports,
                    keys);
        }
    }

    /**
     * Where a property is set.
     *
     * @param text as it was typed; empty for a list or a group
     * @param place the file and line; empty for any other source
     */
    record Found(String text, Source source, String place) {}

    private final ConfigurableEnvironment environment;
    private final SettingNames known = new SettingNames();
    private final SortedSet<String> furtherSubnets = new TreeSet<>();
    private final SortedSet<String> springKeys = new TreeSet<>();
    private final List<ConfigurationPropertySource> sources = new ArrayList<>();
    private final ServerSettings server;
    private final List<OfSubnet> subnets = new ArrayList<>();

    /** @throws StartupException naming the setting at fault */
    Settings(Map<String, String> flags) {
        this(flags, new StandardEnvironment());
    }

    Settings(Map<String, String> flags, ConfigurableEnvironment environment) {
        this.environment = environment;
        PropertySource<?> commandLine = new MapPropertySource(COMMAND_LINE, new LinkedHashMap<>(flags));
        environment.getPropertySources().addFirst(commandLine);
        checkNames(commandLine, true);
        checkNames(new MapPropertySource("a system property", environment.getSystemProperties()), false);
        String file = environment.getProperty("heddle.config", "");
        if (!file.isEmpty()) {
            PropertySource<?> config = ConfigFile.read(Path.of(file), known);
            environment.getPropertySources().addLast(config);
            checkNames(config, true);
        }
        ConfigurationPropertySources.from(environment.getPropertySources()).forEach(sources::add);
        server = bind(ServerSettings.class, "heddle");
        subnets.add(subnet(Subnets.FIRST));
        furtherSubnets.forEach(name -> subnets.add(subnet(name)));
    }

    /** What the keys of a subnet's settings begin with. */
    static String prefixOf(String subnet) {
        return subnet.equals(Subnets.FIRST) ? "heddle" : SUBNETS + "." + subnet;
    }

    /** The properties of Spring's own that the file or the command line sets. */
    SortedSet<String> springKeys() {
        return springKeys;
    }

    /** The first source that sets a property, or anything under it. */
    Optional<Found> find(String key) {
        ConfigurationPropertyName name = ConfigurationPropertyName.adapt(key, '.');
        for (ConfigurationPropertySource source : sources) {
            ConfigurationProperty own = source.getConfigurationProperty(name);
            Optional<ConfigurationProperty> property = Optional.ofNullable(own).or(() -> firstUnder(name, source));
            if (property.isPresent()) {
                return Optional.of(new Found(
                        own == null ? "" : own.getValue().toString(),
                        kindOf(source),
                        property.flatMap(ConfigFile::lineOf)
                                .map(Place::toString)
                                .orElse("")));
            }
        }
        return Optional.empty();
    }

    private static Optional<ConfigurationProperty> firstUnder(
            ConfigurationPropertyName name, ConfigurationPropertySource source) {
        return source instanceof IterableConfigurationPropertySource listed
                        && source.containsDescendantOf(name) == ConfigurationPropertyState.PRESENT
                ? listed.stream().filter(name::isAncestorOf).findFirst().map(source::getConfigurationProperty)
                : Optional.empty();
    }

    private static Source kindOf(ConfigurationPropertySource source) {
        return switch (((PropertySource<?>) Objects.requireNonNull(source.getUnderlyingSource())).getName()) {
            case COMMAND_LINE -> Source.COMMAND_LINE;
            case StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME -> Source.SYSTEM_PROPERTY;
            case StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME -> Source.ENVIRONMENT;
            default -> Source.FILE;
        };
    }

    ConfigurableEnvironment environment() {
        return environment;
    }

    ServerSettings server() {
        return server;
    }

    List<OfSubnet> subnets() {
        return subnets;
    }

    /** The database is not opened before its first use. */
    Database database() {
        if (server.databaseUrl() != null) {
            try {
                return Database.postgres(server.databaseUrl().text());
            } catch (IllegalArgumentException refused) {
                throw new StartupException("heddle.database-url: " + refused.getMessage());
            }
        }
        return Database.sqlite(dataDirectory());
    }

    Path dataDirectory() {
        if (!server.dataDir().isEmpty()) {
            return Path.of(server.dataDir());
        }
        return DataDirectory.usual(
                subnets.stream().allMatch(subnet -> subnet.fabric().isSimulated()));
    }

    Map<String, LogLevel> logLevels() {
        try {
            return Binder.get(environment)
                    .bind("logging.level", Bindable.mapOf(String.class, LogLevel.class))
                    .orElse(Map.of());
        } catch (BindException refused) {
            throw new StartupException(refused.getName() + ": must be " + kindOf(LogLevel.class), refused);
        }
    }

    private OfSubnet subnet(String name) {
        String prefix = prefixOf(name);
        return new OfSubnet(
                name,
                bind(FabricSettings.class, prefix),
                bind(EngineHints.class, prefix),
                bind(HostSettings.class, prefix, "heddle"),
                bind(PortOptions.class, prefix, "heddle"),
                bind(KeySettings.class, prefix, "heddle"),
                bind(ManagerSettings.class, prefix, "heddle"));
    }

    /** Binds what lies under the first prefix, and fills the gaps from the others. */
    private <T> T bind(Class<T> type, String... prefixes) {
        List<ConfigurationPropertySource> prefixed = new ArrayList<>();
        for (String prefix : prefixes) {
            sources.forEach(source -> prefixed.add(source.withPrefix(prefix)));
        }
        try {
            return new Binder(prefixed, new PropertySourcesPlaceholdersResolver(environment))
                    .bindOrCreate(ConfigurationPropertyName.EMPTY, Bindable.of(type), null);
        } catch (BindException refused) {
            throw new StartupException(explain(refused, prefixes[0]), refused);
        }
    }

    private static String explain(BindException refused, String prefix) {
        String name = refused.getName().isEmpty() ? prefix : prefix + "." + refused.getName();
        Class<?> type = refused.getTarget().getType().toClass();
        ConfigurationProperty property = refused.getProperty();
        if (type.isRecord() || property == null) {
            String reason = Throwables.getRootCause(refused).getMessage();
            return name + (refused.getName().isEmpty() ? "." : ": ") + reason;
        }
        String line = ConfigFile.lineOf(property).map(place -> place + ": ").orElse("");
        if (refused.getName().toString().startsWith("m-key")) {
            // The key itself is easily written after m-key-per-port or another of its kin.
            return line + name + ": must be " + kindOf(type);
        }
        return line + name + ": '" + property.getValue() + "' is not " + kindOf(type);
    }

    private static String kindOf(Class<?> type) {
        if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .map(choice -> choice.toString().toLowerCase(Locale.ROOT).replace('_', '-'))
                    .collect(Collectors.joining(", ", "one of ", ""));
        } else if (type == Duration.class) {
            return "a span of time such as 200ms or 10s";
        } else if (type == boolean.class || type == Boolean.class) {
            return "true or false";
        }
        return type == int.class || type == Integer.class ? "a whole number" : "a valid value";
    }

    /** @param ours whether the source holds nothing but settings for this program */
    private void checkNames(PropertySource<?> source, boolean ours) {
        for (String key : ((EnumerablePropertySource<?>) source).getPropertyNames()) {
            ConfigurationPropertyName name = ConfigurationPropertyName.adapt(key, '.');
            String group = name.isEmpty() ? "" : name.getElement(0, Form.UNIFORM);
            String fault = "";
            if (REPLACED.containsKey(key)) {
                fault = key + " has no effect; set " + REPLACED.get(key);
            } else if (group.equals("heddle") ? !known.knows(name) : ours && !SPRING_GROUPS.contains(group)) {
                fault = key + " is not a setting; the nearest is " + known.nearest(name);
            } else if (SUBNETS_NAME.isAncestorOf(name)) {
                fault = addSubnet(name.getElement(SUBNETS_NAME.getNumberOfElements(), Form.ORIGINAL));
            } else if (ours && !group.equals("heddle")) {
                springKeys.add(key);
            }
            if (!fault.isEmpty()) {
                Object origin = OriginLookup.getOrigin(source, key);
                throw new StartupException((origin == null ? source.getName() : origin) + ": " + fault);
            }
        }
    }

    private String addSubnet(String name) {
        if (name.equals(Subnets.FIRST)) {
            return "the settings of the subnet '" + Subnets.FIRST + "' go directly under heddle";
        }
        if (!Subnets.isName(name)) {
            return "'" + name + "' cannot name a subnet: " + Subnets.NAME_RULE;
        }
        furtherSubnets.add(name);
        return "";
    }
}
