package dev.heddle.app.opensm;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The options of OpenSM 3.3.23 that have no setting in Heddle, each with the reason. docs/from-opensm.md has the same rows. */
final class FixedOptions {
    enum Kind {
        ALWAYS_SO,
        NOT_NEEDED
    }

    /** @param loss what a site gives up if it has set one of the options; null if hosts and scripts notice nothing */
    record Group(
            Kind kind,
            List<String> names,
            String reason,
            @Nullable String loss) {
        private Group losing(String effect) {
            return new Group(kind, names, reason, effect);
        }
    }

    static final List<Group> ALL = List.of(
            always("connect_roots max_reverse_hops nue_include_switches", "Every port and switch reaches every other"),
            always("do_mesh_analysis port_search_ordering_file", "Dimensions are found from the cabling"),
            always("use_ucast_cache", "A failure is repaired, and starts no new routing"),
            always("avoid_throttled_links", "Routes are balanced by each link's rate"),
            always("port_profile_switch_nodes", "Only traffic between adapters counts as load"),
            always("honor_guid2lid_file reassign_lids", "Ports keep their LIDs"),
            always("lmc_esp0", "A switch has one LID"),
            always("keep_pkey_indexes", "A P_Key keeps its index"),
            always("part_enforce no_partition_enforcement", "Switch ports enforce partitions both ways")
                    .losing("A switch drops the packets of a partition that the host's port is not in"),
            always("sweep_on_trap force_heavy_sweep", "A trap starts a sweep, which reads as far as the change goes"),
            always("use_mfttop use_optimized_slvl", "Used where a switch offers it"),
            always("disable_multicast", "Multicast is routed"),
            always("mcgroup_join_validation ipoib_mcgroup_creation_validation", "A join must agree with its group")
                    .losing("A host that asks for other values than the group has is refused"),
            always("no_clients_rereg sa_db_file sa_db_dump", "A new master asks hosts to register again"),
            always("drop_event_subscriptions", "A port's subscriptions end when it leaves"),
            always(
                    "perfmgr perfmgr_redir perfmgr_ignore_cas perfmgr_query_cpi perfmgr_rm_nodes",
                    "The counters of all ports are polled"),
            always("fsync_high_avail_files", "The database commits each change"),
            always("exit_on_fatal", "A duplicate GUID is reported, and the rest of the fabric is managed"),
            unneeded("ignore_other_sm sm_inactive", "Set allowed-managers, or start with --observe"),
            unneeded(
                    "port_shifting scatter_ports guid_routing_order_no_scatter quasi_ftree_indexing",
                    "They tune the balance of OpenSM's engines, and Heddle has its own"),
            unneeded("ids_guid_file", "Ranks come from the cabling and the roots"),
            unneeded("lid_matrix_dump_file", "Hop counts come from the cabling"),
            unneeded("lash_start_vl", "Routing's VLs start at 0, and max-vls limits them")
                    .losing("The low VLs are no longer kept free of lash's layers"),
            unneeded(
                    "qos_max_vls qos_ca_max_vls qos_swe_max_vls qos_rtr_max_vls",
                    "Links run the VLs that both ends offer, up to max-op-vls"),
            unneeded(
                    "qos_sw0_max_vls qos_sw0_high_limit qos_sw0_vlarb_high qos_sw0_vlarb_low qos_sw0_sl2vl",
                    "A switch's own port carries only management traffic"),
            unneeded("suppress_sl2vl_mad_status_errors", "A port without SL mapping gets no table"),
            unneeded(
                            "use_original_extended_sa_rates_only",
                            "A port is told no rate that is younger than its capability bits")
                    .losing("An HDR or 2x adapter is told the newer rates, which Linux before 5.0 does not know"),
            unneeded("enable_quirks", "A QoS policy's mtu-limit does the same")
                    .losing("Paths of InfiniHost adapters are no longer held to an MTU of 1,024"),
            unneeded(
                    "max_wire_smps2 max_smps_timeout long_transaction_timeout",
                    "One smp-window and one smp-timeout serve all SMPs"),
            unneeded(
                    "max_msg_fifo_timeout single_thread perfmgr_max_outstanding_queries",
                    "Heddle sizes its own queues and threads"),
            unneeded(
                    "perfmgr_log_errors perfmgr_xmit_wait_log perfmgr_xmit_wait_threshold event_db_dump_file",
                    "Errors and congestion are metrics and history"),
            unneeded("event_plugin_name event_plugin_options", "Programs follow the API's events")
                    .losing("Plugins are not loaded"),
            unneeded("console console_port dump_files_dir", "The command line and the API answer, and export tables"),
            unneeded(
                    "daemon log_file log_flags log_max_size log_prefix accum_log_file force_log_flush per_module_logging_file",
                    "Heddle runs in the foreground and logs to standard output"));

    private FixedOptions() {}

    static Optional<Group> of(String option) {
        return ALL.stream().filter(group -> group.names.contains(option)).findFirst();
    }

    private static Group always(String names, String reason) {
        return new Group(Kind.ALWAYS_SO, List.of(names.split(" ", -1)), reason, null);
    }

    private static Group unneeded(String names, String reason) {
        return new Group(Kind.NOT_NEEDED, List.of(names.split(" ", -1)), reason, null);
    }
}
