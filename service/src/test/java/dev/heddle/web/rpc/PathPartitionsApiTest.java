package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.SCRATCH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What a traced path says of the partitions of its two ports. */
class PathPartitionsApiTest {
    private final LocalHeddle heddle = LocalHeddle.shared();
    private final Rest rest = heddle.rest();

    @BeforeEach
    void makeTenants() {
        apply("""
                Default=0x7fff,ipoib : ALL=limited, SELF=full ;
                red=0x10 : %s=full, %s=limited, %s=limited ;
                blue=0x20 : %s=full ;
                green=0x30 : %1$s=full, %2$s=full ;
                """.formatted(guid("node00001"), guid("node00002"), guid("node00003"), guid("node00004")));
    }

    @AfterEach
    void openTheFabricAgain() {
        apply("Default=0x7fff,ipoib : ALL=full ;");
    }

    @Test
    void aPathListsTheSourcesKeysThatTheDestinationAdmits() {
        JsonNode path = path("node00002", "node00001");

        assertThat(path.get("disposition").asString()).isEqualTo("DELIVERED");
        assertThat(path.path("pkeys")).map(JsonNode::asString).containsExactly("0x0010", "0x8030");
    }

    @Test
    void aRouteBetweenTenantsIsListedButNotDelivered() {
        JsonNode path = path("node00001", "node00004");

        assertThat(path.get("disposition").asString()).isEqualTo("NO_SHARED_PARTITION");
        assertThat(path.get("pkeys")).isEmpty();
        assertThat(path.get("hops")).isNotEmpty();
        assertThat(path.get("end")).isEqualTo(path.get("destination"));
    }

    @Test
    void twoLimitedMembersCannotTalk() {
        assertThat(path("node00002", "node00003").get("disposition").asString()).isEqualTo("NO_SHARED_PARTITION");
    }

    private void apply(String partitions) {
        rest.withHeader("Content-Type", "text/plain")
                .post(SCRATCH + "/partitions:import", partitions)
                .json();
        heddle.sweep(SCRATCH);
    }

    private String guid(String host) {
        return path(host, "node00000").at("/source/portGuid").asString();
    }

    private JsonNode path(String from, String to) {
        return rest.get(SCRATCH + "/paths?from=" + from + "&to=" + to).json();
    }
}
