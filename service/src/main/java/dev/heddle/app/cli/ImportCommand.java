package dev.heddle.app.cli;

import dev.heddle.app.client.Printer;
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
        description = "Turn an OpenSM installation into settings and stored state, and say what does not carry over.",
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

    @Option(
            names = "--guid2mkey",
            paramLabel = "FILE",
            description = "OpenSM's cache of M_Keys. Default: beside opensm.conf, or in /var/cache/opensm.")
    private @Nullable Path guid2mkey;

    @Option(
            names = "--qos-policy",
            paramLabel = "FILE",
            description = "qos-policy.conf, if OpenSM is started with -Y. It implies --qos.")
    private @Nullable Path qosPolicy;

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

    @Option(names = "--all", description = "List each option that only other builds of OpenSM have.")
    private boolean all;

    @Option(names = "--force", description = "Replace a settings file, partitions and a QoS policy that exist.")
    private boolean force;

    @Override
    int run(PrintWriter out) throws IOException {
        Installation found = Importer.read(conf, new Importer.Flags(partitions, qosPolicy, guid2lid, guid2mkey, qos));
        if (dryRun) {
            OfflineImport.check(found.partitions());
        } else {
            write(found);
        }
        found.report().lines(all).forEach(line -> out.println(Printer.safe(line)));
        String umad = "--umad" + found.port().map(guid -> "=" + guid).orElse("");
        out.println(
                dryRun
                        ? "Nothing was written."
                        : "Wrote " + settingsFile + ". Next: heddle serve " + umad + " --observe --config "
                                + settingsFile);
        return ExitCode.OK;
    }

    /** The settings appear last and at once, so that they never point at state that is not there. */
    private void write(Installation found) throws IOException {
        if (Files.exists(settingsFile) && !Files.isRegularFile(settingsFile)) {
            throw new IllegalArgumentException(settingsFile + " is not a regular file: choose another with --out");
        }
        if (!force && Files.exists(settingsFile)) {
            throw new IllegalArgumentException(
                    settingsFile + " exists: choose another file with --out, or use --force");
        }
        Map<String, String> settings = new LinkedHashMap<>(found.settings());
        settings.put("data-dir", dataDir.toAbsolutePath().normalize().toString());
        if (databaseUrl != null) {
            settings.put("database-url", databaseUrl);
        }
        // A link, such as /dev/stdout, must stay what it is.
        Path target = Files.exists(settingsFile) ? settingsFile.toRealPath() : settingsFile.toAbsolutePath();
        // A temporary file can be read by its owner alone, as befits one with keys.
        Path draft = Files.createTempFile(Objects.requireNonNull(target.getParent()), ".heddle", ".yaml");
        try {
            Files.writeString(draft, Installation.yaml(settings));
            store(found);
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private void store(Installation found) {
        try (Database database = openDatabase()) {
            SubnetStores stores = database.subnet(Subnets.FIRST, new LocalRecordFile(dataDir, Subnets.FIRST));
            if (!force && OfflineImport.replacesQosPolicy(stores, found.qosPolicy())) {
                throw new IllegalArgumentException(database + " already holds a QoS policy: use --force to replace it");
            }
            if (!OfflineImport.store(stores, found.partitions(), found.lids(), force)) {
                throw new IllegalArgumentException(database + " already holds partitions: use --force to replace them");
            }
            OfflineImport.storeQosPolicy(stores, found.qosPolicy());
        }
    }

    private Database openDatabase() {
        return databaseUrl == null ? Database.sqlite(dataDir) : Database.postgres(databaseUrl);
    }
}
