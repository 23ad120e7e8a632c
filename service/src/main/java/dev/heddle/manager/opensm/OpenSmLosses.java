package dev.heddle.manager.opensm;

import dev.heddle.manager.election.Candidacy;
import dev.heddle.manager.sa.SaKey;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.policy.groups.Group;
import dev.heddle.policy.groups.GroupDefinition.Origin;
import dev.heddle.policy.partition.PathLimits;
import dev.heddle.policy.services.Service;
import dev.heddle.util.text.Counted;
import java.util.List;
import java.util.Map;

/** The notes on what the files of an export do not carry. */
record OpenSmLosses(Subnet subnet, Snapshot snapshot, SubnetPlan plan, OpenSmFolder folder) {
    /** The settings that need a file of the operator's, or lines of another form. */
    private static final List<String> OTHER_SETTINGS = List.of(
            "congestion-control.enabled",
            "prefix-routes-file",
            "node-name-map",
            "guid-routing-order-file",
            "port-prof-ignore-file",
            "hop-weights-file");

    /** @param given the settings that the operator has given, by name */
    void add(Map<String, String> given) {
        addKeys();
        addSettings(given);
        addPolicy();
    }

    private void addKeys() {
        SubnetSettings settings = subnet.settings();
        if (!settings.sweeps().managementKey().isOff()) {
            folder.note("Ports hold M_Keys, which are not in these files. Before step 1, run heddle keys --save "
                    + "/var/cache/opensm, and give OpenSM an m_key.");
        }
        if (settings.candidacy().smKey() != Candidacy.DEFAULT.smKey()
                || !settings.saKey().equals(SaKey.DEFAULT)) {
            folder.note("sm_key and sa_key are not in these files: give OpenSM the values that Heddle has.");
        }
    }

    private void addSettings(Map<String, String> given) {
        List<String> others = OTHER_SETTINGS.stream()
                .filter(name -> !given.getOrDefault(name, "false").matches("false|"))
                .toList();
        if (!others.isEmpty()) {
            folder.note("These settings are not carried over, so see that OpenSM has them: " + String.join(", ", others)
                    + ".");
        }
        if (!given.getOrDefault("allowed-managers", "").isEmpty()) {
            folder.note("OpenSM has nothing like allowed-managers: it hands the fabric to any manager that has its "
                    + "sm_key and a higher priority.");
        }
    }

    private void addPolicy() {
        long limited = subnet.partitions().policy().partitions().values().stream()
                .filter(partition -> !partition.limits().equals(PathLimits.NONE))
                .count();
        if (limited > 0) {
            folder.note("The MTU and rate limits of " + Counted.of(limited, "partition")
                    + " end. Under OpenSM, only a QoS policy limits paths.");
        }
        if (subnet.membership().groups().all().stream().anyMatch(OpenSmLosses::isOperators)
                || subnet.directory().services().all().stream().anyMatch(Service.Registered.class::isInstance)) {
            folder.note("The multicast groups, members and services that were made through the API end.");
        }
        if (!plan.policy().links().drains().isEmpty()
                || !snapshot.assessment().heldLinks().isEmpty()) {
            folder.note("OpenSM knows no drained or held link, and uses each again when it next routes by itself.");
        }
    }

    private static boolean isOperators(Group group) {
        return group.origin() == Origin.OPERATOR
                || group.members().stream()
                        .anyMatch(member -> !member.byOperator().isNone());
    }
}
