package dev.heddle.manager.sa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.sa.ServiceRecord;
import dev.heddle.manager.snapshot.Reach;
import dev.heddle.model.fabric.Alias;
import dev.heddle.model.fabric.Aliases;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.policy.services.ServiceId;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReachTest {
    private final Desk desk = new Desk(Lab.UP);

    private Reach reach() {
        return Reach.best(
                desk.snapshot,
                desk.directory.services(),
                Aliases.NONE,
                List.of(desk.port("a").guid()),
                List.of(desk.port("c").guid()),
                ServiceId.parse("tcp:1"));
    }

    @Test
    void obstaclesAreReportedInTheOrderInWhichAConnectionMeetsThem() {
        assertThat(reach()).returns(Reach.Outcome.REACHABLE, Reach::outcome).returns(false, Reach::registered);

        desk.changeNode("s2", node -> {
            byte[] table = node.asSwitch().lft().copyUpTo(63);
            table[desk.lid("a")] = (byte) 0xFF;
            return node.withForwarding(node.asSwitch().withLft(new LinearTable(table)));
        });
        assertThat(reach()).returns(Reach.Outcome.NO_ROUTE, Reach::outcome).returns(true, Reach::wayBack);

        desk.setKeys("a", 0x7FFF);
        desk.setKeys("c", 0x7FFF);
        assertThat(reach().outcome()).isEqualTo(Reach.Outcome.NO_SHARED_PARTITION);

        desk.changePort("c", port -> port.withInfo(port.info().with(PortInfo.PORT_STATE, PortState.INIT.code())));
        assertThat(reach().explanation()).contains("server's port", "INIT");
    }

    @Test
    void aPortWhoseAliasHasTheServiceComesBeforeOneWithout() {
        Alias alias = new Alias(new Guid(0x77), desk.port("c").guid(), 1);
        ServiceRecord content = ServiceRecord.TYPE
                .zero()
                .with(ServiceRecord.SERVICE_ID, 9L)
                .with(ServiceRecord.SERVICE_GID, Gid.of(Gid.DEFAULT_PREFIX, alias.guid()))
                .with(ServiceRecord.LEASE, ServiceRecord.INDEFINITE_LEASE);
        desk.directory.announce(desk.directory.entryFor(content, alias.port()));

        Reach reach = Reach.best(
                desk.snapshot,
                desk.directory.services(),
                Aliases.NONE.with(alias),
                List.of(desk.port("a").guid()),
                List.of(desk.port("b").guid(), alias.port()),
                new ServiceId(9));

        assertThat(reach).returns(alias.port(), Reach::server).returns(true, Reach::registered);
    }
}
