package dev.heddle.app.opensm;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.policy.partition.Partition;
import java.util.List;
import java.util.Map;

/**
 * An OpenSM installation in Heddle's terms.
 *
 * @param settings by their names under {@code heddle}; they may hold keys
 * @param partitions empty if the site has no partitions.conf, or one without rules
 * @param lids base LIDs by port GUID
 * @param notes what was read, and what now works otherwise
 * @param unhonoured each option that is not at its default and has no effect in Heddle, with the reason
 */
public record Installation(
        Map<String, String> settings,
        List<Partition> partitions,
        Map<Guid, Lid> lids,
        List<String> notes,
        List<String> unhonoured) {

    /** Settings as a file for {@code heddle serve --config}. */
    public static String yaml(Map<String, String> settings) {
        StringBuilder text = new StringBuilder("# Written by heddle import\nheddle:\n");
        settings.forEach((name, value) -> text.append("  " + name + ": '" + value.replace("'", "''") + "'\n"));
        return text.toString();
    }
}
