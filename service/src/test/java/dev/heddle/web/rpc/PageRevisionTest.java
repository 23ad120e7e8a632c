package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.ScratchTwin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Which changes end a paged read of which collections. */
class PageRevisionTest {
    private final ScratchTwin twin = ScratchTwin.generate("revisions", "fattree2:8");
    private final Map<String, String> secondPages = new LinkedHashMap<>();
    private String mft;
    private JsonNode mftAtFirst;

    @BeforeEach
    void readFirstPages() {
        String leaf0 = guid("leaf0");
        // So that leaf 0 has a second page of multicast entries.
        join("ff12::1", "node00000", "node00004");
        join("ff12::2", "node00001", "node00005");
        mft = "/switches/" + leaf0 + "/mft";
        mftAtFirst = twin.get(mft);
        for (String list : List.of(
                "nodes", "switches", "ports", "links", "linkLoads", "portCounters", "linkTraffic", "weakPoints")) {
            readFirstPage(list, "/" + list);
        }
        for (String table : List.of("lft", "mft", "hops")) {
            readFirstPage(table, "/switches/" + leaf0 + "/" + table);
        }
        readFirstPage("users of an uplink", "/links/" + leaf0 + "-6/users");
        readFirstPage("users of a host's link", "/links/" + leaf0 + "-1/users");
    }

    @AfterEach
    void delete() {
        twin.close();
    }

    @Test
    void aGroupOnOtherSwitchesEndsNoRead() {
        join("ff12::3", "node00028", "node00031");

        assertThat(staleButForHostsJoins()).isEmpty();
    }

    @Test
    void aGroupOnTheSwitchEndsOnlyTheReadOfItsMulticastTable() {
        join("ff12::3", "node00002", "node00031");

        assertThat(stale()).containsExactly("mft");
    }

    @Test
    void aNewPKeyEndsOnlyTheReadOfPorts() {
        twin.post("/partitions", "{'pkey': '0x10', 'members': [{'ports': 'node00031'}]}")
                .json();
        twin.post("/sweeps", "{'wait': true}").json();

        assertThat(staleButForHostsJoins()).containsExactly("ports");
    }

    @Test
    void aCutUplinkEndsTheReadsThatShowIt() {
        twin.cut("leaf0[5]");

        assertThat(stale())
                .contains("switches", "ports", "links", "linkLoads", "portCounters", "linkTraffic", "lft", "hops")
                .doesNotContain("nodes", "weakPoints", "users of a host's link");
    }

    @Test
    void aLostHostEndsTheReadsThatNameIt() {
        twin.cut("leaf7[4]");

        assertThat(stale())
                .contains("nodes", "weakPoints", "lft", "hops", "users of an uplink", "users of a host's link");
    }

    private void join(String mgid, String first, String second) {
        twin.post("/multicastGroups", "{'mgid': '" + mgid + "'}").json();
        twin.post("/multicastGroups/" + mgid + ":join", "{'ports': ['" + first + "', '" + second + "']}")
                .json();
        twin.post("/sweeps", "{'wait': true}").json();
    }

    private String guid(String name) {
        return twin.get("/nodes:lookup?q=" + name).get("guid").asString();
    }

    private void readFirstPage(String name, String path) {
        String token = twin.get(path + "?pageSize=1").get("nextPageToken").asString();
        assertThat(token).as(name).isNotEmpty();
        secondPages.put(name, twin.path() + path + "?pageToken=" + token);
    }

    /** The twin's hosts join their IPoIB groups during its first two seconds, which rightly ends a read of an MFT. */
    private List<String> staleButForHostsJoins() {
        List<String> stale = stale();
        boolean hostsJoined = !twin.get(mft).equals(mftAtFirst);
        return stale.stream()
                .filter(name -> !(hostsJoined && name.equals("mft")))
                .toList();
    }

    private List<String> stale() {
        return secondPages.entrySet().stream()
                .filter(page -> {
                    int status = twin.rest().get(page.getValue()).status();
                    assertThat(status).isIn(200, 409);
                    return status == 409;
                })
                .map(Map.Entry::getKey)
                .toList();
    }
}
