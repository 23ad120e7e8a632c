package dev.heddle.app.cli;

import dev.heddle.app.opensm.Importer;
import dev.heddle.app.opensm.Installation;
import dev.heddle.manager.state.OfflineImport;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.store.Database;
import dev.heddle.store.LocalRecordFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code heddle import}. */
@Command(
        name = "import",
        sortOptions = false,
        description =
                "Turn an OpenSM installation into settings and stored state, and list the options that do not carry over.",
        footer = "%nIt touches no fabric. Run it before heddle serve, which reads the state when it starts.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ImportCommand extends OfflineCommand {
    @Parameters(
            paramLabel = "OPENSM_CONF",
            description = "opensm.conf. The files that it names are also sought beside it.")
    private Path conf;

    @Option(names = "--partitions", paramLabel = "FILE", description = "partitions.conf, if OpenSM is started with -P.")
    private @Nullable Path partitions;

    @Option(
            names = "--guid2lid",
            paramLabel = "FILE",
            description = "OpenSM's cache of LIDs. Default: beside opensm.conf, or in /var/cache/opensm.")
    private @Nullable Path guid2lid;

    @Option(names = "--qos", description = "Take the QoS options although qos is FALSE, if OpenSM is started with -Q.")
    private boolean qos;

    @Option(names = "--out", paramLabel = "FILE", description = "The settings to write. Default: heddle.yaml.")
    private Path settingsFile = Path.of("heddle.yaml");

    @Option(names = "--data-dir", paramLabel = "DIR", description = "Where state is kept. Default: heddle-data.")
    private Path dataDir = Path.of("heddle-data");

    @Option(
            names = "--database-url",
            paramLabel = "URL",
            defaultValue = "${env:HEDDLE_DATABASE_URL}",
            description = "A PostgreSQL database for the state, in place of --data-dir. Default: HEDDLE_DATABASE_URL.")
    private @Nullable String databaseUrl;

    @Option(names = "--dry-run", description = "Check the files and report, but write nothing.")
    private boolean dryRun;

    @Option(names = "--force", description = "Replace a settings file and stored partitions that exist.")
    private boolean force;

    @Override
    int run(PrintWriter out) throws IOException {
        Installation found = Importer.read(conf, new Importer.Flags(partitions, guid2lid, qos));
        if (dryRun) {
            OfflineImport.check(found.partitions());
        } else {
            write(found);
        }
        out.println("Settings: "
                + (found.settings().isEmpty()
                        ? "none"
                        : String.join(", ", found.settings().keySet())) + ".");
        found.notes().forEach(out::println);
        out.println();
        out.println(
                found.unhonoured().isEmpty()
                        ? "Every option that is not at its default is honoured."
                        : "Not honoured:");
        found.unhonoured().forEach(option -> out.println("  " + option));
        out.println();
        out.println(
                dryRun
                        ? "Nothing was written."
                        : "Wrote " + settingsFile + ". Next: heddle serve --umad --observe --config " + settingsFile);
        return ExitCode.OK;
    }

    /** The settings appear last and at once, so that they never point at state that is not there. */
    private void write(Installation found) throws IOException {
        if (Files.isDirectory(settingsFile) || (!force && Files.exists(settingsFile))) {
            throw new IllegalArgumentException(
                    settingsFile + " exists: choose another file with --out, or use --force");
        }
        Map<String, String> settings = new LinkedHashMap<>(found.settings());
        settings.put("data-dir", dataDir.toAbsolutePath().normalize().toString());
if (databaseUrl != null) {
settings.put("database-url", databaseUrl);
        }
        // A temporary file can be read by its owner alone, as befits one with keys.
        Path draft = Files.createTempFile(
                Objects.requireNonNull(settingsFile.toAbsolutePath().getParent()), ".heddle", ".yaml");
        try {
            Files.writeString(draft, Installation.yaml(settings));
            store(found);
            Files.move(draft, settingsFile, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private void store(Installation found) {
        try (Database database = openDatabase()) {
            SubnetStores stores = database.subnet(Subnets.FIRST, new LocalRecordFile(dataDir, Subnets.FIRST));
            if (!OfflineImport.store(stores, found.partitions(), found.lids(), force)) {
                throw new IllegalArgumentException(database + " already holds partitions: use --force to replace them");
            }
        }
    }

    private Database openDatabase() {
        return databaseUrl == null ? Database.sqlite(dataDir) : Database.postgres(databaseUrl);
    }
}
