package dev.heddle.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.state.InheritedState;
import dev.heddle.manager.state.LocalRecord;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.model.Values;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.job.JobNotes;
import dev.heddle.plan.routing.repair.RouteNotes;
import dev.heddle.policy.acknowledgement.Acknowledgement;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.groups.GroupDefinition;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.groups.GroupStore;
import dev.heddle.policy.groups.JoinState;
import dev.heddle.policy.groups.Membership;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.Partitions;
import dev.heddle.policy.partition.PortSelector;
import dev.heddle.policy.qos.QosRuleStore;
import dev.heddle.policy.services.Service;
import dev.heddle.policy.services.ServiceId;
import dev.heddle.policy.services.ServiceRegistry;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.util.change.ConflictException;
import dev.heddle.util.change.Head;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.Replicas;
import dev.heddle.util.change.StoreException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What the stores do on any database. */
abstract class StoreContract implements HistoryStoreContract, JobStoreContract {
    static final Guid HIGH = new Guid(0xF452_1403_0000_0001L);
    static final Guid LOW = new Guid(2);
    static final Instant NOW = Instant.parse("2025-01-01T00:00:00Z");
    static final GroupDefinition GROUP = new GroupDefinition(
            Gid.parse("ff12::1"),
            new Lid(0xC001),
            new GroupParameters(new PKey(0x8001), 0x8001_0000, Mtu.BYTES_4096, Rate.GBPS_400, 1, 2, 3, 4, 5),
            GroupDefinition.Origin.OPERATOR);

    /** Keeps all others from writing, until it is closed. */
    abstract Connection lock() throws SQLException;

    /** Fills the empty database as release 3be5c9f left it, and returns the settings that name it. */
    abstract Map<String, String> restoreSchema8() throws IOException, SQLException;

    static String schema8(String file) throws IOException {
        return Resources.toString(Resources.getResource("schema-8/" + file), StandardCharsets.UTF_8);
    }

    static SubnetStores stores(Database database, String subnet) {
        return database.subnet(subnet, LocalRecord.Store.inMemory());
    }

    @Test
    void lidsOutliveTheProcessAndHaveOneOwnerInEachSubnet() {
        try (Database database = open()) {
            stores(database, "a").lids().save(Map.of(HIGH, new Lid(1), LOW, new Lid(2), new Guid(3), new Lid(3)));
            stores(database, "b").lids().save(Map.of(HIGH, new Lid(3)));
        }
        Map<Guid, Lid> expected = Map.of(HIGH, new Lid(2), LOW, new Lid(1), new Guid(4), new Lid(3));
        try (Database database = open()) {
            stores(database, "a").lids().save(expected);
            assertThat(stores(database, "a").lids().load()).isEqualTo(expected);
        }
        try (Database database = open()) {
            assertThat(stores(database, "a").lids().load()).isEqualTo(expected);
            assertThat(stores(database, "b").lids().load()).isEqualTo(Map.of(HIGH, new Lid(3)));
        }
    }

    @Test
    void drainsKeepAllTheirFields() {
        Drain ofSwitch = new Drain(new PortId(HIGH, 0), true, "o'clock", "ops", NOW, 7);
        Drain ofLink = new Drain(new PortId(HIGH, 7), false, "", "ops", NOW, 7);
        try (Database database = open()) {
            stores(database, "a").drains().save(ofSwitch);
            stores(database, "a").drains().save(Drain.unnamed(ofSwitch.place(), true));
            stores(database, "a").drains().save(ofLink);
            stores(database, "b").drains().save(ofLink);
            stores(database, "a").drains().delete(ofLink.place());
        }
        try (Database database = open()) {
            assertThat(stores(database, "a").drains().load()).isEqualTo(List.of(ofSwitch));
            assertThat(stores(database, "b").drains().load()).isEqualTo(List.of(ofLink));
        }
    }

    @Test
    void acknowledgementsKeepAllTheirFields() {
        List<PortId> ends = List.of(new PortId(HIGH, 7), new PortId(LOW, 1));
        Acknowledgement ofLink = new Acknowledgement(
                Acknowledgement.Target.LINK, "é[7] - b[1]", ends, "o'clock", "ops", NOW, NOW.plusSeconds(9), 7);
        try (Database database = open()) {
            stores(database, "a").acknowledgements().save(ofLink);
            stores(database, "b").acknowledgements().save(ofLink);
            stores(database, "b").acknowledgements().save(ofLink);
            stores(database, "a").acknowledgements().delete(ofLink.id());
        }
        try (Database database = open()) {
            assertThat(stores(database, "a").acknowledgements().load()).isEmpty();
            assertThat(stores(database, "b").acknowledgements().load()).isEqualTo(List.of(ofLink));
        }
    }

    @Test
    void theLatestRouteNotesOutliveTheProcess() {
        RouteNotes notes = new RouteNotes(
                "nue",
                0xFFFF_FFFFL,
                new byte[] {-1, 0, 7},
                4,
                new byte[] {3},
                new JobNotes(7, "eighteen bytes .. ".getBytes(StandardCharsets.US_ASCII)));
        try (Database database = open()) {
            stores(database, "a")
                    .routeNotes()
                    .save(new RouteNotes("updn", 1, new byte[9], 1, new byte[0], JobNotes.NONE));
            stores(database, "a").routeNotes().save(notes);
        }
        try (Database database = open()) {
            assertThat(stores(database, "a").routeNotes().load()).isEqualTo(notes);
            assertThat(stores(database, "b").routeNotes().load()).isEqualTo(RouteNotes.NONE);
        }
    }

    @Test
    void partitionsKeepTheirMembersGroupsAndClaims() {
        PartitionFile file = PartitionFile.parse(
                "text", "A=1,ipoib,mtu=5,sl=2 : mgid=ff12::7,Q_Key=0x80010000\n ALL, 0x5=both; B=2 : 0x5;");
        PartitionPolicy first = PartitionPolicy.of(file.partitions(), Set.of());
        Partition changed = file.partitions()
                .get(0)
                .minus(Set.of(PortSelector.Keyword.ALL))
                .plus(List.of(
                        new Member(new PortSelector.Port(HIGH), Access.FULL, true, "o'host"),
                        Values.member(new Guid(5), Access.LIMITED)));
        PartitionPolicy second =
                PartitionPolicy.of(List.of(changed, file.partitions().get(2)), first.claimed());
        try (Database database = open()) {
            stores(database, "a").partitions().save(PartitionPolicy.INITIAL, first);
            assertThat(stores(database, "a").partitions().load(PartitionPolicy.INITIAL))
                    .isEqualTo(first);
            stores(database, "a").partitions().save(first, second);
            stores(database, "a").cabling().save("old");
            stores(database, "a").cabling().save("new");
        }
        try (Database database = open()) {
            assertThat(stores(database, "a").partitions().load(PartitionPolicy.INITIAL))
                    .isEqualTo(second);
            assertThat(stores(database, "b").partitions().load(PartitionPolicy.INITIAL))
                    .isEqualTo(PartitionPolicy.INITIAL);
            assertThat(stores(database, "a").cabling().load()).isEqualTo("new");
            assertThat(stores(database, "b").cabling().load()).isEmpty();
        }
    }

    @Test
    void theQosPolicyIsReplacedKeptAndRemoved() {
        try (Database database = open()) {
            QosRuleStore store = stores(database, "a").qos();
            store.saveIfAbsent("first");
            store.saveIfAbsent("second");
            assertThat(store.load()).isEqualTo("first");
            store.save("third");
            assertThat(store.load()).isEqualTo("third");
            assertThat(stores(database, "b").qos().load()).isEmpty();
            store.save("");
            store.saveIfAbsent("fourth");
            assertThat(store.load()).isEqualTo("fourth");
        }
    }

    @Test
    void groupsKeepEveryParameterAndTheMembersThatAreNotNamed() {
        try (Database database = open()) {
            stores(database, "a").groups().save(GROUP, Map.of(HIGH, JoinState.FULL, LOW, JoinState.FULL), 7);
            stores(database, "a")
                    .groups()
                    .save(GROUP, Map.of(LOW, JoinState.NONE, new Guid(3), JoinState.SEND_ONLY_FULL), 7);
            stores(database, "b").groups().save(GROUP, Map.of(LOW, JoinState.FULL), 7);
            stores(database, "b").groups().delete(GROUP.mgid());
            stores(database, "b").groups().save(GROUP, Map.of(), 7);
        }
        try (Database database = open()) {
            assertThat(stores(database, "a").groups().load())
                    .containsExactly(new GroupStore.StoredGroup(
                            GROUP, Map.of(HIGH, JoinState.FULL, new Guid(3), JoinState.SEND_ONLY_FULL), 7));
            assertThat(stores(database, "b").groups().load())
                    .containsExactly(new GroupStore.StoredGroup(GROUP, Map.of(), 7));
        }
    }

    @Test
    void servicesComeBackUntilTheirLeaseEnds() {
        List<Service> kept;
        try (Database database = open()) {
            ServiceRegistry directory = new ServiceRegistry(
                    stores(database, "a").services(),
                    Replicas.on(stores(database, "a").head()),
                    () -> NOW);
            directory.register(HIGH, new ServiceId(-1), PKey.DEFAULT, "né'; --", "x", null, ChangeOptions.APPLY);
            directory.register(HIGH, new ServiceId(-1), PKey.DEFAULT, "", "x", null, ChangeOptions.APPLY);
            directory.register(LOW, new ServiceId(1), PKey.NONE, "", "x", Duration.ofSeconds(61), ChangeOptions.APPLY);
            kept = List.copyOf(directory.services().all());
            directory.register(LOW, new ServiceId(2), PKey.NONE, "", "x", Duration.ofSeconds(60), ChangeOptions.APPLY);
            directory.register(LOW, new ServiceId(3), PKey.NONE, "", "x", null, ChangeOptions.APPLY);
            directory.unregister(LOW, new ServiceId(3), "x", ChangeOptions.APPLY);
        }
        try (Database database = open()) {
            ServiceRegistry directory = new ServiceRegistry(
                    stores(database, "a").services(),
                    Replicas.on(stores(database, "a").head()),
                    () -> NOW.plusSeconds(60));
            assertThat(directory.knownServices().all()).containsExactlyElementsOf(kept);
            directory.renew(LOW, new ServiceId(1), "x", null, ChangeOptions.APPLY);
            assertThat(stores(database, "a").services().load()).hasSize(2);
            assertThat(stores(database, "b").services().load()).isEmpty();
        }
    }

    @Test
    void aFailedTransactionLeavesNothingBehind() {
        try (Database database = open()) {
            assertThatThrownBy(() -> database.write(
                            sql -> sql.batch("INSERT INTO port_lid VALUES ('a', ?, 1)", List.of(1, 2), List::of)))
                    .isInstanceOf(StoreException.class);
            assertThat(stores(database, "a").lids().load()).isEmpty();
        }
    }

    @Test
    void aLockFailsAChangeAndNotTheNext() throws SQLException {
        try (Database database = open()) {
            database.write(sql -> {});
            try (Connection holder = lock()) {
                assertThatThrownBy(() -> stores(database, "a").groups().save(GROUP, Map.of(), 7))
                        .isInstanceOf(StoreException.class)
                        .hasMessageContaining("lock")
                        .hasMessageNotContaining("\n");
                holder.rollback();
            }
            stores(database, "a").groups().save(GROUP, Map.of(), 7);
        }
        try (Database database = open()) {
            assertThat(stores(database, "a").groups().load()).hasSize(1);
        }
    }

    @Test
    void aDatabaseOfSchema8OpensWholeAndTakesChanges() throws IOException, SQLException {
        Map<String, String> settings = new HashMap<>(restoreSchema8());
        settings.put("heddle.generate", "fattree2:4");
        try (LocalHeddle heddle = new LocalHeddle(settings)) {
            heddle.sweep(LocalHeddle.DEFAULT);
            Rest rest = heddle.rest();
            JsonMapper.shared()
                    .readTree(schema8("answers.json"))
                    .forEachEntry((path, released) -> assertHolds(
                            rest.get(LocalHeddle.DEFAULT + "/" + path).json(), released, path));
            assertThat(rest.get(LocalHeddle.DEFAULT).json().path("problems").findValuesAsString("kind"))
                    .containsExactly("DEFAULT_KEYS");

            String blue = LocalHeddle.DEFAULT + "/partitions/0x10";
            String change = "{\"members\": [{\"ports\": \"node00005\"}], \"etag\": "
                    + rest.get(blue).json().path("etag") + "}";
            assertThat(rest.post(blue + ":addMembers", change)
                            .json()
                            .path("memberCount")
                            .asInt())
                    .isEqualTo(4);
            rest.post(blue + ":addMembers", change).problem(409);
            rest.post(LocalHeddle.DEFAULT + "/jobs?jobId=1", "{\"hosts\": [\"node00005\"], \"pattern\": \"RING\"}")
                    .json();
        }
    }

    /** Later releases may add fields. */
    private static void assertHolds(JsonNode answer, JsonNode released, String path) {
        if (released.isObject()) {
            released.forEachEntry((field, value) -> assertHolds(answer.path(field), value, path + "." + field));
        } else if (released.isArray()) {
            assertThat(answer.size()).as(path).isEqualTo(released.size());
            IntStream.range(0, released.size())
                    .forEach(i -> assertHolds(answer.get(i), released.get(i), path + "." + i));
        } else if (released.isNumber()) {
            assertThat(answer.asDouble(Double.NaN)).as(path).isEqualTo(released.asDouble());
        } else {
            assertThat(answer).as(path).isEqualTo(released);
        }
    }

    @Test
    void aCommitFromAnOldHeadWritesNothing() {
        try (Database one = open();
                Database other = open()) {
            SubnetStores deposed = stores(one, "a");
            Head old = deposed.head().read();
            PolicyReplica successor = new PolicyReplica(stores(other, "a").head(), LOW, Ticker.SYSTEM, () -> NOW);
            successor.claimSoon(1);
            successor.refresh();

            assertThatThrownBy(() -> deposed.head()
                            .commit(old, old, () -> deposed.cabling().save("lost")))
                    .isInstanceOf(ConflictException.class);

            assertThat(deposed.cabling().load()).isEmpty();
            assertThat(deposed.head().read())
                    .returns(old.storeId(), Head::storeId)
                    .returns(1L, Head::epoch)
                    .returns(Set.of(LOW), Head::managers);
        }
    }

    private static Partitions partitionsOf(SubnetStores stores) {
        PolicyReplica replica = Replicas.on(stores.head());
        return new Partitions(
                stores.partitions(), replica, new Membership(stores.groups(), replica, false).permanent());
    }

    @Test
    void aPartitionStaysExclusiveUntilItIsMadeShared() {
        try (Database database = open()) {
            Partitions master = partitionsOf(stores(database, "a"));
            for (boolean exclusive : List.of(true, false)) {
                master.createOrUpdate(new PKey(1), old -> old.withExclusive(exclusive), Set.of(), ChangeOptions.APPLY);

                assertThat(partitionsOf(stores(database, "a"))
                                .knownPolicy()
                                .require(new PKey(1))
                                .exclusive())
                        .isEqualTo(exclusive);
            }
        }
    }

    @Test
    void aChangeReadsAndWritesOnlyWhatItTouches() {
        try (Database database = open()) {
            Partitions master = partitionsOf(stores(database, "a"));
            Partitions standby = partitionsOf(stores(database, "a"));
            master.replaceAll(
                    PartitionFile.parse("text", "A=1 : 0x5, 0x6; B=2 : 0x5;").partitions(), ChangeOptions.APPLY);
            standby.knownPolicy();
            // Reading this row would fail, and writing it anew would mend it.
            String marked = "SELECT 1 FROM partition_member WHERE access = '?'";
            database.write(
                    sql -> sql.update("UPDATE partition_member SET access = '?' WHERE p_key = 1 AND ports LIKE '%5'"));

            master.update(
                    new PKey(2),
                    old -> old.plus(List.of(Values.member(HIGH, Access.FULL))),
                    Set.of(),
                    ChangeOptions.APPLY);
            assertThat(standby.knownPolicy()).isEqualTo(master.policy());
            master.update(
                    new PKey(1),
                    old -> old.plus(List.of(Values.member(HIGH, Access.FULL))),
                    Set.of(),
                    ChangeOptions.APPLY);

            assertThat(database.<List<Boolean>>read(sql -> sql.query(marked, row -> true)))
                    .hasSize(1);
        }
    }

    @Test
    void damagedHintsAreDroppedAndDamagedPolicyIsNamedUntilItIsReplaced() {
        Bench bench = new Bench("fattree2:4");
        List<Partition> tenants = PartitionFile.parse("text", "A=1 : 0x5;").partitions();
        try (Database database = open()) {
            SubnetStores stores = stores(database, "a");
            Subnet first = bench.awaitUp(bench.start(bench.sim.defaultPort(), SubnetSettings.DEFAULT, stores));
            first.partitions().replaceAll(tenants, ChangeOptions.APPLY);
            bench.settle();
            bench.kill(first);
            for (String damage : List.of(
                    "UPDATE route_note SET flood_tree = '!'",
                    "UPDATE port_lid SET lid = -lid",
                    "INSERT INTO inherited_keys VALUES ('a', 1, 'junk')",
                    "INSERT INTO service VALUES ('a', 1, 1, -1, '', '', 1, 1, 0)",
                    "UPDATE partition_definition SET definition = '' WHERE p_key = 1")) {
                database.write(sql -> sql.update(damage));
            }

            Subnet second = bench.awaitUp(bench.start(bench.sim.defaultPort(), SubnetSettings.DEFAULT, stores));

            assertThat(second.policyStatus().problems())
                    .map(problem -> problem.kind() + " " + problem.detail())
                    .satisfiesExactly(
                            text -> assertThat(text).contains("POLICY_DAMAGED", "partition_definition", "p_key=1"),
                            text -> assertThat(text).contains("POLICY_DAMAGED", "table service"),
                            text -> assertThat(text).contains("POLICY_IN_DOUBT"));
            second.partitions().replaceAll(tenants, ChangeOptions.APPLY);
            database.write(sql -> sql.update("DELETE FROM service"));
            bench.sim.runFor(Duration.ofSeconds(11));
            assertThat(second.policyStatus().problems()).isEmpty();
            assertThat(second.partitions().knownPolicy().partitions()).containsKey(new PKey(1));
        }
    }

    @Test
    void whatIsInheritedOutlivesTheProcess() {
        InheritedState first = new InheritedState(
                true,
                Map.of(HIGH, List.of(new PKey(0x8044), PKey.NONE, PKey.DEFAULT), LOW, List.of(PKey.DEFAULT)),
                Map.of(GROUP.mgid(), GroupParameters.DEFAULT));
        InheritedState second = new InheritedState(
                true, Map.of(HIGH, first.tables().get(HIGH)), Map.of(GROUP.mgid(), GROUP.parameters()));
        try (Database database = open()) {
            stores(database, "a").inherited().save(InheritedState.NONE, first);
            stores(database, "a").inherited().save(first, second);
        }
        try (Database database = open()) {
            assertThat(stores(database, "a").inherited().load()).isEqualTo(second);
            assertThat(stores(database, "b").inherited().load()).isEqualTo(InheritedState.NONE);
        }
    }
}
