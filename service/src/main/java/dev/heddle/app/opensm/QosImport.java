package dev.heddle.app.opensm;

import com.google.common.collect.ImmutableMap;
import dev.heddle.manager.sweep.SweepSettings;
import dev.heddle.plan.SlConflicts;
import dev.heddle.policy.qos.QosPolicyFile;
import dev.heddle.policy.qos.QosRules;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** OpenSM's {@code qos_*} options as settings, and its QoS policy. */
final class QosImport {
    private static final String OFF = "qos is FALSE; import with --qos if OpenSM is started with -Q";
    private static final String POLICY = "qos_policy_file";

    /** Settings by the names of their options. */
    private static final Map<String, String> TABLES = tables();

    private QosImport() {}

    private static Map<String, String> tables() {
        Map<String, String> tables = new LinkedHashMap<>();
        ImmutableMap.of("qos_", "all", "qos_ca_", "adapters", "qos_swe_", "switches", "qos_rtr_", "routers")
                .forEach((prefix, kind) -> Stream.of("sl2vl", "vlarb_high", "vlarb_low", "high_limit")
                        .forEach(table -> tables.put(prefix + table, "qos." + kind + "." + table.replace('_', '-'))));
        return tables;
    }

    /** Returns whether OpenSM runs with QoS. A file that sets the tables but not {@code qos} belongs to one started with -Q. */
    static boolean carry(SettingsDraft draft, boolean forced) {
        OptionFile file = draft.file;
        boolean inferred = !forced
                && file.stated("qos").isEmpty()
                && file.rest().stream().anyMatch(option -> TABLES.containsKey(option.name()));
        if (inferred) {
            draft.report.note("The file sets QoS tables but not 'qos', so OpenSM is taken to run with -Q. If it does"
                    + " not, remove the qos settings");
        }
        if (draft.isOn("qos") || forced || inferred) {
            carryTables(draft);
            return true;
        }
        TABLES.keySet().forEach(name -> draft.skip(name, OFF));
        file.takeStockFile(POLICY).ifPresent(path -> draft.report.warn(path + " is not imported, since " + OFF));
        draft.skip(POLICY, OFF);
        return false;
    }

    /** What the file leaves out gets the value that OpenSM's manual gives, since Heddle's own defaults differ. */
    private static void carryTables(SettingsDraft draft) {
        draft.put("qos.all.sl2vl", "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,7");
        draft.put("qos.all.vlarb-high", turns(4, 0));
        draft.put("qos.all.vlarb-low", turns(0, 4));
        draft.put("qos.all.high-limit", "0");
        TABLES.forEach(
                (name, setting) -> draft.carry(name, setting, name.endsWith("limit") ? Option::number : Option::value));
    }

    private static String turns(int firstWeight, int otherWeight) {
        return IntStream.range(0, 15)
                .mapToObj(vl -> vl + ":" + (vl == 0 ? firstWeight : otherWeight))
                .collect(Collectors.joining(","));
    }

    static QosRules policy(SettingsDraft draft, @Nullable Path given) {
        Function<Path, QosRules> reader = path -> {
            QosPolicyFile policy = QosPolicyFile.read(path);
            policy.warnings().forEach(draft.report::warn);
            SweepSettings sweeps = draft.resolved().sweeps();
            Optional<String> conflict = SlConflicts.withSettings(policy.rules(), sweeps.routing(), sweeps.qos());
            if (conflict.isPresent()) {
                draft.report.lose("The QoS policy of " + path, "It is refused, since " + conflict.get());
                return QosRules.NONE;
            }
            draft.report.note(policy.rules().isEmpty() ? path + " has no rules" : "The QoS policy from " + path);
            return policy.rules();
        };
        draft.file.take(POLICY);
        return given != null
                ? reader.apply(given)
                : draft.readFile(POLICY, reader).orElse(QosRules.NONE);
    }
}
