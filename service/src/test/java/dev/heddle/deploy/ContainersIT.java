package dev.heddle.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.github.dockerjava.api.model.Capability;
import dev.heddle.api.v1.GetSubnetRequest;
import dev.heddle.api.v1.LftEntry;
import dev.heddle.api.v1.ListLftEntriesRequest;
import dev.heddle.api.v1.StartSweepRequest;
import dev.heddle.api.v1.SubnetServiceGrpc;
import dev.heddle.api.v1.Sweep;
import dev.heddle.api.v1.SweepServiceGrpc;
import dev.heddle.api.v1.TableServiceGrpc;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.Dumps;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import tools.jackson.databind.JsonNode;

/** Heddle in one container manages the fabric in another. Both are on the host's network, and listen on loopback. */
class ContainersIT {
    private static final String SUBNET = "/v1/subnets/default";
    private static final String LEAF = "S-0002c90200000010";

    private static GenericContainer<?> ibsim;
    private static GenericContainer<?> heddle;
    private static Rest rest;
    private static ManagedChannel channel;

    @BeforeAll
    static void bringTheFabricUp() {
        String socket = "heddle-" + UUID.randomUUID();
        int httpPort = Rig.freePort();
        int grpcPort = Rig.freePort();
        ibsim = confined(Images.ibsim(), socket);
        ibsim.start();
        heddle = confined(Images.heddle(), socket)
                .withEnv("HEDDLE_HTTP_PORT", String.valueOf(httpPort))
                .withCreateContainerCmdModifier(create -> create.withEntrypoint("ibsim-run", "heddle"))
                .withCommand("serve", "--umad", "--grpc-port=" + grpcPort);
        heddle.start();
        rest = new Rest("http://127.0.0.1:" + httpPort);
        channel = Grpc.newChannelBuilderForAddress("127.0.0.1", grpcPort, InsecureChannelCredentials.create())
                .build();
        await().atMost(Daemon.PATIENCE)
                .untilAsserted(() -> assertThat(heddle.getLogs()).contains("SUBNET UP"));
    }

    @AfterAll
    static void stop() {
        if (channel != null) {
            channel.shutdownNow();
        }
        if (heddle != null) {
            heddle.stop();
        }
        if (ibsim != null) {
            ibsim.stop();
        }
    }

    @Test
    void heddleIsTheMasterThatTheOtherContainerSees() throws Exception {
        JsonNode subnet = rest.get(SUBNET).json();

        assertThat(subnet.get("simulated").asBoolean()).isFalse();
        assertThat(subnet.at("/counts/adapters").asInt()).isEqualTo(8);
        assertThat(run(ibsim, "ibsim-run", "sminfo")).contains("sm guid 0x2c90300000011", "SMINFO_MASTER");
    }

    @Test
    void heddleRunsWithoutRootAndFromItsClassArchive() throws Exception {
        assertThat(run(heddle, "cat", "/proc/1/status"))
                .containsPattern("Name:\\s+java")
                .containsPattern("Uid:\\s+10001");
        assertThat(run(heddle, "cat", "/proc/1/maps")).containsPattern("/opt/heddle/cache/.*/server.cache");
    }

    @Test
    void theTablesServedOverGrpcAreThoseInTheSwitches() throws Exception {
        Sweep sweep = SweepServiceGrpc.newBlockingStub(channel)
                .startSweep(StartSweepRequest.newBuilder()
                        .setParent("subnets/default")
                        .setKind(Sweep.Kind.HEAVY)
                        .setWait(true)
                        .build());
        Map<String, int[]> installed = Dumps.unicast(run(ibsim, "ibsim-run", "dump_fts"));

        assertThat(sweep.getState()).isEqualTo(Sweep.State.SUCCEEDED);
        assertThat(installed).hasSize(6);
        installed.forEach((guid, ports) -> assertThat(lft(guid))
                .hasSize(8 + 6)
                .allSatisfy(entry -> assertThat(entry.getPort()).isEqualTo(ports[entry.getLid()])));
    }

    @Test
    void aCutLinkIsRoutedAround() throws Exception {
        int used = firstUplink();

        console("Unlink \"" + LEAF + "\"[" + used + "]");
        awaitActiveLinks(15);
        assertThat(firstUplink()).isNotEqualTo(used);
        assertThat(rest.get(SUBNET).json().get("verdict").asString()).isEqualTo("SOUND");

        console("ReLink \"" + LEAF + "\"[" + used + "]");
        awaitActiveLinks(16);
    }

    private static GenericContainer<?> confined(String image, String socket) {
        return new GenericContainer<>(image)
                .withNetworkMode("host")
                .withEnv("IBSIM_SOCKNAME", socket)
                .withTmpFs(Map.of("/tmp", "exec"))
                .withCreateContainerCmdModifier(create ->
                        create.getHostConfig().withReadonlyRootfs(true).withCapDrop(Capability.ALL))
                .waitingFor(Wait.forHealthcheck().withStartupTimeout(Daemon.PATIENCE));
    }

    private static List<LftEntry> lft(String guid) {
        return TableServiceGrpc.newBlockingStub(channel)
                .listLftEntries(ListLftEntriesRequest.newBuilder()
                        .setParent("subnets/default/switches/" + guid)
                        .build())
                .getEntriesList();
    }

    private static int firstUplink() {
        JsonNode path = rest.get(SUBNET + "/paths?from=node00000&to=node00007").json();
        assertThat(path.get("disposition").asString()).isEqualTo("DELIVERED");
        return path.at("/hops/1/from/port").asInt();
    }

    private static void awaitActiveLinks(int count) {
        GetSubnetRequest request =
                GetSubnetRequest.newBuilder().setName("subnets/default").build();
        await().atMost(Daemon.PATIENCE)
                .until(
                        () -> SubnetServiceGrpc.newBlockingStub(channel).getSubnet(request),
                        subnet -> subnet.getUp() && subnet.getCounts().getActiveLinks() == count);
    }

    private static void console(String command) throws Exception {
        run(ibsim, "sh", "-c", "echo \"$0\" > /tmp/console", command);
    }

    private static String run(GenericContainer<?> container, String... command) throws Exception {
        ExecResult result = container.execInContainer(command);
        assertThat(result.getExitCode()).as(result.getStderr()).isZero();
        return result.getStdout();
    }
}
