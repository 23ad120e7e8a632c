package dev.heddle.policy.groups;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static dev.heddle.policy.groups.IpoibBench.TENANT;
import static dev.heddle.policy.groups.IpoibBench.TENANT_BROADCAST;
import static dev.heddle.policy.groups.IpoibBench.group;
import static dev.heddle.policy.groups.Membership.BROADCAST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.mad.Method;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.model.forwarding.PortSet;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.sim.Audit;
import dev.heddle.sim.SimSettings;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Hosts keep IP under a new master that does not know their partitions. */
class GroupTakeoverTest {
    private static final String LARGE = ",mtu=5,rate=7";
    private static final int TENANT_HOST = 2;

    private final IpoibBench site = new IpoibBench();
    private final Bench bench = site.bench;
    private final SubnetStores stores = SubnetStores.none();

    private Subnet oldMaster() {
        Subnet old = site.bringUp(stores);
        site.configure(old, LARGE, LARGE + ",sl=1,Q_Key=0x1234");
        site.assertHostsHaveIp(old);
        return old;
    }

    private static void assertSameGroups(Subnet next, Subnet old) {
        for (Gid mgid : List.of(BROADCAST, TENANT_BROADCAST)) {
            assertThat(group(next, mgid).definition())
                    .isEqualTo(group(old, mgid).definition());
        }
    }

    @Test
    void aDeadMastersTenantGetsItsGroupOnDemandWithTheOldMlid() {
        Subnet old = site.bringUp(stores);
        site.configure(old, "", "");
        Lid mlid = group(old, TENANT_BROADCAST).mlid();
        bench.kill(old);

        Subnet next = site.bringUp(SubnetStores.none());

        site.assertHostsHaveIp(next);
        assertThat(group(next, TENANT_BROADCAST).mlid()).isEqualTo(mlid);
    }

    @Test
    void aGroupMadeOnDemandAdmitsTheSlowestMember() {
        bench.kill(oldMaster());
        bench.sim.controls().degrade(site.tenants.get(3), LinkWidth.X1, LinkSpeed.SDR);

        Subnet next = site.bringUp(SubnetStores.none());

        assertThat(group(next, TENANT_BROADCAST).members()).hasSameSizeAs(site.tenants);
        assertThat(site.tenants).flatMap(host -> site.disagreements(next, host)).isEmpty();
    }

    @Test
    void theDefaultGroupAdmitsEveryPortThatWasInADeadMasters() {
        bench.sim.controls().degrade(site.tenants.get(3), LinkWidth.X1, LinkSpeed.SDR);
        Subnet old = site.bringUp(stores);
        site.configure(old, ",rate=2", ",rate=2");
        bench.sim.runFor(Duration.ofSeconds(20));
        site.assertHostsHaveIp(old);
        bench.kill(old);

        site.assertHostsHaveIp(site.bringUp(SubnetStores.none()));
    }

    @Test
    void aStandbyReadsTheGroupsWhileTheMasterLives() {
        Subnet old = oldMaster();
        Subnet standby = site.start(TENANT_HOST, 0, SubnetStores.none());
        site.letHostsJoin();
        bench.kill(old);

        site.assertHostsHaveIp(site.serving(standby));
        assertSameGroups(standby, old);
    }

    @Test
    void anObserverReadsTheGroupsWithoutASet() {
        Subnet old = oldMaster();
        Subnet observer = bench.start(
                bench.hosts().get(TENANT_HOST), TestSettings.observing(SubnetSettings.DEFAULT), SubnetStores.none());
        site.letHostsJoin();

        assertThat(observer.membership().permanent().inherited())
                .isEqualTo(old.partitions().policy().groups());
        assertThat(observer.madCounters().sent(Method.SET)).isZero();
    }

    @Test
    void aHigherPriorityReadsTheGroupsBeforeTheMasterCanHandOver() {
        Subnet old = oldMaster();

        Subnet next = site.start(TENANT_HOST, 9, SubnetStores.none());

        assertThat(next.membership().permanent().inherited()).containsOnlyKeys(BROADCAST, TENANT_BROADCAST);
        site.assertHostsHaveIp(site.serving(next));
        assertSameGroups(next, old);
    }

    @Test
    void aRestartWithTheDatabaseAwayKeepsIpAndItsReturnRestoresTheParameters() {
        Subnet old = oldMaster();
        bench.kill(old);
        FaultyDatabase database = new FaultyDatabase(stores);
        database.away = true;

        Subnet next = site.bringUp(database.storesOf("restarted"));
        site.assertHostsHaveIp(next);

        database.away = false;
        bench.sim.runFor(Duration.ofSeconds(20));
        site.assertHostsHaveIp(next);
        assertSameGroups(next, old);
    }

    @Test
    void hostsThatCannotRegisterAgainGoOnExchangingBroadcastsWithTheRest() {
        IpoibBench mixed = new IpoibBench(new Bench(
                FabricSpec.parse("fattree2:6").topology(),
                SimSettings.simulated(3).withMixedHardware()));
        Subnet old = mixed.bringUp(stores);
        mixed.configure(old, "", "");
        assertThat(mixed.tenants).anyMatch(mixed::canRegisterAgain).anyMatch(host -> !mixed.canRegisterAgain(host));
        mixed.bench.kill(old);

        Subnet next = mixed.bringUp(SubnetStores.none());
        mixed.bench.sim.runFor(Duration.ofMinutes(1));

        Lid mlid = group(old, TENANT_BROADCAST).mlid();
        assertThat(group(next, TENANT_BROADCAST).mlid()).isEqualTo(mlid);
        for (PortId host : mixed.tenants) {
            assertThat(Audit.of(mixed.bench.sim).flood(host, mlid)).hasSize(mixed.tenants.size() - 1);
            assertThat(Audit.of(mixed.bench.sim)
                            .flood(host, group(next, BROADCAST).mlid()))
                    .hasSize(mixed.bench.hosts().size() - 1);
        }
    }

    @Test
    void aHostThatCannotRegisterAgainStaysOnTheOldTreesUntilItLosesItsKey() {
        IpoibBench mixed = new IpoibBench(new Bench(
                FabricSpec.parse("fattree2:6").topology(),
                SimSettings.simulated(3).withMixedHardware()));
        Subnet old = mixed.bringUp(stores);
        mixed.configure(old, "", "");
        Lid allHosts = group(old, Gid.parse("ff12:401b:8044::1")).mlid();
        List<Guid> unasked = mixed.tenants.stream()
                .filter(host -> !mixed.canRegisterAgain(host))
                .map(mixed::guid)
                .toList();
        mixed.bench.kill(old);

        Subnet next = mixed.bringUp(SubnetStores.none());
        mixed.bench.sim.runFor(Duration.ofMinutes(1));
        assertThat(receivers(next, allHosts)).hasSameElementsAs(unasked);

        next.partitions().confirm(Set.of(TENANT), APPLY);
        mixed.letHostsJoin();
        assertThat(receivers(next, allHosts)).isEmpty();
        assertThat(next.membership().groups().find(TENANT_BROADCAST)).isEmpty();
    }

    /** The hosts towards which a switch forwards an MLID. */
    private static List<Guid> receivers(Subnet master, Lid mlid) {
        Snapshot snapshot = master.snapshot();
        return snapshot.topology().endPorts().stream()
                .filter(end -> {
                    PortId peer = end.port().peer();
                    PortSet ports = peer == null
                            ? null
                            : snapshot.fabric()
                                    .node(peer.node())
                                    .orElseThrow()
                                    .forwarding()
                                    .mft()
                                    .entries()
                                    .get(mlid);
                    return ports != null && ports.stream().anyMatch(number -> number == peer.number());
                })
                .map(EndPort::guid)
                .toList();
    }
}
