package dev.heddle.app.opensm;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.qos.QosRules;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An OpenSM installation in Heddle's terms.
 *
 * @param settings by their names under {@code heddle}; they may hold keys
 * @param partitions empty if the site has no partitions.conf, or one without rules
 * @param lids base LIDs by port GUID
 * @param port the GUID of the port on which OpenSM runs. It is no setting, so that only a flag touches hardware.
 */
public record Installation(
        Map<String, String> settings,
        List<Partition> partitions,
        QosRules qosPolicy,
        Map<Guid, Lid> lids,
        Optional<String> port,
        ImportReport report) {

    /** Settings as a file for {@code heddle serve --config}. */
    public static String yaml(Map<String, String> settings) {
        StringBuilder text = new StringBuilder("# Written by heddle import\nheddle:\n");
        settings.forEach((name, value) -> text.append("  " + name + ": '" + value.replace("'", "''") + "'\n"));
        return text.toString();
    }
}
