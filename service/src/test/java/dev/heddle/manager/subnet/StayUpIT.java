package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.manager.event.EventLog;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.Dumps;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Prerequisites;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A manager's bad days under ibsim, with OpenSM as the other manager and {@code dump_fts} as the witness. */
class StayUpIT {
    private static final String SUBNET = "/v1/subnets/default";
    private static final String SECOND_HOST = "H-0002c90300000200";
    private static final String SECOND_HOST_LID = "44";
    private static final String LEAF = "0x0002c90200000020";
    private static final int UPLINK = 5;

    private final Rig rig = new Rig();
    private Ibsim ibsim;

    @BeforeEach
    void startIbsim() {
        ibsim = rig.ibsim(
                rig.write("fabric.topo", rig.heddle("generate", "fattree2:8").ok()));
    }

    @AfterEach
    void stopAll() throws IOException {
        rig.close();
    }

    @Test
    void aCutLinkIsRepairedUnaskedAndARestartKeepsTheRepair() {
        Served first = ibsim.serve("--heddle.sweep-interval=0").awaitSubnetUp();
        assertThat(adapterRoutes().get(LEAF)).contains(UPLINK);

        ibsim.console("Unlink \"S-" + LEAF.substring(2) + "\"[" + UPLINK + "]");
        first.process().awaitOutput("SUBNET UP", 2);
        Map<String, List<Integer>> repaired = adapterRoutes();
        assertThat(repaired.get(LEAF)).doesNotContain(UPLINK, Dumps.NO_ROUTE);

        String whole = ibsim.run("dump_fts").ok();
        assertThat(first.process().output()).doesNotContain(EventLog.UNLOGGED_SUBNET);
        ibsim.crash(first.process());
        Served second = ibsim.serve().awaitSubnetUp();
        assertThat(Dumps.unicast(ibsim.run("dump_fts").ok()))
                .usingRecursiveComparison()
                .isEqualTo(Dumps.unicast(whole));
        assertThat(second.rest().get(SUBNET + "/routing").json().path("origin").asString())
                .isEqualTo("ADOPTED");
    }

    @Test
    void aStandbyOnPostgresTakesOverWithTheMastersGroupsAndRoutes() {
        String server = Prerequisites.postgresUrl();
        String database = "--heddle.database-url=" + server + (server.contains("?") ? "&" : "?") + "currentSchema=pair_"
                + UUID.randomUUID().toString().replace("-", "");
        Served master = ibsim.serve("--priority", "5", database).awaitSubnetUp();
        Served standby = ibsim.at(SECOND_HOST).serve("--priority", "1", database);
        standby.process().awaitOutput("now standby");
        Map<String, List<Integer>> routes = adapterRoutes();
        String group = "{\"mgid\": \"ff12:401b:ffff::99\"}";

        assertThat(standby.rest()
                        .post(SUBNET + "/multicastGroups", group)
                        .problem(400)
                        .toString())
                .contains("0x0002c90300000011");
        String created = master.rest()
                .post(SUBNET + "/multicastGroups", group)
                .json()
                .path("name")
                .asString();
        ibsim.crash(master.process());
        standby.awaitSubnetUp();

        assertThat(adapterRoutes()).isEqualTo(routes);
        assertThat(standby.rest().get("/v1/" + created).status()).isEqualTo(200);
        assertThat(ibsim.run("sminfo").ok()).contains("0x2c90300000201", "SMINFO_MASTER");
    }

    @Test
    void observesOpenSmAndThenTakesOverItsAdapterRoutes() {
        Daemon openSm = ibsim.at(SECOND_HOST).openSm("--routing_engine", "ftree");
        openSm.awaitOutput("SUBNET UP");
        Map<String, List<Integer>> routes = adapterRoutes();

        Served observer = ibsim.serve("--observe");
        Rest observed = observer.rest();
        assertThat(observed.post(SUBNET + "/sweeps", "{\"kind\": \"HEAVY\", \"wait\": true}")
                        .json()
                        .path("setCount")
                        .asInt())
                .isZero();
        JsonNode verdict = observed.get(SUBNET + "/routing").json().path("verdict");
        // OpenSM's ftree leaves its spines without routes to one another.
        assertThat(verdict.path("outcome").asString()).isEqualTo("UNSOUND");
        assertThat(verdict.path("summary").asString())
                .startsWith("hosts are not affected")
                .containsPattern("'spine.' 0x\\w+ cannot reach 'spine.'")
                .doesNotContain("[255]");
        assertThat(verdict.path("hostsAffected").asBoolean(true)).isFalse();
        assertThat(observer.process().output()).doesNotContain("ERROR");
        // ibsim's switches bear NVIDIA's IDs, and ignore the question whether they are adaptive.
        assertThat(observed.get(SUBNET).json().path("problems")).isEmpty();
        assertThat(observed.get("/actuator/prometheus").text())
                .contains("heddle_routing_hosts_affected{subnet=\"default\"} 0");
        assertThat(observed.get(SUBNET + "/routing").json().path("explanation").asString())
                .contains("static tables only");
        assertThat(observed.list(SUBNET + "/managers", "managers"))
                .extracting(manager -> manager.path("state").asString())
                .containsExactlyInAnyOrder("MASTER", "OBSERVING");
        assertThat(observed.get("/actuator/prometheus").text())
                .containsPattern("heddle_mads_sent_total\\{method=\"(?i:set)\".*} 0");
        assertThat(ibsim.run("smpquery", "-D", "portinfo", "0").ok()).doesNotContain("IsSM");
        observer.process().stop();

        ibsim.crash(openSm);
        Served heddle = ibsim.serve().awaitSubnetUp();
        assertThat(adapterRoutes()).isEqualTo(routes);
        assertThat(heddle.rest().get(SUBNET).json().path("verdict").asString()).isEqualTo("SOUND");
    }

    @Test
    void openSmWithAHigherPriorityGetsTheFabricAndGivesItBackWhenItDies() {
        Served heddle = ibsim.serve("--priority", "1").awaitSubnetUp();
        Daemon openSm = ibsim.at(SECOND_HOST).openSm("--priority", "9");

        heddle.process().awaitOutput("now standby, since it handed over");
        // OpenSM may get no further: ibsim discards the TrapRepress for its claim, and never times the trap out.
        openSm.awaitOutput("Entering MASTER state");
        assertThat(ibsim.run("sminfo", SECOND_HOST_LID).ok()).contains("0x2c90300000201", "SMINFO_MASTER");

        ibsim.crash(openSm);
        heddle.process().awaitOutput("SUBNET UP", 2);
        assertThat(ibsim.run("sminfo").ok()).contains("0x2c90300000011", "SMINFO_MASTER");
    }

    @Test
    void openSmWithALowerPriorityHandsOverStandsByAndTakesOverAgain() {
        Daemon openSm = ibsim.at(SECOND_HOST).openSm("--priority", "1");
        openSm.awaitOutput("SUBNET UP");

        Served heddle = ibsim.serve("--priority", "9").awaitSubnetUp();
        assertThat(heddle.process().output()).contains("sent handover");
        openSm.awaitOutput("Entering STANDBY state");

        ibsim.crash(heddle.process());
        openSm.awaitOutput("(?s)Entering STANDBY state.*Entering MASTER state");
    }

    private Map<String, List<Integer>> adapterRoutes() {
        String dump = ibsim.run("dump_fts").ok();
        Set<Integer> lids = Pattern.compile("(?m)^0x(\\p{XDigit}{4}) \\d+ : \\(Channel Adapter")
                .matcher(dump)
                .results()
                .map(entry -> Integer.parseInt(entry.group(1), 16))
                .collect(Collectors.toCollection(TreeSet::new));
        assertThat(lids).hasSize(32);
        Map<String, List<Integer>> routes = new TreeMap<>();
        Dumps.unicast(dump)
                .forEach((sw, ports) ->
                        routes.put(sw, lids.stream().map(lid -> ports[lid]).toList()));
        return routes;
    }
}
