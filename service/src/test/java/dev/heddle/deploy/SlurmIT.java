package dev.heddle.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The prolog and epilog under a real Slurm, whose nodes are named after hosts of the demo. */
class SlurmIT {
    private static final String JOBS = "/v1/subnets/default/jobs";
    private static final String FOR_GOOD = "--wrap=exec sleep 600";

    private static Rig rig;
    private static Served heddle;
    private static Rest rest;
    private static SlurmHooks hooks;
    private static SlurmCluster slurm;

    @BeforeAll
    static void start() throws IOException {
        rig = new Rig();
        heddle = rig.serve(
                "--heddle.security.tokens.slurm.role=operator",
                "--heddle.security.tokens.slurm.scope=jobs",
                "--heddle.security.tokens.slurm.secret=" + SlurmHooks.TOKEN);
        hooks = SlurmHooks.install(rig);
        slurm = new SlurmCluster(hooks, List.of("cpu01", "cpu13", "stranger"));
        rest = heddle.awaitSubnetUp().rest().withHeader("Authorization", "Bearer " + SlurmHooks.TOKEN);
        String deadManager = "http://127.0.0.1:" + Rig.freePort();
        hooks.configure(deadManager + " " + rest.base(), "HEDDLE_TIMEOUT=" + Daemon.PATIENCE.toSeconds());
    }

    @AfterEach
    void nothingIsLeftAndNothingFailed() throws IOException {
        awaitNoJobs();
        assertThat(hooks.log()).isEmpty();
    }

    @AfterAll
    static void stop() throws IOException {
        try (Rig closing = rig) {
            if (slurm != null) {
                slurm.run("scancel", "--partition=all");
                await().atMost(Daemon.PATIENCE)
                        .until(() -> slurm.run("squeue", "--noheader").isEmpty());
            }
        } finally {
            if (hooks != null) {
                hooks.workers().forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    @Test
    void aJobHasRoutesWhileItRunsAndAgainAfterARequeue() {
        String id = slurm.submit("--nodes=3", "--time=1-02:03:00", "--comment=\"$(x)\" heddle=all-to-all", FOR_GOOD);
        JsonNode job = awaitRoutes(id);
        assertThat(job.get("pattern").asString()).isEqualTo("ALL_TO_ALL");
        assertThat(job.at("/rails/0/ports").toString()).containsSubsequence("cpu01", "cpu13");
        assertThat(job.get("notes").toString()).contains("stranger");
        assertLease(job, Duration.parse("P1DT2H13M"));

        slurm.run("scontrol", "requeue", id);
        slurm.awaitState(id, "PENDING");
        awaitNoJobs();
        // Slurm fails a job that starts again within the second in which it was requeued.
        slurm.run("scontrol", "update", "JobId=" + id, "StartTime=now+2", "Comment=none", "TimeLimit=UNLIMITED");
        slurm.awaitState(id, "RUNNING");

        JsonNode again = awaitRoutes(id);
        assertThat(again.get("pattern").asString()).isEqualTo("RING");
        assertLease(again, Duration.ofDays(7));
        slurm.run("scancel", id);
        slurm.awaitState(id, "CANCELLED");
    }

    @Test
    void aJobKeepsItsRoutesWhenItsLimitIsRaised() {
        String id = slurm.submit("--nodes=2", "--time=1", FOR_GOOD);
        String first = awaitRoutes(id).get("expireTime").asString();
        slurm.run("scontrol", "update", "JobId=" + id, "TimeLimit=5:00:00");
        String tell = hooks.path("tell-heddle").toString();

        rig.run(tell, "renew").ok();
        assertThat(awaitRoutes(id).get("expireTime").asString()).isEqualTo(first);

        // As if the first limit had passed.
        rig.run("touch", "-d", "9 minutes", "journals/test-" + id + ".lease").ok();
        rig.run(tell, "renew").ok();
        assertLease(awaitRoutes(id), Duration.parse("PT5H10M"));
        slurm.run("scancel", id);
        slurm.awaitState(id, "CANCELLED");
    }

    @Test
    void aFrozenHeddleHoldsUpNoJobAndKeepsNone() {
        heddle.process().signal("STOP");
        try {
            String id = slurm.submit("--nodelist=cpu[01,13]", "--wrap=true");
            slurm.awaitState(id, "COMPLETED");
            assertThat(hooks.workers()).as("still waiting for an answer").isNotEmpty();
        } finally {
            heddle.process().signal("CONT");
        }
    }

    private static JsonNode awaitRoutes(String id) {
        await().atMost(Daemon.PATIENCE)
                .until(() -> rest.get(JOBS + "/test-" + id).status() == 200);
        awaitHooks();
        JsonNode job = rest.get(JOBS + "/test-" + id).json();
        assertThat(job.get("state").asString()).isEqualTo("ROUTED");
        return job;
    }

    private static void awaitNoJobs() {
        awaitHooks();
        await().atMost(Daemon.PATIENCE).until(() -> rest.list(JOBS, "jobs").isEmpty());
    }

    private static void awaitHooks() {
        await().atMost(Daemon.PATIENCE).until(() -> hooks.workers().isEmpty());
    }

    private static void assertLease(JsonNode job, Duration lease) {
        Duration granted = Duration.between(
                Instant.parse(job.get("createTime").asString()),
                Instant.parse(job.get("expireTime").asString()));
        assertThat(granted.toSeconds()).isCloseTo(lease.toSeconds(), within(30L));
    }
}
