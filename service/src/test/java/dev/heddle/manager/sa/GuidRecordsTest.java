package dev.heddle.manager.sa;

import static dev.heddle.manager.sa.Requests.GUIDS;
import static dev.heddle.manager.sa.Requests.MEMBERS;
import static dev.heddle.manager.sa.Requests.PATHS;
import static dev.heddle.manager.sa.Requests.creator;
import static dev.heddle.manager.sa.Requests.gid;
import static dev.heddle.manager.sa.Requests.member;
import static dev.heddle.manager.sa.Requests.path;
import static dev.heddle.manager.sa.Requests.service;
import static dev.heddle.manager.sa.Requests.slot;
import static dev.heddle.manager.sa.Requests.subscription;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.PrefixRoutes;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.GidField;
import dev.heddle.ib.mad.GuidInfo;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.sa.GuidInfoRecord;
import dev.heddle.ib.sa.InformInfo;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.MultiPathRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.sa.ServiceRecord;
import dev.heddle.manager.event.EventType;
import dev.heddle.model.fabric.Alias;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PortSelector;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GuidRecordsTest {
    private static final long VF = 0xAA01;
    private static final long OTHER_VF = 0xAA02;
    private static final Gid GROUP = Gid.parse("ff12::1");

    private final Desk desk = new Desk(Lab.UP);

    @BeforeEach
    void giveRoom() {
        List.of("a", "b", "c").forEach(host -> desk.setGuidCapacity(host, 12));
    }

    private MadStatus status(String from, Method method, Ask<?> request) {
        return desk.ask(from, request.by(method)).status();
    }

    /** What the reply shows at the index. */
    private long set(String host, int index, long guid) {
        Mad reply = desk.ask(host, slot(desk.lid(host), index, guid).by(Method.SET));
        assertThat(reply.status()).isEqualTo(MadStatus.OK);
        return reply.attribute(GuidInfoRecord.TYPE).get(GuidInfoRecord.GUID.element(index % 8));
    }

    private Guid guid(String host) {
        return desk.port(host).guid();
    }

    private void makeTenants() {
        desk.setKeys("a", 0x7FFF, 0x8001);
        desk.setKeys("b", 0x7FFF, 0x8001);
        desk.setKeys("c", 0x7FFF, 0x8002);
        desk.setKeys("slow", 0xFFFF, 0x8001, 0x8002);
    }

    @Test
    void aReplyIsTheWholeBlockAndAQueryListsEveryBlock() {
        set("a", 1, VF);
        set("a", 11, OTHER_VF);
        GuidInfo first = GuidInfo.TYPE.zero().withGuid(0, guid("a")).withGuid(1, new Guid(VF));
        Lid lid = new Lid(desk.lid("a"));

        assertThat(desk.ask("a", slot(lid.value(), 2, 0).by(Method.DELETE)).attribute(GuidInfoRecord.TYPE))
                .isEqualTo(GuidInfoRecord.of(lid, 0, first));
        assertThat(desk.table("b", GUIDS.with(GuidInfoRecord.LID, lid.value())))
                .containsExactly(
                        GuidInfoRecord.of(lid, 0, first),
                        GuidInfoRecord.of(lid, 1, GuidInfo.TYPE.zero().withGuid(3, new Guid(OTHER_VF))));
        assertThat(set("a", 12, 0xAA03)).as("beyond the capacity").isZero();
    }

    @Test
    void badRequestsGetOpenSmsStatusesAndChangeNothing() {
        int lid = desk.lid("a");
        for (Method method : List.of(Method.SET, Method.DELETE)) {
            assertThat(status("a", method, GUIDS.with(GuidInfoRecord.LID, lid))).isEqualTo(Sa.INSUFFICIENT_COMPONENTS);
            assertThat(status("a", method, GUIDS.with(GuidInfoRecord.BLOCK, 0))).isEqualTo(Sa.INSUFFICIENT_COMPONENTS);
            assertThat(status("a", method, slot(999, 1, VF))).isEqualTo(Sa.NO_RECORDS);
            assertThat(status("a", method, slot(lid, 16, VF))).isEqualTo(Sa.NO_RECORDS);
            assertThat(status("a", method, slot(lid, 1, VF).with(GuidInfoRecord.GUID, OTHER_VF)))
                    .isEqualTo(Sa.INVALID_REQUEST);
        }
        assertThat(desk.aliases.view().all()).isEmpty();
    }

    @Test
    void aChosenGuidHasTheConfiguredByteAndComesAgainFromAnotherMaster() {
        desk.settings = new SaSettings(0x2A, 0, 0, 0, PrefixRoutes.NONE);
        long chosen = set("a", 1, 0);
        assertThat(chosen >>> 32).isEqualTo(0x0014_052AL);
        assertThat(set("a", 1, 0)).isEqualTo(chosen);
        assertThat(List.of(chosen, set("a", 2, 0), set("b", 1, 0))).doesNotHaveDuplicates();

        desk.master = false;
        desk.run();
        assertThat(desk.aliases.view().all()).isEmpty();
        desk.master = true;
        assertThat(set("a", 1, 0)).isEqualTo(chosen);

        status("a", Method.DELETE, slot(desk.lid("a"), 1, 0));
        set("c", 1, chosen);
        assertThat(set("a", 1, 0)).as("once that is taken").isNotIn(0L, chosen);
    }

    @Test
    void aGuidThatIsAnothersLeavesTheIndexAsItWas() {
        desk.portsThatAreOff.add(new Guid(0x0FF));
        set("a", 1, VF);
        set("b", 1, OTHER_VF);

        for (long taken : List.of(VF, guid("c").value(), guid("b").value(), 0x0FFL, -1L)) {
            assertThat(set("b", 1, taken)).isEqualTo(OTHER_VF);
            assertThat(set("a", 2, taken)).isZero();
        }
        assertThat(desk.messages(EventType.ALIAS_REFUSED))
                .hasSize(6)
                .first()
                .asString()
                .contains(guid("b").toString(), "0x000000000000aa01", "another port or index has that alias");
    }

    @Test
    void aGuidInAPartitionIsOnlyForPortsWithThatKey() {
        makeTenants();
        desk.partitions = desk.partitions.with(Partition.of(new PKey(1), "blue")
                .withMembers(List.of(Member.of(new PortSelector.Port(new Guid(VF)), Access.FULL))));
        desk.setKeys("b", 0x7FFF, 0x0001);

        assertThat(List.of(set("c", 1, VF), set("b", 1, VF), set("a", 1, VF))).containsExactly(0L, 0L, VF);
    }

    @Test
    void anotherTenantCannotTakeTheAliasOfAHostThatRestarts() {
        makeTenants();
        set("a", 1, VF);
        set("a", 2, OTHER_VF);
        desk.aliases.left(guid("a"), List.of(new PKey(0x7FFF), new PKey(0x8001)));

        assertThat(set("c", 1, VF)).isZero();
        assertThat(set("b", 1, OTHER_VF)).as("its own tenant").isEqualTo(OTHER_VF);
        desk.now = desk.now.plusSeconds(3600);
        assertThat(set("c", 1, VF)).isEqualTo(VF);
    }

    @Test
    void onlyAPortWithTheSameKeysOrTheSaKeyChangesAnothersAliases() {
        makeTenants();
        set("a", 1, VF);
        Ask<GuidInfoRecord> ofA = slot(desk.lid("a"), 1, OTHER_VF);

        desk.deliver(desk.lid("c"), ofA.by(Method.DELETE));
        desk.deliver(desk.lid("c"), ofA.trusted().by(Method.SET));
        assertThat(desk.run()).as("no partition in common").isEmpty();
        assertThat(desk.sa.counters().requests(SaCounters.RequestOutcome.DROPPED_FOREIGN_PORT))
                .isEqualTo(2);
        assertThat(status("slow", Method.DELETE, ofA)).isEqualTo(Sa.DENIED);
        assertThat(status("a", Method.SET, slot(desk.lid("slow"), 1, 0))).isEqualTo(Sa.DENIED);
        assertThat(desk.aliases.view().all()).containsExactly(new Alias(new Guid(VF), guid("a"), 1));

        assertThat(status("b", Method.SET, ofA)).isEqualTo(MadStatus.OK);
        assertThat(desk.aliases.view().all()).containsExactly(new Alias(new Guid(OTHER_VF), guid("a"), 1));
        assertThat(status("slow", Method.DELETE, ofA.trusted())).isEqualTo(MadStatus.OK);
        assertThat(desk.aliases.view().all()).isEmpty();
    }

    @Test
    void pathsOfAnAliasAreItsPortsWithinItsPortsPartitions() {
        makeTenants();
        set("a", 1, VF);
        set("b", 9, OTHER_VF);
        PathRecord own = desk.table("a", path(desk.gid("a"), desk.gid("b"))).get(0);

        assertThat(desk.table("a", path(gid(VF), gid(OTHER_VF))))
                .containsExactly(own.with(PathRecord.SGID, gid(VF)).with(PathRecord.DGID, gid(OTHER_VF)));
        assertThat(desk.table("c", path(desk.gid("c"), gid(VF)))).isEmpty();
        Ask<PathRecord> byLids = PATHS.with(PathRecord.SLID, desk.lid("a")).with(PathRecord.DLID, desk.lid("b"));
        assertThat(desk.table("a", byLids)).hasSize(4).doesNotHaveDuplicates();
        assertThat(desk.ask("a", byLids.by(Method.GET)).attribute(PathRecord.TYPE))
                .isEqualTo(own);

        Mad sets = Ask.of(MultiPathRecord.TYPE, MultiPathRecord.COMPONENTS)
                .with(MultiPathRecord.SGID_COUNT, 1)
                .with(MultiPathRecord.DGID_COUNT, 1)
                .by(Method.GET_MULTI)
                .with(new GidField<>(80), gid(VF))
                .with(new GidField<>(96), gid(OTHER_VF));
        assertThat(Sa.records(desk.ask("a", sets), PathRecord.TYPE))
                .isEqualTo(desk.table("a", path(gid(VF), gid(OTHER_VF))));
    }

    @Test
    void eachGuidOfAPortJoinsAndLeavesByItself() {
        set("a", 1, VF);
        set("a", 2, OTHER_VF);
        for (Gid port : List.of(desk.gid("a"), gid(VF), gid(OTHER_VF))) {
            McMemberRecord reply =
                    desk.ask("a", creator(port, GROUP, 1).by(Method.SET)).attribute(McMemberRecord.TYPE);
            assertThat(reply.get(McMemberRecord.PORT_GID)).isEqualTo(port);
            assertThat(reply.isSet(McMemberRecord.PROXY_JOIN)).isFalse();
        }
        assertThat(status("a", Method.DELETE, member(desk.gid("a"), GROUP, 1))).isEqualTo(MadStatus.OK);
        assertThat(status("a", Method.DELETE, member(desk.gid("a"), GROUP, 1))).isEqualTo(Sa.INVALID_REQUEST);
        assertThat(status("b", Method.DELETE, member(gid(VF), GROUP, 1))).isEqualTo(Sa.INVALID_REQUEST);
        assertThat(desk.table("a", MEMBERS.with(McMemberRecord.MGID, GROUP).trusted()))
                .extracting(found -> found.get(McMemberRecord.PORT_GID))
                .containsExactly(gid(VF), gid(OTHER_VF));

        Ask<GuidInfoRecord> first = slot(desk.lid("a"), 1, 0);
        assertThat(status("a", Method.DELETE, first)).isEqualTo(Sa.DENIED);
        status("a", Method.DELETE, member(gid(VF), GROUP, 1));
        assertThat(status("a", Method.DELETE, first)).isEqualTo(MadStatus.OK);
        assertThat(desk.membership.groups().find(GROUP)).isPresent();

        set("a", 2, 0xAA03);
        assertThat(desk.membership.groups().find(GROUP))
                .as("once its last member is replaced")
                .isEmpty();
    }

    @Test
    void aServiceOnAnAliasIsItsPorts() {
        makeTenants();
        set("a", 1, VF);
        status("a", Method.SET, service(gid(VF), 9).with(ServiceRecord.KEY, "secret"));

        assertThat(desk.table("b", service(gid(VF), 9))).hasSize(1);
        assertThat(desk.table("c", service(gid(VF), 9))).isEmpty();
        assertThat(status("b", Method.DELETE, service(gid(VF), 9))).isEqualTo(Sa.DENIED);
        assertThat(status("a", Method.DELETE, service(gid(VF), 9))).isEqualTo(MadStatus.OK);
    }

    @Test
    void noticesAreNotAboutAliases() {
        desk.ask("b", Sa.request(Method.SET, subscription(0xFFFF), 0));
        desk.deliver(desk.lid("a"), slot(desk.lid("a"), 1, VF).by(Method.SET));

        assertThat(desk.run()).hasSize(1);
        assertThat(desk.ask("b", Sa.request(Method.SET, subscription(64).with(InformInfo.GID, gid(VF)), 0))
                        .status())
                .isEqualTo(Sa.INVALID_REQUEST);
    }

    @Test
    void requestsWaitForTheTablesThatDecideThem() {
        List.of("a", "b").forEach(host -> desk.aliases.foundRunning(guid(host)));
        assertThat(desk.table("c", path(desk.gid("c"), desk.gid("a")))).hasSize(1);
        assertThat(desk.aliases.dueForReading(9))
                .as("before any request needs them")
                .isEmpty();

        desk.deliver(desk.lid("c"), slot(desk.lid("c"), 1, VF).by(Method.SET));
        desk.deliver(desk.lid("b"), path(gid(OTHER_VF), desk.gid("c")).by(Method.GET));
        assertThat(desk.run()).isEmpty();
        assertThat(desk.aliases.dueForReading(9)).containsExactly(guid("b"), guid("a"));

        desk.aliases.adopt(guid("b"), List.of(new Alias(new Guid(OTHER_VF), guid("b"), 1)));
        assertThat(desk.run()).extracting(sent -> sent.mad().status()).containsExactly(MadStatus.OK);
        assertThat(set("b", 1, OTHER_VF)).as("a repetition").isEqualTo(OTHER_VF);

        desk.aliases.adopt(guid("a"), List.of(new Alias(new Guid(VF), guid("a"), 1)));
        assertThat(desk.run())
                .extracting(sent -> sent.mad().attribute(GuidInfoRecord.TYPE).get(GuidInfoRecord.GUID.element(1)))
                .containsExactly(0L);
    }

    @Test
    void whatIsLeftOverInATableYieldsToTheHostThatRegistersIt() {
        desk.aliases.adopt(
                guid("a"), List.of(new Alias(new Guid(VF), guid("a"), 1), new Alias(new Guid(OTHER_VF), guid("a"), 2)));
        desk.aliases.adopt(guid("b"), List.of(new Alias(new Guid(VF), guid("b"), 3)));

        assertThat(List.of(set("c", 1, VF), set("b", 3, VF), set("a", 1, VF))).containsExactly(0L, VF, 0L);
        assertThat(set("c", 1, OTHER_VF)).isZero();
        desk.now = desk.now.plusSeconds(60);
        assertThat(set("c", 1, OTHER_VF)).isEqualTo(OTHER_VF);
        assertThat(desk.aliases.unwrittenBlocks(guid("a")))
                .containsOnly(Map.entry(0, GuidInfo.TYPE.zero().withGuid(0, guid("a"))));
    }
}
