package dev.heddle.app.opensm;

import java.util.List;

/** What to tell the operator of an option that has no setting in Heddle. */
final class Reasons {
    private record Reason(String names, String text) {}

    private static final List<Reason> REASONS = List.of(
            new Reason("guid", "name the port with --umad=DEVICE:PORT"),
            new Reason(
                    "daemon|console.*|.*log.*|dump_files_dir",
                    "Heddle runs in the foreground, logs to standard output, and answers through its API"),
            new Reason("qos_sw0_.*", "a switch's own port is not given QoS tables"),
            new Reason(
                    "qos_(ca_|swe_|rtr_)?max_vls|max_op_vls",
                    "links run the VLs that both ends offer; max-vls limits what routing uses"),
            new Reason(
                    "qos_(ca_|swe_|rtr_)?(sl2vl|vlarb_.*|high_limit)",
                    "qos is FALSE; import with --qos if OpenSM is started with -Q"),
            new Reason("congestion_control|cc_.*", "congestion control is not configured"),
            new Reason("perfmgr_.*", "every port's counters are polled, each counter-interval"),
            new Reason("event_.*", "there are no plugins; follow the API's stream of events"),
            new Reason("no_partition_enforcement|part_enforce", "switch ports always enforce partitions, both ways"),
            new Reason("torus_config|nue_max_num_vls", "its engine is not in routing_engine"),
            new Reason("reassign_lids", "ports always keep their LIDs"),
            new Reason(
                    "ignore_other_sm|sm_inactive",
                    "Heddle always takes part in the election, unless it runs with --observe"),
            new Reason("force_link_.*|fdr10", "links keep the width and speed that they train to"),
            new Reason("sa_db_.*", "hosts are asked to register again after a restart"),
            new Reason("max_wire_smps", "the SMPs in flight are always limited; see smp-window"));

    private Reasons() {}

    static String of(Option option) {
        return REASONS.stream()
                .filter(reason -> option.name().matches(reason.names))
                .map(Reason::text)
                .findFirst()
                .orElse("Heddle has no such setting");
    }
}
