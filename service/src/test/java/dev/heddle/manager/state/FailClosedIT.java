package dev.heddle.manager.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Postgres;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The packaged manager under ibsim, beside a PostgreSQL that fails. {@code smpquery} is the witness. */
class FailClosedIT {
    private static final String SUBNET = "/v1/subnets/default";
    private static final String SECOND_HOST = "H-0002c90300000080";
    private static final String TENANT = SUBNET + "/partitions/0x44";

    private final Rig rig = new Rig();
    private Ibsim ibsim;
    private Postgres postgres;
    private Path topology;

    @BeforeEach
    void startFabricAndDatabase() throws IOException {
        topology = rig.write("fabric.topo", rig.heddle("generate", "fattree2:4").ok());
        ibsim = rig.ibsim(topology);
        postgres = new Postgres(rig);
    }

    @AfterEach
    void stopAll() throws IOException {
        rig.close();
    }

    private Served serve(Ibsim at, int priority) {
        return at.serve(
                "--priority=" + priority, "--data-dir=data" + priority, "--heddle.database-url=" + postgres.url());
    }

    private Served startWithTenant() {
        Served master = serve(ibsim, 5).awaitSubnetUp();
        master.rest()
                .withHeader("Content-Type", "text/plain")
                .post(SUBNET + "/partitions:import", "T=0x44 : 0x0002c90300000031=full;")
                .json();
        eventually(() -> assertThat(keys(master, "node00002")).containsOnly("0x7fff", "0x8044"));
        return master;
    }

    private Served startStandby() {
        Served standby = serve(ibsim.at(SECOND_HOST), 1);
        standby.process().awaitOutput("now standby");
        eventually(() -> standby.rest().get(TENANT).json());
        return standby;
    }

    private Set<String> keys(Served manager, String host) {
        String lid = manager.rest()
                .get(SUBNET + "/nodes:lookup?q=" + host)
                .json()
                .findValue("lid")
                .asString();
        return Pattern.compile("0x[0-9a-f]{4}\\b")
                .matcher(ibsim.run("smpquery", "pkeys", lid).ok())
                .results()
                .map(MatchResult::group)
                .filter(key -> !key.equals("0x0000"))
                .collect(Collectors.toSet());
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Daemon.PATIENCE).untilAsserted(assertion);
    }

    private static String health(Served manager, String group, int status) {
        Rest.Answer answer = manager.rest().get("/actuator/health" + group);
        assertThat(answer.status()).as(answer.body()).isEqualTo(status);
        return JsonMapper.shared().readTree(answer.body()).path("status").asString();
    }

    @Test
    void aStalledCommitIsReportedAsUnknownAndCanBeLookedUpOnceItIsKnown() throws SQLException {
        Served master = startWithTenant();
        Rest rest = master.rest();
        postgres.execute(
                "ALTER SYSTEM SET synchronous_standby_names = 'absent'",
                "SELECT pg_reload_conf()",
                "SELECT pg_sleep(1)");

        JsonNode answer = rest.post(TENANT + ":addMembers", "{\"members\": [{\"ports\": \"node00003\"}]}")
                .problem(503);

        assertThat(answer.path("reason").asString()).isEqualTo("OUTCOME_UNKNOWN");
        assertThat(answer.path("detail").asString())
                .contains("read the resource")
                .doesNotContain("nothing was changed");
        rest.get(TENANT).problem(503);

        postgres.execute("ALTER SYSTEM RESET synchronous_standby_names", "SELECT pg_reload_conf()");
        eventually(() ->
                assertThat(rest.get(TENANT).json().path("memberCount").asInt()).isEqualTo(2));
        eventually(() -> assertThat(keys(master, "node00003")).contains("0x8044"));
    }

    @Test
    void aStandbyWithoutTheDatabaseUndoesNothingAndSaysSo() {
        Served master = startWithTenant();
        Served standby = startStandby();
        standby.process().signal("STOP");
        master.rest()
                .post(TENANT + ":removeMembers", "{\"ports\": [\"node00002\"]}")
                .json();
        master.rest().post(SUBNET + "/drains", "{\"switch\": \"spine1\"}").json();
        postgres.stop();
        ibsim.crash(master.process());
        standby.process().signal("CONT");
        Rest rest = standby.awaitSubnetUp().rest();
        rest.post(SUBNET + "/sweeps", "{\"kind\": \"REROUTE\", \"wait\": true}").json();

        assertThat(keys(standby, "node00002")).containsOnly("0x7fff");
        assertThat(rest.get(SUBNET + "/paths?from=node00000&to=node00007").text()
                        + rest.get(SUBNET + "/paths?from=node00000&to=node00006")
                                .text())
                .contains("spine0")
                .doesNotContain("spine1");
        rest.get(SUBNET + "/drains").problem(503);
        assertThat(rest.get(SUBNET).json().path("problems").findValuesAsString("kind"))
                .filteredOn(kind -> !kind.equals("DEFAULT_KEYS"))
                .containsExactly("STORE_UNAVAILABLE", "POLICY_IN_DOUBT");
        assertThat(rest.get("/actuator/prometheus").text())
                .containsPattern("heddle_policy_problems\\{kind=\"policy_in_doubt\".*} 1");
        assertThat(health(standby, "", 200)).isEqualTo("DEGRADED");
        assertThat(health(standby, "/readiness", 503)).isEqualTo("NOT_READY");
        assertThat(health(standby, "/liveness", 200)).isEqualTo("UP");

        postgres.start();
        eventually(() -> assertThat(health(standby, "/readiness", 200)).isEqualTo("UP"));
        assertThat(rest.list(SUBNET + "/drains", "drains")).hasSize(1);
    }

    @Test
    void aMasterThatIsStoppedWithAChangeWaitingNeverSharesItsKeyWithAnotherTenant() throws SQLException {
        Served master = startWithTenant();
        Served standby = startStandby();
        CompletableFuture<Rest.Answer> red;
        try (Connection holder = DriverManager.getConnection(postgres.url());
                Statement statement = holder.createStatement()) {
            holder.setAutoCommit(false);
            statement.execute("LOCK TABLE partition_claim IN EXCLUSIVE MODE");
            red = CompletableFuture.supplyAsync(
                    () -> master.rest().post(SUBNET + "/partitions", "{\"displayName\": \"red\"}"));
            await().pollInterval(Duration.ofMillis(5))
                    .atMost(Daemon.PATIENCE)
                    .until(() -> red.isDone()
                            || statement
                                    .executeQuery("SELECT 1 FROM pg_locks WHERE NOT granted")
                                    .next());
            master.process().signal("STOP");
        }
        // ibsim never times out a MAD that it has handed to a stopped client, so the master also loses its link.
        ibsim.console("Unlink \"H-0002c90300000010\"[1]");
        standby.awaitSubnetUp();
        eventually(() -> standby.rest()
                .post(SUBNET + "/partitions", "{\"displayName\": \"blue\"}")
                .json());
        master.process().signal("CONT");

        assertThat(red.join().status()).isIn(400, 503);
        assertThat(standby.rest().get(SUBNET + "/partitions").json().findValuesAsString("displayName"))
                .containsExactly("blue", "T", "Default");
    }

    @Test
    void afterAPowerCutNoHostIsAFullMemberUntilTheDatabaseIsBack() {
        ibsim.crash(startWithTenant().process());
        postgres.stop();
        ibsim = rig.ibsim(topology);

        Served master = serve(ibsim, 5).awaitSubnetUp();

        assertThat(keys(master, "node00002")).containsOnly("0x7fff");
        assertThat(keys(master, "node00003")).containsOnly("0x7fff");
        postgres.start();
        eventually(() -> assertThat(keys(master, "node00002")).containsOnly("0x7fff", "0x8044"));
    }

    @Test
    void whatOpenSmLimitedStaysLimitedThroughAPowerCut() {
        rig.write("partitions.conf", "Default=0x7fff : ALL=limited, SELF=full;\nT=0x44 : 0x0002c90300000031=full;\n");
        ibsim.openSmOnce("-P", "partitions.conf");
        Served first = serve(ibsim, 5).awaitSubnetUp();
        first.rest();
        first.process().stop();
        ibsim = rig.ibsim(topology);

        Served master = serve(ibsim, 5).awaitSubnetUp();

        assertThat(keys(master, "node00003")).containsOnly("0x7fff");
        assertThat(keys(master, "node00002")).containsOnly("0x7fff", "0x8044");
        master.rest()
                .post(
                        "/ufmRest/actions/remove_guids_from_pkey",
                        "{\"pkey\": \"0x44\", \"guids\": [\"0002c90300000031\"]}")
                .problem(400);
    }
}
