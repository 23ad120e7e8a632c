package dev.heddle.app.server;

import dev.heddle.format.FormatException;
import dev.heddle.format.Lines;
import dev.heddle.format.Place;
import dev.heddle.format.PlainText;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginTrackedValue;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.core.env.PropertySource;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;

/**
 * Reads the file of {@code --config}, YAML or properties. Values stay as they were typed: Spring's YAML loader would
 * turn an unquoted GUID or key into a decimal number, and quote a faulty line, secret and all, in its error.
 */
final class ConfigFile {
    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_NAME_LENGTH = 500;
    private static final int MAX_VALUES = 100_000;

    /** SnakeYAML's complaints that go on to quote the file, in which they may have met a secret. */
    private static final Pattern QUOTED_VALUE =
            Pattern.compile("(undefined alias|undefined tag handle|tag is not allowed).*", Pattern.DOTALL);

    private final Path file;
    private final SettingNames known;
    private final Map<String, Object> values = new LinkedHashMap<>();
    private int visited;

    private record Line(Place place) implements Origin {
        @Override
        public String toString() {
            return place.toString();
        }
    }

    private ConfigFile(Path file, SettingNames known) {
        this.file = file;
        this.known = known;
    }

    static PropertySource<?> read(Path file, SettingNames known) {
        ConfigFile config = new ConfigFile(file, known);
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new StartupException(file + ": there is no such file, or it may not be read");
        }
        try (InputStream bytes = Files.newInputStream(file)) {
            if (Files.size(file) > MAX_BYTES) {
                throw new StartupException(file + ": a configuration file may hold " + MAX_BYTES + " bytes at most");
            }
            String text = PlainText.visible(PlainText.decode(bytes));
            if (file.toString().toLowerCase(Locale.ROOT).endsWith(".properties")) {
                config.readProperties(Lines.of(file.toString(), text));
            } else {
                config.readYaml(text);
            }
        } catch (FormatException malformed) {
            throw new StartupException(String.valueOf(malformed.getMessage()), malformed);
        } catch (IOException | UncheckedIOException | YAMLException | IllegalArgumentException unreadable) {
            throw new StartupException(file + ": " + unreadable.getMessage(), unreadable);
        }
        return new OriginTrackedMapPropertySource(file.toString(), config.values, true);
    }

    /** Where the file sets a property, unless it came from elsewhere. */
    static Optional<Place> lineOf(ConfigurationProperty property) {
        return property.getOrigin() instanceof PropertySourceOrigin source && source.getOrigin() instanceof Line line
                ? Optional.of(line.place)
                : Optional.empty();
    }

    /** Reads a property at a time, since Properties keeps no line numbers. */
    private void readProperties(Lines lines) throws IOException {
        while (lines.nextStatement()) {
            Place place = lines.place();
            StringBuilder entry = new StringBuilder(lines.text());
            while (lines.text().endsWith("\\") && lines.next()) {
                entry.append('\n').append(lines.text());
            }
            Properties properties = new Properties();
            properties.load(new StringReader(entry.toString()));
            properties.forEach((name, value) -> put(place, name.toString(), value.toString()));
        }
    }

    private void readYaml(String text) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        try {
            new Yaml(options).composeAll(new StringReader(text)).forEach(this::readDocument);
        } catch (MarkedYAMLException malformed) {
            throw fault(
                    malformed.getProblemMark(),
                    QUOTED_VALUE
                            .matcher(malformed.getProblem())
                            .replaceFirst("$1; a value that begins with * or ! needs quotes"));
        } catch (ReaderException unprintable) {
            String upToIt = text.substring(0, text.indexOf(unprintable.getCodePoint()) + 1);
            throw new Place(file.toString(), (int) upToIt.lines().count())
                    .error("this is not plain text: it holds "
                            + Place.quote(Character.toString(unprintable.getCodePoint())));
        }
    }

    private void readDocument(Node document) {
        if (document instanceof MappingNode) {
            flatten("", document);
        } else if (!document.getTag().equals(Tag.NULL)) {
            throw fault(
                    document.getStartMark(),
                    "expected YAML such as 'heddle:'; only a file named *.properties is read as properties");
        }
    }

    private void flatten(String name, Node node) {
        if (name.length() > MAX_NAME_LENGTH || ++visited > MAX_VALUES) {
            throw fault(node.getStartMark(), "the settings nest too deeply, or are too many");
        }
        if (node instanceof CollectionNode<?> empty
                && empty.getValue().isEmpty()
                && name.startsWith("heddle.security.")) {
            // A scope that was dropped for being empty would leave its token free to do everything.
            requireGroup(name, node);
        } else if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                    throw fault(entry.getKeyNode().getStartMark(), "expected the name of a setting");
                }
                String dot = name.isEmpty() || key.getValue().startsWith("[") ? "" : ".";
                flatten(name + dot + key.getValue(), entry.getValueNode());
            }
        } else if (node instanceof SequenceNode list) {
            for (int i = 0; i < list.getValue().size(); i++) {
                flatten(name + "[" + i + "]", list.getValue().get(i));
            }
        } else if (node instanceof ScalarNode scalar && !scalar.getTag().equals(Tag.NULL)) {
            put(place(node.getStartMark()), name, scalar.getValue());
        } else {
            requireGroup(name, node);
        }
    }

    /** An empty group is harmless, but whoever wrote "observe:" or "{scope:jobs}" did not mean the default. */
    private void requireGroup(String name, Node empty) {
        ConfigurationPropertyName adapted = ConfigurationPropertyName.adapt(name, '.');
        if (known.knows(adapted)) {
            throw fault(empty.getStartMark(), name + " has no value");
        }
        if (name.startsWith("heddle.") && !known.isGroup(adapted)) {
            // The name is not repeated, since it may be a secret that has lost its quotes or the space before it.
            throw fault(
                    empty.getStartMark(), "a name here is no setting and has no value; a space must follow each colon");
        }
    }

    private void put(Place place, String name, String value) {
        if (PlainText.isGarbled(name + value)) {
            throw place.error("this is in an unknown encoding: save the file as UTF-8");
        }
        if (values.put(name, OriginTrackedValue.of(value.strip(), new Line(place))) != null) {
            throw place.error(name + " is set twice");
        }
    }

    private Place place(Mark mark) {
        return new Place(file.toString(), mark.getLine() + 1);
    }

    private FormatException fault(Mark mark, String reason) {
        return place(mark).error(reason);
    }
}
