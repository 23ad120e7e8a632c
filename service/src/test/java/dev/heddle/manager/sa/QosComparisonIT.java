package dev.heddle.manager.sa;

import static dev.heddle.policy.qos.QosSamples.section;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.MapDifference.ValueDifference;
import com.google.common.collect.Maps;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Gid;
import dev.heddle.model.topology.EndPort;
import dev.heddle.policy.qos.QosPolicyWriter;
import dev.heddle.policy.qos.QosSamples;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * OpenSM and then Heddle are given the same random QoS policies on one fabric in ibsim, and saquery asks each the same.
 * Heddle keeps the SL2VL tables that OpenSM wrote, which discard SL 5. {@code -Dheddle.qos.policies=50} tries more.
 */
class QosComparisonIT {
    private static final int POLICIES = Integer.getInteger("heddle.qos.policies", 3);
    private static final int QUERIES = 50;
    private static final String FABRIC = "fattree2:4";
    private static final Pattern FIELD =
            Pattern.compile("(?m)^\\s*(num_path_revers|pkey|sl|mtu|rate|pkt_life)\\.+0x(\\p{XDigit}+)");
    private static final List<String> SERVICES =
            List.of("0x1060CBC", "0x10648CA", "0x1060384", "0x17530", "0x10001", "0x6234", "0x1061144");

    private final Random random = new Random(Long.getLong("heddle.seed", 1));
    private final List<EndPort> hosts = FabricSpec.parse(FABRIC).topology().endPorts().stream()
            .filter(port -> !port.node().isSwitch())
            .toList();

    private record Trial(String policy, Map<String, String> answersByQuery) {}

    @Test
    void saqueryGetsTheSamePaths() throws IOException {
        try (Rig rig = new Rig()) {
            Ibsim ibsim = rig.ibsim(
                    rig.write("fabric.topo", rig.heddle("generate", FABRIC).ok()));
            String partitions = "Default=0x7fff, ipoib : ALL=full ;\n"
                    + "blue=0x10, sl=2 : %s, %s=full, %s=full, %s=full ;\n"
                            .formatted(guid(0), guid(1), guid(2), guid(5))
                    + "red=0x20 : %s=full, %s=full, %s=full ;\n".formatted(guid(2), guid(5), guid(7));
            rig.write("partitions.conf", partitions);
            rig.write("qos.conf", "force_log_flush TRUE\nqos TRUE\nqos_sl2vl 0,1,2,3,4,15,6,7,0,1,2,3,4,5,6,7\n");
            List<Trial> trials = new ArrayList<>();
            for (int i = 0; i < POLICIES; i++) {
                String policy = policy();
                // Every other one reaches OpenSM as Heddle exports it.
                rig.write("qos-policy.conf", i % 2 == 0 ? policy : QosPolicyWriter.write(QosSamples.rules(policy)));
                trials.add(askOpenSm(ibsim, policy));
            }
            assertThat(trials.stream()
                            .flatMap(trial -> trial.answersByQuery().values().stream())
                            .distinct())
                    .contains("")
                    .hasSizeGreaterThan(10);

            Rest rest = ibsim.serve().awaitSubnetUp().rest();
            rest.post("/v1/subnets/default/partitions:import?wait=true", partitions)
                    .json();
            for (Trial trial : trials) {
                rest.post("/v1/subnets/default/qosPolicy:import?wait=true", trial.policy())
                        .json();
                Map<String, String> answers = Maps.toMap(trial.answersByQuery().keySet(), query -> ask(ibsim, query));
                var differing = Maps.filterEntries(
                        Maps.difference(trial.answersByQuery(), answers).entriesDiffering(),
                        entry -> !isFreeChoiceOfKey(entry.getKey(), entry.getValue()));
                assertThat(differing)
                        .withFailMessage(() -> "OpenSM and Heddle answer " + differing + " under\n" + trial.policy())
                        .isEmpty();
            }
        }
    }

    /** Where neither the query nor the level names a key, OpenSM takes a tenant's and Heddle the source's first. */
    private static boolean isFreeChoiceOfKey(String query, ValueDifference<String> answers) {
        return !query.contains("--pkey")
                && answers.leftValue().replaceFirst("pkey=\\d+", "pkey=32767").equals(answers.rightValue());
    }

    private Trial askOpenSm(Ibsim ibsim, String policy) {
        try (Daemon openSm = ibsim.openSm("--config", "qos.conf", "-P", "partitions.conf", "-Y", "qos-policy.conf")) {
            openSm.awaitOutput("SUBNET UP");
            Map<String, String> answers = new LinkedHashMap<>();
            Stream.generate(this::query).limit(QUERIES).forEach(query -> answers.put(query, ask(ibsim, query)));
            assertThat(openSm.output()).contains("Loading QoS policy").doesNotContain("ERR AC0");
            openSm.stop();
            return new Trial(policy, answers);
        }
    }

    /** Empty for no path. A P_Key that the manager chose is compared without its membership bit. */
    private static String ask(Ibsim ibsim, String query) {
        String output = ibsim.run(("saquery -p " + query).split(" ", -1)).ok();
        return FIELD.matcher(output)
                .results()
                .map(field -> {
                    int value = Integer.parseInt(field.group(2), 16);
                    return field.group(1) + "=" + (field.group(1).equals("pkey") ? value & 0x7FFF : value);
                })
                .collect(Collectors.joining(" "));
    }

    private String query() {
        return "--sgid " + gid() + " --dgid " + gid()
                + maybe(2, () -> " --service_id " + pick(SERVICES))
                + maybe(2, () -> " --qos_class " + (1 + random.nextInt(6)))
                + maybe(2, () -> " --pkey " + pick(List.of("0xffff", "0xffff", "0x8010", "0x8020")))
                + maybe(8, () -> " --sl " + sl())
                + maybe(3, () -> " --reversible 1");
    }

    private String policy() {
        StringBuilder file = new StringBuilder();
        List<String> groups = List.of(
                "port-guid: " + guid(1) + ", " + guid(4) + "-" + guid(6),
                "port-name: \"" + hosts.get(3).node().description() + "/P1\"\nnode-type: SELF, SWITCH",
                "partition: blue",
                "pkey: 0x18-0x20",
                "node-type: CA");
        for (int i = 0; i < groups.size(); i++) {
            file.append(section("port-group", "name: Group " + i, groups.get(i)));
        }
        file.append(QosSamples.ulps(
                "default : " + random.nextInt(3),
                Stream.generate(() -> ulp() + " : " + sl()).limit(6).collect(Collectors.joining("\n"))));
        for (int i = 0; i < 5; i++) {
            file.append(section(
                    "qos-level",
                    "name: " + (i == 0 && random.nextBoolean() ? "default" : "level" + i),
                    "sl: " + sl(),
                    maybe(2, () -> "mtu-limit: " + (1 + random.nextInt(5))),
                    maybe(2, () -> "rate-limit: " + pick(List.of(2, 3, 5, 6, 7, 12, 16))),
                    maybe(2, () -> "packet-life: " + (10 + random.nextInt(12))),
                    maybe(i == 0 ? 20 : 4, () -> "pkey: " + pick(List.of("0x10", "0x10-0x20", "0x8020, 0x7fff")))));
        }
        for (int i = 1; i < 5; i++) {
            List<String> criteria = List.of(
                    "source: group " + random.nextInt(groups.size()),
                    "destination: group " + random.nextInt(groups.size()) + ", group 1",
                    "service-id: " + pick(SERVICES) + ", 0x10000-0x10010",
                    "qos-class: " + pick(List.of("1-2", "3, 5", "6-4")),
                    "pkey: " + pick(List.of("0xffff", "0x10-0x20")));
            int first = random.nextInt(criteria.size());
            file.append(section(
                    "qos-match-rule",
                    criteria.get(first),
                    criteria.get((first + 1 + random.nextInt(criteria.size() - 1)) % criteria.size()),
                    "qos-level-name: LEVEL" + i));
        }
        return file.toString();
    }

    private String ulp() {
        return pick(List.of(
                "sdp",
                "sdp, port-num 30000",
                "rds",
                "rds, port-num 4420",
                "iser",
                "iser, port-num 800-900",
                "ipoib",
                "ipoib, pkey 0x10",
                "any, pkey 0x8020",
                "any, service-id 0x6234, 0x1061144",
                "srp, target-port-guid " + guid(2),
                "any, target-port-guid " + guid(5) + "-" + guid(6),
                "any, source-port-guid " + guid(1) + ", " + guid(7),
                "any, source-target-port-guid " + guid(2) + "-" + guid(5)));
    }

    private int sl() {
        return random.nextInt(10);
    }

    private String guid(int host) {
        return hosts.get(host).guid().toString();
    }

    private Gid gid() {
        return Gid.of(
                Gid.DEFAULT_PREFIX,
                hosts.get(pick(List.of(0, 1, 2, 2, 3, 4, 5, 5, 7))).guid());
    }

    private String maybe(int oneIn, Supplier<String> text) {
        return random.nextInt(oneIn) == 0 ? text.get() : "";
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
