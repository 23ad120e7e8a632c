package dev.heddle.app.opensm;

import dev.heddle.format.GuidFiles;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.policy.partition.ConfOptions;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.policy.partition.PortSelector.Keyword;
import dev.heddle.policy.qos.QosRules;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads opensm.conf and every file that goes with it. It writes nothing, so a fault in any of them costs nothing. */
public final class Importer {
    /**
     * What OpenSM may have been told on its command line instead of in its file. A file that is named here must be usable.
     *
     * @param qos as with {@code -Q}
     */
    public record Flags(
            @Nullable Path partitions,
            @Nullable Path qosPolicy,
            @Nullable Path guid2lid,
            @Nullable Path guid2mkey,
            boolean qos) {
        public static final Flags NONE = new Flags(null, null, null, null, false);
    }

    private final OptionFile file;
    private final ImportReport report = new ImportReport();
    private final SettingsDraft draft;

    private Importer(OptionFile file) {
        this.file = file;
        this.draft = new SettingsDraft(file, report);
    }

    /** @throws IllegalArgumentException naming the file and the line at fault */
    public static Installation read(Path conf, Flags flags) {
        return new Importer(new OptionFile(conf)).read(flags);
    }

    private Installation read(Flags flags) {
        RoutingImport.carry(draft);
        VendorFeatures.report(file, report);
        ManagerImport.carry(draft);
        KeyImport.carry(draft, flags.guid2mkey);
        boolean qos = QosImport.carry(draft, flags.qos || flags.qosPolicy != null);
        PortImport.carry(draft);
        Map<String, String> settings = draft.settings();
        report.note("Settings: " + (settings.isEmpty() ? "none" : String.join(", ", settings.keySet())));
        List<Partition> partitions = partitions(flags.partitions, qos);
        QosRules rules = qos ? QosImport.policy(draft, flags.qosPolicy) : QosRules.NONE;
        Map<Guid, Lid> lids = lids(flags.guid2lid);
        Optional<String> port = draft.read("guid", guids -> guids.first().hex());
        file.warnings().forEach(report::warn);
        file.rest().forEach(this::leaveOut);
        return new Installation(settings, partitions, rules, lids, port, report);
    }

    /** A file that cannot be read stops the import, though OpenSM would start: it would then open the fabric to all. */
    private List<Partition> partitions(@Nullable Path given, boolean qos) {
        file.take("partition_config_file");
        ConfOptions options = ConfOptions.of(qos, draft.isOn("allow_both_pkeys"));
        Path path = given != null
                ? given
                : draft.readFile("partition_config_file", found -> found).orElse(null);
        if (path == null) {
            report.note(
                    "No partitions.conf was found; name one with --partitions. Keys that ports hold are kept until you confirm");
            return List.of();
        }
        PartitionFile conf = PartitionFile.read(path, options);
        if (conf.isEmpty()) {
            report.note(path + " has no rules, so it counts as no file, as in OpenSM, where every port is then a full"
                    + " member. No partitions are imported");
            return List.of();
        }
        report.note("Partitions from " + path + ": " + conf.partitions().size());
        conf.warnings().forEach(report::warn);
        if (conf.partitions().stream()
                .anyMatch(partition -> partition.members().find(Keyword.SELF).isPresent())) {
            report.note("SELF will be Heddle's port. If OpenSM's is another, list its GUID where it is to keep what"
                    + " SELF gave it");
        }
        return conf.partitions();
    }

    private Map<Guid, Lid> lids(@Nullable Path given) {
        Optional<Map<Guid, Lid>> lids = draft.readCached("guid2lid", given, path -> {
            Map<Guid, Lid> read = GuidFiles.readLids(path, report::warn);
            report.note("LIDs from " + path + ": " + read.size());
            return read;
        });
        if (lids.isEmpty()) {
            report.note("No guid2lid was read; name one with --guid2lid. Ports that are up keep their LIDs without it");
        }
        return lids.orElse(Map.of());
    }

    private void leaveOut(Option option) {
        FixedOptions.Group group = FixedOptions.of(option.name()).orElse(null);
        if (group == null) {
            report.unknown(option);
        } else if (group.loss() == null) {
            report.unneeded(option, group.reason());
        } else {
            report.lose(option.toString(), group.loss());
        }
    }
}
