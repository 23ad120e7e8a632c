package dev.heddle.manager.opensm;

import dev.heddle.format.export.LidCache;
import dev.heddle.format.export.PathSlPolicy;
import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.VlArbitrationBlock;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.plan.qos.QosPlan;
import dev.heddle.policy.partition.PartitionFileWriter;
import dev.heddle.policy.qos.QosTables;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.StoreException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Gathers what OpenSM needs to take a subnet over with no LID, route, SL or P_Key changed. It holds no key. An operator
 * may be going back because something is wrong, so a part that is not known is left out with a note, and stops nothing.
 */
public final class OpenSmExport {
    /** The settings that have the name, with hyphens, and the values of an option of OpenSM. */
    private static final List<String> SAME_SETTINGS = List.of(
            "force-link-speed",
            "force-link-speed-ext",
            "force-link-width",
            "fdr10",
            "max-op-vls",
            "sm-sl",
            "packet-life-time",
            "head-of-queue-lifetime",
            "leaf-head-of-queue-lifetime",
            "vl-stall-count",
            "leaf-vl-stall-count",
            "subnet-timeout",
            "local-phy-errors-threshold",
            "overrun-errors-threshold",
            "babbling-port-policy",
            "sm-assigned-guid");

    private final Subnet subnet;
    private final Snapshot snapshot;
    private final SubnetPlan plan;
    private final Destinations destinations;
    private final OpenSmFolder folder;

    private OpenSmExport(Subnet subnet, Snapshot snapshot, SubnetPlan plan, String path) {
        this.subnet = subnet;
        this.snapshot = snapshot;
        this.plan = plan;
        destinations = plan.forwarding().routing().tables().destinations();
        folder = new OpenSmFolder(path);
    }

    /**
     * @param path where OpenSM will find the files
     * @param given the settings that the operator has given, by name
     * @throws RefusedException unless this manager is master, and its tables are in the switches
     */
    public static OpenSmFolder of(Subnet subnet, Snapshot snapshot, String path, Map<String, String> given) {
        subnet.requireMaster();
        SubnetPlan plan = snapshot.subnetPlan()
                .filter(any -> snapshot.assessment().verdict() != null)
                .orElseThrow(() -> new RefusedException(
                        RefusedException.Reason.NOT_ALLOWED,
                        "the switches do not hold a whole set of this manager's routes: wait for a sweep to end"));
        OpenSmExport export = new OpenSmExport(subnet, snapshot, plan, path);
        export.addLids();
        new OpenSmRouting(snapshot, plan.forwarding(), export.folder).add();
        export.addPartitions();
        export.addQos();
        export.addSettings(given);
        new OpenSmLosses(subnet, snapshot, plan, export.folder).add(given);
        return export.folder;
    }

    private void addLids() {
        int lmc = destinations.lmc();
        folder.addText(
                "guid2lid",
                out -> LidCache.write(snapshot.lids(), plan.policy().endPorts().storedLids(), lmc, out));
        folder.set("honor_guid2lid_file", "TRUE");
        folder.set("reassign_lids", "FALSE");
        folder.set("lmc", lmc);
        folder.set("lmc_esp0", "FALSE");
        folder.set("subnet_prefix", new Guid(snapshot.subnetPrefix()));
    }

    private void addPartitions() {
        known(
                        "partitions.conf",
                        () -> PartitionFileWriter.write(subnet.policyStatus().wholePartitionPolicy()))
                .ifPresent(text -> {
                    folder.set("partition_config_file", folder.addText("partitions.conf", out -> out.append(text)));
                    if (text.contains("=both")) {
                        folder.set("allow_both_pkeys", "TRUE");
                    }
                });
    }

    private Optional<String> known(String file, Supplier<String> text) {
        try {
            return Optional.of(text.get());
        } catch (RefusedException | StoreException unknown) {
            folder.note(
                    "THERE IS NO " + file + ", so see that OpenSM has its own. The reason: " + unknown.getMessage());
            return Optional.empty();
        }
    }

    private void addQos() {
        VlAssignment vls = plan.forwarding().routing().vls();
        boolean needsSls = !vls.isSingle() && OpenSmRouting.canKeep(vls);
        Optional<String> stored = known(
                needsSls ? "own-qos-policy.conf" : "qos-policy.conf",
                () -> subnet.qosRules().known().text());
        String rules = stored.orElse("");
        QosPlan qos = plan.qos();
        // Without qos, OpenSM passes over a partition's SL.
        if (qos.writesTables() || !rules.isEmpty() || hasPartitionWithSl()) {
            folder.set("qos", "TRUE");
            if (!qos.writesTables()) {
                folder.note("OpenSM gives out SLs only with qos TRUE, and then writes SL2VL and arbitration tables "
                        + "too: those of your opensm.conf, or its defaults.");
            }
            // An empty file in place of a policy that is not known would turn off the site's own.
            if (needsSls || stored.isPresent()) {
                folder.set(
                        "qos_policy_file",
                        folder.addText(
                                "qos-policy.conf",
                                needsSls
                                        ? out -> PathSlPolicy.write(destinations, vls, out)
                                        : out -> out.append(rules)));
            }
        }
        if (needsSls) {
            folder.note("The routes need " + vls.count() + " VLs, so qos-policy.conf gives each path its SL. "
                    + "Keep it for as long as these routes are in the switches.");
            if (!rules.isEmpty()) {
                folder.note("OpenSM reads one QoS policy, so yours is NOT IN FORCE. It is in "
                        + folder.addText("own-qos-policy.conf", out -> out.append(rules)) + ".");
            }
        }
        for (NodeType type : NodeType.values()) {
            String prefix =
                    switch (type) {
                        case ADAPTER -> "qos_ca_";
                        case SWITCH -> "qos_swe_";
                        case ROUTER -> "qos_rtr_";
                    };
            qos.tablesOf(type).ifPresent(tables -> addTables(prefix, tables, vls));
        }
        if (needsSls) {
            addTables("qos_sw0_", QosTables.even(vls.count()), vls);
        }
    }

    private boolean hasPartitionWithSl() {
        return subnet.partitions().policy().partitions().values().stream()
                .anyMatch(partition -> partition.serviceLevel() != 0);
    }

    private void addTables(String prefix, QosTables tables, VlAssignment vls) {
        if (OpenSmRouting.canKeep(vls)) {
            List<Integer> slToVl = (vls.isSingle() ? tables : QosTables.even(vls.count())).slToVl();
            folder.set(prefix + "sl2vl", slToVl.stream().map(String::valueOf).collect(Collectors.joining(",")));
        }
        folder.set(prefix + "vlarb_high", turns(tables.high()));
        folder.set(prefix + "vlarb_low", turns(tables.low()));
        folder.set(prefix + "high_limit", tables.highLimit());
    }

    /** OpenSM takes an empty list for its own default. */
    private static String turns(List<VlArbitrationBlock.Entry> turns) {
        return turns.isEmpty()
                ? "0:0"
                : turns.stream().map(turn -> turn.vl() + ":" + turn.weight()).collect(Collectors.joining(","));
    }

    private void addSettings(Map<String, String> given) {
        folder.set("consolidate_ipv6_snm_req", subnet.settings().shareSolicitedNodeMlid() ? "TRUE" : "FALSE");
        SAME_SETTINGS.stream()
                .filter(name -> !given.getOrDefault(name, "").isEmpty())
                .forEach(name -> folder.set(
                        name.replace('-', '_'), given.getOrDefault(name, "").toUpperCase(Locale.ROOT)));
    }
}
