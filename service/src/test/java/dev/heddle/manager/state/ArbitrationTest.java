package dev.heddle.manager.state;

import static dev.heddle.manager.state.Site.LIMITED;
import static dev.heddle.manager.state.Site.TENANT;
import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.format.RootedTopology;
import dev.heddle.format.TopologyWriter;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.services.ServiceId;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.UnknownOutcomeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The database decides every change. */
class ArbitrationTest {
    private final Site site = new Site();

    private static Partition create(Subnet through, String name) {
        return through.partitions().create(Optional.empty(), empty -> empty.withName(name), Set.of(), APPLY);
    }

    @Test
    void aMasterThatIsPausedWithinAChangeCannotWinIt() {
        Subnet deposed = site.start(site.first);
        Subnet standby = site.start(site.second);
        site.database.beforeCommit = () -> {
            site.database.beforeCommit = () -> {};
            site.freeze(deposed, true);
            site.settle();
            create(standby, "blue");
        };

        assertThatExceptionOfType(RefusedException.class)
                .isThrownBy(() -> create(deposed, "red"))
                .returns(RefusedException.Reason.NOT_MASTER, RefusedException::reason);

        site.freeze(deposed, false);
        site.settle();
        assertThat(deposed.partitions().knownPolicy().partitions().values())
                .map(Partition::name)
                .containsExactly("blue", "Default");
        assertThat(create(deposed, "red").key()).isEqualTo(new PKey(2));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOutcomeThatIsNotKnownIsReportedSoUntilItIs(boolean commits) {
        Subnet master = site.startWithTenant();
        site.database.stall();

        assertThatThrownBy(() -> site.grant(master, site.bystander)).isInstanceOf(UnknownOutcomeException.class);
        site.settle();
        assertThatThrownBy(master.partitions()::knownPolicy).hasMessageNotContaining("nothing was changed");
        assertThatThrownBy(() -> site.revoke(master))
                .isExactlyInstanceOf(StoreException.class)
                .hasMessageStartingWith("nothing was changed");
        assertThat(site.keys(site.bystander)).containsOnly(LIMITED);

        site.database.endStall(commits);
        site.settle();

        assertThat(master.partitions().knownPolicy().find(TENANT).orElseThrow().members())
                .hasSize(commits ? 2 : 1);
        assertThat(site.keys(site.bystander).contains(TENANT.full())).isEqualTo(commits);
    }

    @Test
    void noEtagComesBackWhenAResourceDoes() {
        Subnet master = site.startWithTenant();
        Gid group = Gid.parse("ff12::7");
        ServiceId service = new ServiceId(7);
        Guid port = site.guid(site.member);
        String plan = TopologyWriter.text(new RootedTopology(master.snapshot().topology(), site.first));
        List<String> etags = new ArrayList<>();
        for (int round = 0; round < 2; round++) {
            Map<String, String> now = new TreeMap<>();
            site.grant(master, site.member);
            now.put(
                    "partition",
                    master.partitions().policy().find(TENANT).orElseThrow().etag());
            now.put("partitions", master.partitions().policy().etag());
            now.put(
                    "group",
                    master.membership()
                            .create(group, GroupParameters.DEFAULT, List.of(), APPLY)
                            .etag());
            now.put(
                    "service",
                    master.directory()
                            .register(port, service, PKey.NONE, "", "ops", null, ChangeOptions.APPLY)
                            .etag());
            site.drainSpine(master);
            now.put("drain", master.drains().all().get(0).etag());
            now.put("plan", master.cabling().replace(plan, APPLY).etag());
            now.forEach((kind, etag) -> etags.add(kind + etag));

            site.revoke(master);
            master.membership().delete(group, APPLY);
            master.directory().unregister(port, service, "ops", APPLY);
            master.drains().remove(new PortId(site.spine, 0), Topology.EMPTY, APPLY);
            master.cabling().delete(APPLY);
        }

        assertThat(etags).hasSize(12).doesNotHaveDuplicates();
    }

    @Test
    void bothManagersGiveTheSameEtagsAndAChangeLeavesThoseOfOthers() {
        Subnet master = site.startWithTenant();
        Subnet standby = site.start(site.second);
        String before = master.partitions().policy().find(TENANT).orElseThrow().etag();

        create(master, "other");

        assertThat(standby.partitions().knownPolicy())
                .isEqualTo(master.partitions().policy());
        assertThat(standby.partitions().policy().find(TENANT).orElseThrow().etag())
                .isEqualTo(before);
    }

    @Test
    void theMasterOfAFragmentLeavesTheDatabaseToTheMasterOfTheRest() {
        Subnet master = site.startWithTenant();
        Subnet standby = site.start(site.second);
        site.bench.trunks().stream()
                .filter(link -> link.a()
                        .node()
                        .equals(site.bench.sim.topology().peerOf(site.second).node()))
                .forEach(link -> site.bench.sim.controls().cut(link.a()));
        site.bench.sim.runFor(Duration.ofSeconds(20));

        for (int i = 0; i < 8; i++) {
            create(master, "tenant" + i);
            site.settle();
        }
        assertThat(standby.state()).isEqualTo(ManagerState.MASTER);
        assertThatThrownBy(() -> create(standby, "late")).isInstanceOf(RefusedException.class);
    }

    @Test
    void aConfirmationInTheMiddleOfASweepIsNotLost() {
        SubnetSettings theirs = SubnetSettings.DEFAULT.withSweeps(
                TestSettings.withSubnetPrefix(SubnetSettings.DEFAULT.sweeps(), 0xFE80_0000_0000_0007L));
        site.bench.kill(site.bench.awaitUp(site.bench.start(site.first, theirs, SubnetStores.none())));
        Subnet master = site.start(site.first);
        AtomicBoolean confirmed = new AtomicBoolean();
        site.bench.sim.onSet(set -> {
            if (confirmed.compareAndSet(false, true)) {
                master.policyStatus().confirmTakeover("a test");
            }
        });
        // The manager ends with the sweep that was under way, before the one that would write the new prefix.
        master.onSweep(report -> site.kill(master));
        site.bench.sim.controls().cut(site.bench.trunks().get(3).a());
        site.settle();

        site.start(site.first);

        assertThat(site.bench.sim.portInfo(site.member).get(PortInfo.GID_PREFIX))
                .isEqualTo(Gid.DEFAULT_PREFIX);
    }

    @Test
    void aSubnetWithoutADatabaseKeepsAnOperatorsGroupAndService() {
        Subnet twin = site.bench.bringUp();
        Gid group = twin.membership()
                .create(Gid.ZERO, GroupParameters.DEFAULT, List.of(), APPLY)
                .mgid();
        twin.directory()
                .register(site.guid(site.member), new ServiceId(7), PKey.NONE, "", "ops", null, ChangeOptions.APPLY);

        site.bench.sim.runFor(Duration.ofMinutes(2));
        site.bench.sim.controls().cut(site.first);
        site.bench.sim.runFor(Duration.ofSeconds(15));
        site.bench.sim.controls().restore(site.first);
        site.settle();

        assertThat(twin.membership().groups().find(group)).isPresent();
        assertThat(twin.directory().knownServices().all()).hasSize(1);
    }
}
