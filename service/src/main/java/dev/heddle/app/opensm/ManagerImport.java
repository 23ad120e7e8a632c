package dev.heddle.app.opensm;

import dev.heddle.ib.transport.TransportSettings;
import java.util.Map;

/** OpenSM's options for the manager itself and its SA, as settings. */
final class ManagerImport {
    private ManagerImport() {}

    static void carry(SettingsDraft draft) {
        draft.carry("subnet_prefix", Option::hex);
        draft.carry("sm_priority", "priority", Option::number);
        draft.carry("sweep_interval", option -> option.number() + "s");
        draft.carry("sminfo_polling_timeout", "master-poll-interval", option -> option.number() + "ms");
        draft.carry("polling_retry_number", "master-poll-retries", Option::number);
        draft.carry("transaction_timeout", "smp-timeout", option -> option.number() + "ms");
        draft.carry("transaction_retries", "smp-retries", Option::number);
        // To OpenSM, 0 means no limit.
        draft.carry(
                "max_wire_smps",
                "smp-window",
                option -> option.isNumber(0)
                        ? TransportSettings.MAX_WINDOW
                        : Math.min(option.number(), TransportSettings.MAX_WINDOW));
        draft.carry("perfmgr_sweep_time_s", "counter-interval", option -> option.number() + "s");
        draft.carry("consolidate_ipv6_snm_req", "share-solicited-node-mlid", Option::isOn);
        draft.carry("sm_assigned_guid", Option::number);
        draft.carryFile("node_name_map_name", "node-name-map", Map.of());
        draft.carryFile("prefix_routes_file");
        // NVIDIA's manager applies these limits only under its enhanced trust model.
        if (draft.file.stated("sa_enhanced_trust_model").filter(Option::isTrue).isPresent()) {
            draft.carry("sa_etm_max_num_mcgs", "max-groups-per-port", Option::number);
            draft.carry("sa_etm_max_num_srvcs", "max-services-per-port", Option::number);
            draft.carry("sa_etm_max_num_event_subs", "max-subscriptions-per-port", Option::number);
        }
    }
}
