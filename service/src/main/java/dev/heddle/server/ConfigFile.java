package dev.heddle.server;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginTrackedValue;
import org.springframework.core.env.PropertySource;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads the file of {@code --config}, YAML or properties. Values stay as they were typed: Spring's YAML loader would
 * turn an unquoted GUID or key into a decimal number, and quote a faulty line, secret and all, in its error.
 */
final class ConfigFile {
    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_NAME_LENGTH = 500;
    private static final int MAX_VALUES = 100_000;

    private final Path file;
    private final SettingNames known;
    private final Map<String, Object> values = new LinkedHashMap<>();
    private int visited;

    private record Place(String text) implements Origin {
        @Override
        public String toString() {
            return text;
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
        try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
            if (Files.size(file) > MAX_BYTES) {
                throw new StartupException(file + ": a configuration file may hold " + MAX_BYTES + " bytes at most");
            }
            if (file.toString().toLowerCase(Locale.ROOT).endsWith(".properties")) {
                config.readProperties(text);
            } else {
                config.readYaml(text);
            }
        } catch (MarkedYAMLException malformed) {
            throw config.fault(malformed.getProblemMark(), malformed.getProblem());
        } catch (IOException | YAMLException | IllegalArgumentException unreadable) {
            boolean encoding = Throwables.getRootCause(unreadable) instanceof CharacterCodingException;
            throw new StartupException(
                    file + ": " + (encoding ? "save it as UTF-8" : unreadable.getMessage()), unreadable);
        }
        return new OriginTrackedMapPropertySource(file.toString(), config.values, true);
    }

    private void readProperties(Reader text) throws IOException {
        Properties properties = new Properties();
        properties.load(text);
        Origin origin = new Place(file.toString());
        properties.forEach((name, value) -> values.put(
                name.toString(), OriginTrackedValue.of(value.toString().strip(), origin)));
    }

    private void readYaml(Reader text) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        for (Node document : new Yaml(options).composeAll(text)) {
            if (document instanceof MappingNode) {
                flatten("", document);
            } else if (!document.getTag().equals(Tag.NULL)) {
                throw fault(
                        document.getStartMark(),
                        "expected YAML such as 'heddle:'; only a file named *.properties is read as properties");
            }
        }
    }

    private void flatten(String name, Node node) {
        if (name.length() > MAX_NAME_LENGTH || ++visited > MAX_VALUES) {
            throw fault(node.getStartMark(), "the settings nest too deeply, or are too many");
        }
        if (node instanceof MappingNode mapping) {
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
            Object value = OriginTrackedValue.of(scalar.getValue().strip(), place(node.getStartMark()));
            if (values.put(name, value) != null) {
                throw fault(node.getStartMark(), name + " is set twice");
            }
        } else if (known.knows(ConfigurationPropertyName.adapt(name, '.'))) {
            // An empty group is harmless, but whoever wrote "observe:" did not mean its default.
            throw fault(node.getStartMark(), name + " has no value");
        }
    }

    private Place place(Mark mark) {
        return new Place(file + ", line " + (mark.getLine() + 1));
    }

    private StartupException fault(Mark mark, String reason) {
        return new StartupException(place(mark) + ": " + reason);
    }
}
