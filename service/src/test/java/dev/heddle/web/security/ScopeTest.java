package dev.heddle.web.security;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a token for a range of P_Keys can do within the calls that {@link AccessTest} finds open to it. */
class ScopeTest {
    private static LocalHeddle heddle;
    private static Rest admin;
    private static Rest cloud;
    private static String theirService;

    @BeforeAll
    static void start() {
        Map<String, String> settings = new HashMap<>(
                Map.of("heddle.generate", "fattree2:4", "heddle.security.tokens.cloud.scope", "0x100-0x1ff, 0x8300"));
        for (String name : new String[] {"admin", "cloud"}) {
            settings.put("heddle.security.tokens." + name + ".secret", name + "-token-for-this-test");
            settings.put("heddle.security.tokens." + name + ".role", "operator");
        }
        heddle = new LocalHeddle(settings);
        admin = heddle.rest().withHeader("Authorization", "Bearer admin-token-for-this-test");
        cloud = heddle.rest().withHeader("Authorization", "Bearer cloud-token-for-this-test");
        admin.post(DEFAULT + "/sweeps", "{\"wait\": true}").json();
        call(
                        admin,
                        "POST /partitions?wait=true {'pkey': '0x200', 'displayName': 'theirs', 'exclusive': true, 'members': [{'ports': 'node00001'}]}")
                .json();
        call(admin, "POST /partitions {'pkey': '0x201', 'displayName': 'storage', 'members': [{'ports': 'node00002'}]}")
                .json();
        call(
                        cloud,
                        "POST /partitions?wait=true {'pkey': '0x180', 'displayName': 'ours', 'exclusive': true, 'members': [{'ports': 'node00003'}]}")
                .json();
        call(cloud, "POST /partitions {'pkey': '0x300', 'displayName': 'open'}").json();
        call(admin, "POST /multicastGroups {'mgid': 'ff12::200', 'pkey': 'theirs'}")
                .json();
        theirService = call(
                        admin,
                        "POST /services {'port': 'node00001', 'serviceId': 'tcp:1', 'pkey': 'theirs', 'owner': 'cloud'}")
                .json()
                .get("name")
                .asString();
    }

    @AfterAll
    static void stop() {
        heddle.close();
    }

    /** A method, a path under the subnet or UFM's, and a body with single quotes. */
    private static Rest.Answer call(Rest caller, String request) {
        String[] words = (request + " ").split(" ", 3);
        String path = words[1].startsWith("/ufm") ? words[1] : DEFAULT + words[1];
        return caller.send(words[0], path, words[2].strip().replace('\'', '"'));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            POST /partitions {'pkey': '0xff'}                                                   | partition 0x00ff
            POST /partitions {'pkey': '0x8200'}                                                 | partition 0x0200
            PATCH /partitions/theirs {}                                                         | partition 0x0200
            PATCH /partitions/0x7fff {'members': [{'ports': 'ALL'}]}                            | partition 0x7fff
            DELETE /partitions/theirs                                                           | partition 0x0200
            DELETE /partitions/0x200?validateOnly=true                                          | partition 0x0200
            POST /partitions/storage:addMembers {'members': [{'ports': 'node00003'}]}           | partition 0x0201
            POST /partitions/theirs:removeMembers {'ports': ['node00001']}                      | partition 0x0200
            POST /partitions/theirs:moveMembers {'ports': ['node00001'], 'destination': 'ours'} | partition 0x0200
            POST /partitions/ours:moveMembers {'ports': ['node00003'], 'destination': 'theirs'} | partition 0x0200
            PATCH /partitions/ours {'exclusive': false}                                         | making an exclusive
            POST /partitions/open:addMembers {'members': [{'ports': 'ALL_CAS'}]}                | the keyword ALL_CAS
            POST /partitions {'members': [{'ports': 'SELF'}]}                                   | the keyword SELF
            POST /partitions/open:addMembers {'members': [{'ports': 'node00001'}]}              | 0x0200 (theirs)
            PATCH /partitions/open {'members': [{'ports': 'node0000[1-2]'}]}                    | host node00001
            POST /multicastGroups {'mgid': 'ff12::1'}                                           | partition 0x7fff
            POST /multicastGroups {'mgid': 'ff12:401b:8200::5', 'pkey': 'ours'}                 | partition 0x0200
            DELETE /multicastGroups/ff12::200                                                   | partition 0x0200
            POST /multicastGroups/ff12::200:join {'ports': ['node00001']}                       | partition 0x0200
            POST /multicastGroups/ff12::200:leave {'ports': ['node00001']}                      | partition 0x0200
            POST /services {'port': 'node00003', 'serviceId': 'tcp:2'}                          | no P_Key
            POST /services {'port': 'node00001', 'serviceId': 'tcp:2', 'pkey': 'theirs'}        | partition 0x0200
            POST /services {'port': 'node00001', 'serviceId': 'tcp:2', 'pkey': 'ours'}          | does not list
            POST /ufmRest/resources/pkeys/add {'pkey': '0x202'}                                 | partition 0x0202
            POST /ufmRest/resources/pkeys {'pkey': '0x200', 'guids': ['02c90300beef0001']}      | partition 0x0200
            POST /ufmRest/resources/pkeys/hosts {'pkey': '0x1f0', 'hosts_names': 'node00001'}   | host node00001
            PUT /ufmRest/resources/pkeys/ {'pkey': '0x200', 'guids': []}                        | partition 0x0200
            PUT /ufmRest/resources/pkeys/ {'pkey': '0x1f0', 'guids': ['0002c90300000021']}      | host node00001
            PUT /ufmRestV3/resources/pkeys/qos_conf {'pkey': '0x200', 'service_level': 1}       | partition 0x0200
            POST /ufmRest/actions/remove_guids_from_pkey {'pkey': '0x200', 'guids': []}         | partition 0x0200
            DELETE /ufmRest/resources/pkeys/0x200/guids/02c90300beef0001                        | partition 0x0200
            DELETE /ufmRest/resources/pkeys/0x200/hosts/node00001                               | partition 0x0200
            DELETE /ufmRest/resources/pkeys/0x200                                               | partition 0x0200
            GET /ufmRest/app/smconf                                                             | this route
            """)
    void whatReachesPastTheRangeIsRefusedAndChangesNothing(String request, String reason) {
        String changes = admin.get(DEFAULT + "/events?types=CHANGE").text();

        assertThat(call(cloud, request).problem(403).get("detail").asString())
                .contains(reason, "outside the caller's scope (0x0100-0x01ff, 0x0300)");

        assertThat(admin.get(DEFAULT + "/events?types=CHANGE").text()).isEqualTo(changes);
    }

    @Test
    void anotherTenantsServiceIsNotItsOwnForHavingItsNameAsOwner() {
        assertThat(cloud.post("/v1/" + theirService + ":renew", "{}").status()).isEqualTo(403);
        assertThat(cloud.delete("/v1/" + theirService).status()).isEqualTo(403);
    }

    @Test
    void theNameOfAPartitionOutsideTheRangeCannotBeTaken() {
        assertThat(call(cloud, "POST /partitions {'displayName': 'default'}").status())
                .isEqualTo(403);
    }

    @Test
    void withinTheRangeItDoesAllThatATenantNeeds() {
        assertThat(call(cloud, "POST /partitions {'displayName': 'new', 'members': [{'ports': 'node00002,node00004'}]}")
                        .json()
                        .get("pkey")
                        .asString())
                .isEqualTo("0x0100");
        String service = call(cloud, "POST /services {'port': 'node00003', 'serviceId': 'tcp:3', 'pkey': 'ours'}")
                .json()
                .get("name")
                .asString();
        cloud.post("/v1/" + service + ":renew", "{}").json();
        cloud.delete("/v1/" + service).json();

        """
        POST /partitions/new:moveMembers {'ports': ['node00004'], 'destination': 'ours'}
        POST /partitions/ours:removeMembers {'ports': ['node00004']}
        PATCH /partitions/new {'mtu': 4096}
        POST /partitions/new:addMembers {'members': [{'ports': 'node00003'}]}
        DELETE /partitions/new
        POST /multicastGroups {'mgid': 'ff12::180', 'pkey': 'ours'}
        POST /multicastGroups/ff12::180:join {'ports': ['node00003']}
        POST /multicastGroups/ff12::180:leave {'ports': ['node00003']}
        DELETE /multicastGroups/ff12::180
        POST /ufmRest/resources/pkeys/hosts {'pkey': '0x1f1', 'hosts_names': 'node00005'}
        POST /ufmRestV3/resources/pkeys/ {'pkey': '0x1f1', 'guids': ['02c90300beef0001']}
        PUT /ufmRest/resources/pkeys/ {'pkey': '0x1f1', 'guids': ['02c90300beef0001', '02c90300beef0002']}
        POST /ufmRest/actions/remove_guids_from_pkey {'pkey': '0x1f1', 'guids': ['02c90300beef0001']}
        DELETE /ufmRest/resources/pkeys/0x1f1
        GET /partitions/theirs
        """.lines().forEach(
                request -> assertThat(call(cloud, request).status()).as(request).isEqualTo(200));
    }
}
