package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.sa.ServiceRecord;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.model.fabric.Alias;
import dev.heddle.rig.Cli;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.ScratchTwin;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AliasApiTest {
    private static final String VF = "0x000000aabb000001";

    private static ScratchTwin twin;
    private static Subnet subnet;
    private static Guid port;

    /** The ports of a twin have no room for it, so it stays pending. */
    @BeforeAll
    static void register() {
        twin = ScratchTwin.generate("aliases", "fattree2:4");
        subnet = LocalHeddle.shared()
                .server()
                .bean(Subnets.class)
                .find("aliases")
                .orElseThrow();
        port = Guid.parse(
                twin.get("/nodes:lookup?q=node00003").at("/endPorts/0/portGuid").asString());
        subnet.aliases().register(new Alias(Guid.parse(VF), port, 5));
    }

    @AfterAll
    static void close() {
        twin.close();
    }

    @Test
    void portsAndTheClientListAliases() {
        JsonNode ports = twin.get("/ports?aliasedOnly=true").get("ports");

        assertThat(ports).containsExactly(twin.get("/ports/" + VF));
        assertThat(ports.at("/0/portGuid").asString()).isEqualTo(port.toString());
        assertThat(Cli.of(LocalHeddle.shared())
                        .run("aliases", "--subnet", "aliases", VF, "node00001")
                        .rows())
                .map(row -> row.subList(3, 6))
                .containsExactly(List.of("INDEX", "ALIAS", "STATE"), List.of("5", VF, "pending"));
    }

    @Test
    void anAliasNamesItsPort() {
        assertThat(twin.get("/nodes/" + VF)).isEqualTo(twin.get("/nodes:lookup?q=node00003"));
        assertThat(twin.get("/paths?from=node00000&to=" + VF))
                .isEqualTo(twin.get("/paths?from=node00000&to=node00003"));
        assertThat(twin.get("/partitions?member=" + VF)).isEqualTo(twin.get("/partitions?member=node00003"));
    }

    @Test
    void aServiceOnAnAliasIsFoundAndReachedAtItsPort() {
        ServiceRecord content = ServiceRecord.TYPE
                .zero()
                .with(ServiceRecord.SERVICE_ID, 9L)
                .with(ServiceRecord.SERVICE_GID, Gid.of(Gid.DEFAULT_PREFIX, Guid.parse(VF)))
                .with(ServiceRecord.LEASE, ServiceRecord.INDEFINITE_LEASE);
        subnet.directory().announce(subnet.directory().entryFor(content, port));

        assertThat(twin.get("/services?port=node00003")
                        .at("/services/0/listener/portGuid")
                        .asString())
                .isEqualTo(port.toString());
        JsonNode reach = twin.get("/services:reach?from=node00000&serviceId=0x9");
        assertThat(reach.get("outcome").asString()).isEqualTo("REACHABLE");
        assertThat(reach.get("registered").asBoolean()).isTrue();
    }

    @Test
    void aPartitionThatListsAnAliasGivesItsPortNoKey() {
        twin.post("/partitions", "{'pkey': '0x10', 'members': [{'ports': '" + VF + "'}]}")
                .json();
        twin.post("/partitions/0x10:addMembers", "{'members': [{'ports': '" + VF.substring(8) + "'}]}")
                .problem(404);
        LocalHeddle.shared().sweep(twin.path());

        assertThat(twin.get("/ports/" + VF).get("pkeys")).hasSize(1);
    }
}
