package dev.heddle.manager.sa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.Trap;
import dev.heddle.ib.sa.InformInfo;
import dev.heddle.ib.sa.InformInfoRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.sa.ServiceRecord;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.services.ServiceId;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ServicesAndReportsTest {
    private static final Ask<ServiceRecord> SERVICES = Ask.of(ServiceRecord.TYPE, ServiceRecord.COMPONENTS);
    private static final InformInfo ANY_NOTICE = InformInfo.TYPE
            .zero()
            .edit()
            .set(InformInfo.LID_RANGE_BEGIN, 0xFFFF)
            .set(InformInfo.IS_GENERIC, 1)
            .set(InformInfo.SUBSCRIBE, 1)
            .set(InformInfo.NOTICE_TYPE, 0xFFFF)
            .set(InformInfo.TRAP_NUMBER, 0xFFFF)
            .set(InformInfo.PRODUCER_TYPE, 0xFF_FFFF)
            .build();

    private final Desk desk = new Desk(Lab.UP);

    private Ask<ServiceRecord> service(int pKey) {
        return SERVICES.with(ServiceRecord.SERVICE_ID, 9L)
                .with(ServiceRecord.SERVICE_GID, desk.gid("a"))
                .with(ServiceRecord.P_KEY, pKey);
    }

    private MadStatus subscribe(String from, InformInfo info) {
        return desk.ask(from, Sa.request(Method.SET, info, 0)).status();
    }

    /** Each Report as "receiver trap subject". */
    private List<String> reports() {
        return desk.run().stream()
                .map(sent -> {
                    Notice notice = sent.mad().attribute(Notice.TYPE);
                    return sent.to().lid() + " " + notice.get(Notice.TRAP_NUMBER) + " " + notice.get(Notice.GID);
                })
                .toList();
    }

    @Test
    void aRepeatedSetReplacesAServiceWhoseLeaseThenRunsDown() {
        desk.ask("a", service(0xFFFF).with(ServiceRecord.NAME, "old").by(Method.SET));
        desk.ask(
                "a",
                service(0xFFFF)
                        .with(ServiceRecord.NAME, "new")
                        .with(ServiceRecord.LEASE, 10)
                        .by(Method.SET));
        desk.now = desk.now.plusSeconds(4);
        assertThat(desk.table("b", SERVICES))
                .extracting(found -> found.text(ServiceRecord.NAME), found -> found.get(ServiceRecord.LEASE))
                .containsExactly(tuple("new", 6));
        desk.now = desk.now.plusSeconds(6);
        assertThat(desk.table("b", SERVICES)).isEmpty();
    }

    @Test
    void aServiceKeyIsHiddenAndProtectsItsRecord() {
        desk.ask("a", service(0xFFFF).with(ServiceRecord.KEY, "secret").by(Method.SET));
        assertThat(desk.table("b", SERVICES).get(0).text(ServiceRecord.KEY)).isEmpty();
        assertThat(desk.table("b", SERVICES.trusted()).get(0).text(ServiceRecord.KEY))
                .isEqualTo("secret");
        assertThat(desk.ask("b", service(0xFFFF).by(Method.SET)).status()).isEqualTo(Sa.DENIED);
        assertThat(desk.ask("b", service(0xFFFF).by(Method.DELETE)).status()).isEqualTo(Sa.DENIED);
        assertThat(desk.ask("b", SERVICES.with(ServiceRecord.KEY, "secret").by(Method.DELETE))
                        .status())
                .isEqualTo(MadStatus.OK);
        assertThat(desk.directory.services().all()).isEmpty();
    }

    @Test
    void servicesStayInTheirPartition() {
        desk.setKeys("a", 0xFFFF, 0x8001);
        assertThat(desk.ask("b", service(0x8001).by(Method.SET)).status()).isEqualTo(Sa.INVALID_REQUEST);
        desk.ask("a", service(0x8001).by(Method.SET));
        assertThat(desk.table("a", SERVICES)).hasSize(1);
        assertThat(desk.table("b", SERVICES)).isEmpty();
    }

    @Test
    void hostsFindAnOperatorsServiceButCannotDeleteIt() {
        desk.directory.register(
                desk.port("a").guid(), new ServiceId(9), PKey.DEFAULT, "nvme", "storage", null, ChangeOptions.APPLY);
        assertThat(desk.table("b", SERVICES.with(ServiceRecord.NAME, "nvme")))
                .extracting(found -> found.get(ServiceRecord.SERVICE_GID))
                .containsExactly(desk.gid("a"));
        assertThat(desk.ask("a", service(0xFFFF).by(Method.DELETE)).status()).isEqualTo(Sa.NO_RECORDS);
        desk.ask("a", service(0xFFFF).by(Method.SET));
        assertThat(desk.ask("b", service(0xFFFF).by(Method.GET)).status()).isEqualTo(MadStatus.OK);
    }

    @Test
    void subscribersHearOfPortsThatTheyCanSee() {
        desk.setKeys("b", 0x7FFF);
        desk.setKeys("c", 0x7FFF);
        subscribe("a", ANY_NOTICE);
        subscribe("b", ANY_NOTICE);
        Snapshot whole = desk.snapshot;
        desk.changePort("c", port -> port.withInfo(port.info().with(PortInfo.LID, 0)));
        assertThat(reports()).containsExactly(desk.lid("a") + " 65 " + desk.gid("c"));
        desk.snapshot = whole;
        assertThat(reports()).containsExactly(desk.lid("a") + " 64 " + desk.gid("c"));
        assertThat(desk.sa.counters().reports(SaCounters.ReportOutcome.ACKNOWLEDGED))
                .isEqualTo(2);
    }

    @Test
    void subscribersHearOfGroupsByTrapNumberUntilTheyUnsubscribe() {
        InformInfo created = ANY_NOTICE.with(InformInfo.TRAP_NUMBER, 66);
        subscribe("a", created);
        subscribe("a", created);
        subscribe("b", ANY_NOTICE.with(InformInfo.TRAP_NUMBER, 67));
        assertThat(desk.table("c", Ask.of(InformInfoRecord.TYPE, InformInfoRecord.COMPONENTS)))
                .extracting(found -> found.get(InformInfoRecord.SUBSCRIBER_GID))
                .containsExactly(desk.gid("a"), desk.gid("b"));
        Gid group = desk.membership
                .create(Gid.ZERO, GroupParameters.DEFAULT, List.of(), ChangeOptions.APPLY)
                .mgid();
        desk.membership.delete(group, ChangeOptions.APPLY);
        assertThat(reports()).containsExactly(desk.lid("a") + " 66 " + group, desk.lid("b") + " 67 " + group);

        assertThat(subscribe("a", created.with(InformInfo.SUBSCRIBE, 0))).isEqualTo(MadStatus.OK);
        assertThat(subscribe("a", created.with(InformInfo.SUBSCRIBE, 0))).isEqualTo(Sa.INVALID_REQUEST);
        desk.membership.create(Gid.ZERO, GroupParameters.DEFAULT, List.of(), ChangeOptions.APPLY);
        assertThat(reports()).isEmpty();
    }

    @Test
    void trapsArePassedOnButThoseAboutKeysOnlyToTheTrusted() {
        subscribe("a", ANY_NOTICE);
        desk.ask("b", Sa.request(Method.SET, ANY_NOTICE, 0).with(Sa.SM_KEY, Desk.SA_KEY));
        desk.sa.forward(Notice.linkStateChanged(new Lid(desk.lid("s2"))));
        assertThat(desk.run())
                .extracting(sent -> sent.mad().get(Sa.ISSUER_GID))
                .containsExactly(desk.gid("s2"), desk.gid("s2"));
        desk.sa.forward(Notice.of(Trap.BAD_P_KEY, 1, new Lid(desk.lid("c"))));
        assertThat(desk.run()).extracting(sent -> sent.to().lid().value()).containsExactly(desk.lid("b"));
    }

    @Test
    void aPortHasOnlySoManySubscriptions() {
        assertThat(IntStream.rangeClosed(0, SaSettings.DEFAULT.maxSubscriptions())
                        .mapToObj(trap -> subscribe("a", ANY_NOTICE.with(InformInfo.TRAP_NUMBER, trap))))
                .containsOnlyOnce(Sa.NO_RESOURCES)
                .endsWith(Sa.NO_RESOURCES);
    }
}
