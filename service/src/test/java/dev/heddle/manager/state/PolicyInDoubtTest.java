package dev.heddle.manager.state;

import static dev.heddle.manager.state.Site.LIMITED;
import static dev.heddle.manager.state.Site.TENANT;
import static dev.heddle.manager.state.Site.problems;
import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.ib.port.Role;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.state.PolicyProblem.Kind;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.QuirkyPort;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.sweep.Computation;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.Values;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.sim.SimHosts;
import dev.heddle.sim.SimSettings;
import dev.heddle.util.change.Head;
import dev.heddle.util.change.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A manager that does not know the current policy grants nothing. */
class PolicyInDoubtTest {
    private final Site site = new Site();

    @Test
    void aLinkToANodeThatIsLeftOutIsEnforcedLikeAnyOther() {
        Bench bench = site.bench;
        QuirkyPort lax = new QuirkyPort(bench.sim.open(site.second, Role.MANAGER));
        lax.alter(SwitchInfo.TYPE, mad -> true, info -> info.with(SwitchInfo.INBOUND_ENFORCEMENT_CAP, false));
        Subnet earlier = bench.awaitUp(
                bench.start(site.second, role -> lax, SubnetSettings.DEFAULT, SubnetStores.none(), Computation.DIRECT));
        site.importTenant(earlier, true);
        bench.kill(earlier);
        bench.sim.controls().shareGuid(site.bystander, site.member);
        site.database.away = true;

        site.start(site.first);

        assertThat(bench.hosts())
                .allMatch(host -> bench.sim
                        .portInfo(bench.sim.topology().peerOf(host))
                        .isSet(PortInfo.PARTITION_ENFORCEMENT_INBOUND));
    }

    @Test
    void afterAPowerCutWithoutTheDatabaseHostsAreLimitedUntilItIsBack() {
        site.startWithTenant();
        site.cutPower();
        site.database.away = true;

        Subnet master = site.start(site.first);

        assertThat(site.keys(site.member)).containsOnly(LIMITED);
        assertThat(site.keys(site.bystander)).containsOnly(LIMITED);
        assertThat(site.keys(site.first)).containsOnly(PKey.DEFAULT);
        assertThat(problems(master)).containsExactly(Kind.STORE_UNAVAILABLE, Kind.POLICY_IN_DOUBT);
        assertThatThrownBy(master.partitions()::knownPolicy).isInstanceOf(StoreException.class);

        site.database.away = false;
        site.settle();

        assertThat(site.keys(site.member)).containsOnly(TENANT.full(), LIMITED);
        assertThat(problems(master)).isEmpty();
        assertThat(site.bench.sweep(master, SweepKind.HEAVY).sets()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSiteWithoutPartitionsComesUpOpenWithoutTheDatabase(boolean pair) {
        List<PortId> places = pair ? List.of(site.first, site.second) : List.of(site.first);
        places.forEach(site::start);
        site.cutPower();
        site.database.away = true;

        places.forEach(site::start);

        assertThat(site.keys(site.bystander)).containsOnly(PKey.DEFAULT);
    }

    @Test
    void aManagerThatWasOffWhenTheFirstPartitionWasMadeDoesNotOpenTheFabric() {
        Subnet master = site.start(site.first);
        site.kill(site.start(site.second));
        site.importTenant(master, true);
        site.cutPower();
        site.database.away = true;

        site.start(site.second);

        assertThat(site.keys(site.bystander)).containsOnly(LIMITED);
    }

    @Test
    void aFirstStartWithoutItsDatabaseOpensOnceThatArrivesEvenAfterARestart() {
        site.database.away = true;
        site.kill(site.start(site.first));
        assertThat(site.keys(site.bystander)).containsOnly(LIMITED);

        site.database.away = false;
        Subnet master = site.start(site.first);

        assertThat(site.keys(site.bystander)).containsOnly(PKey.DEFAULT);
        assertThat(master.snapshot().assessment().kept()).isEmpty();
    }

    @Test
    void anEmptyDatabaseIsNotTakenForAFreshInstallation() {
        site.kill(site.startWithTenant());
        SubnetStores contents = site.database.contents();
        site.database.replaceBy(SubnetStores.none());

        Subnet master = site.start(site.first);
        site.reboot(site.bystander);

        assertThat(site.keys(site.member)).containsOnly(TENANT.full(), LIMITED);
        assertThat(site.keys(site.bystander)).containsOnly(LIMITED);
        assertThat(problems(master)).containsExactly(Kind.STORE_REPLACED, Kind.POLICY_IN_DOUBT);
        assertThatThrownBy(() -> master.partitions().createOrUpdate(new PKey(9), empty -> empty, Set.of(), APPLY))
                .hasMessageContainingAll("nothing was changed", "not the one");

        site.database.replaceBy(contents);
        site.settle();
        assertThat(problems(master)).isEmpty();
    }

    @Test
    void anImportAcceptsANewDatabaseForBothManagers() {
        site.startWithTenant();
        site.start(site.second);
        site.cutPower();
        site.database.replaceBy(SubnetStores.none());
        Subnet master = site.start(site.first);
        Subnet standby = site.start(site.second);

        site.importTenant(master, true);

        assertThat(site.keys(site.member)).containsOnly(TENANT.full(), LIMITED);
        assertThat(problems(master)).isEmpty();
        assertThat(problems(standby)).isEmpty();
    }

    @Test
    void acceptingAnEmptyDatabaseOpensNothingUntilThatIsConfirmedToo() {
        site.startWithTenant();
        site.cutPower();
        site.database.replaceBy(SubnetStores.none());
        Subnet master = site.start(site.first);

        master.policyStatus().confirmTakeover("a test");
        site.settle();
        assertThat(problems(master)).isEmpty();
        assertThat(site.keys(site.bystander)).containsOnly(LIMITED);

        master.policyStatus().confirmTakeover("a test");
        site.settle();
        assertThat(site.keys(site.bystander)).containsOnly(PKey.DEFAULT);
    }

    @Test
    void anOlderCopyOfTheDatabaseGivesNoRevokedKeyBack() {
        Subnet master = site.startWithTenant();
        SubnetStores contents = site.database.contents();
        Head head = contents.head().read();
        PartitionPolicy policy = contents.partitions().load(PartitionPolicy.INITIAL);
        site.revoke(master);
        site.settle();
        site.kill(master);
        contents.head()
                .commit(
                        contents.head().read(),
                        head,
                        () -> contents.partitions().save(policy, policy));

        Subnet restarted = site.start(site.first);

        assertThat(site.keys(site.member)).containsOnly(LIMITED);
        assertThat(restarted.policyStatus().problems().get(0).detail()).contains("older copy");
    }

    @Test
    void aPeerThatSawTheLastChangeExposesAnOlderCopy() {
        site.kill(site.start(site.first));
        Subnet witness = site.start(site.second);
        site.importTenant(witness, true);
        SubnetStores contents = site.database.contents();
        Head head = contents.head().read();
        PartitionPolicy policy = contents.partitions().load(PartitionPolicy.INITIAL);
        site.revoke(witness);
        site.settle();
        PartitionPolicy revoked = contents.partitions().load(PartitionPolicy.INITIAL);
        contents.head()
                .commit(
                        contents.head().read(),
                        head,
                        () -> contents.partitions().save(revoked, policy));

        Subnet master = site.start(site.first);
        site.reboot(site.member);

        assertThat(site.keys(site.member)).containsOnly(LIMITED);
        assertThat(master.policyStatus().problems().get(0).detail()).contains("older copy");

        master.policyStatus().confirmTakeover("a test");
        site.settle();
        assertThat(problems(master)).isEmpty();
        assertThat(problems(witness)).isEmpty();
    }

    @Test
    void aDrainOutlastsTheImportThatAcceptsANewDatabase() {
        Subnet master = site.startWithTenant();
        site.drainSpine(master);
        site.settle();
        site.database.replaceBy(SubnetStores.none());
        site.settle();

        site.importTenant(master, true);

        assertThat(site.database.contents().drains().load()).hasSize(1);
        assertThat(master.drains().known()).hasSize(1);
    }

    @Test
    void aDatabaseThatIsLostBetweenAnImportAndTheFirstStartIsNotTakenForAFreshOne() {
        OfflineImport.store(
                site.database.storesOf(site.first),
                PartitionFile.parse("text", "T=0x44 : ;").partitions(),
                Map.of(),
                false);
        site.database.replaceBy(SubnetStores.none());

        Subnet master = site.start(site.first);

        assertThat(site.keys(site.bystander)).containsOnly(LIMITED);
        assertThat(problems(master)).contains(Kind.STORE_REPLACED);
    }

    @Test
    void aStandbyThatMissedTheLastChangesUndoesNeither() {
        Subnet master = site.startWithTenant();
        Subnet standby = site.start(site.second);
        site.database.cutOff(site.second, true);
        site.revoke(master);
        site.drainSpine(master);
        site.settle();

        site.kill(master);
        site.settle();
        site.bench.sweep(standby, SweepKind.REROUTE);

        assertThat(standby.state()).isEqualTo(ManagerState.MASTER);
        assertThat(site.keys(site.member)).containsOnly(LIMITED);
        assertThat(site.spineCarriesTraffic()).isFalse();
        assertThatThrownBy(standby.drains()::known).hasMessageContaining("the drains are not known");

        site.database.cutOff(site.second, false);
        site.settle();
        standby.drains().remove(new PortId(site.spine, 0), Topology.EMPTY, APPLY);
        site.settle();
        assertThat(site.spineCarriesTraffic()).isTrue();
    }

    @Test
    void aDrainHoldsThroughAPowerCutWithoutTheDatabase() {
        site.drainSpine(site.start(site.first));
        site.settle();
        site.cutPower();
        site.database.away = true;

        site.start(site.first);

        assertThat(site.spineCarriesTraffic()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMasterThatNobodyCanHaveReplacedStillKnowsItsPolicyWithoutTheDatabase(boolean pair) {
        Subnet master = site.startWithTenant();
        if (pair) {
            site.start(site.second);
        }
        site.database.away = true;
        site.settle();

        site.reboot(site.member);

        assertThat(site.keys(site.member)).containsOnly(TENANT.full(), LIMITED);
        assertThat(problems(master)).containsExactly(Kind.STORE_UNAVAILABLE);
    }

    @Test
    void aMasterThatWasPausedDoesNotTrustWhatItKnewBefore() {
        Subnet master = site.startWithTenant();
        Subnet standby = site.start(site.second);
        site.freeze(master, true);
        site.settle();
        site.revoke(standby);
        site.settle();
        site.kill(standby);
        site.database.away = true;

        site.freeze(master, false);
        site.reboot(site.member);

        assertThat(site.keys(site.member)).containsOnly(LIMITED);
    }

    @Test
    void aKeyThatIsRevokedDuringASweepIsNotWrittenByIt() {
        Subnet master = site.startWithTenant();
        site.bench.sim.controls().powerOff(site.member.node());
        site.settle();
        AtomicBoolean revoked = new AtomicBoolean();
        List<PKey> given = new ArrayList<>();
        site.bench.sim.onSet(set -> {
            if (revoked.compareAndSet(false, true)) {
                site.revoke(master);
            }
            given.addAll(site.bench.sim.keys(site.member));
        });

        site.bench.sim.controls().powerOn(site.member.node());
        site.settle();

        assertThat(given).doesNotContain(TENANT.full());
        assertThat(site.keys(site.member)).containsOnly(LIMITED);
    }

    /** A host and its switch that restart during a sweep are left so: with a LID, enforcement and the factory's key. */
    @Test
    void aPortAtInitWithOnlyTheFactorysKeyDoesNotGoActiveWithIt() {
        Bench bench = site.bench;
        bench.kill(bench.awaitUp(bench.start(site.first, SubnetSettings.DEFAULT, SubnetStores.none())));
        bench.sim.controls().cut(site.member);
        bench.sim.controls().restore(site.member);
        site.database.away = true;

        site.start(site.first);
        site.settle();

        assertThat(site.keys(site.member)).containsOnly(LIMITED);
        assertThat(site.keys(site.bystander)).containsOnly(PKey.DEFAULT);
    }

    @Test
    void aHostThatRestartsAfterItsKeysWereWrittenDoesNotGoActiveWithTheFactorys() {
        Bench bench =
                new Bench(site.bench.sim.topology(), SimSettings.simulated(1).withTraining(Duration.ZERO));
        SubnetStores stores = SubnetStores.none();
        OfflineImport.store(
                stores,
                PartitionFile.parse("text", "Default=0x7fff : ALL=limited;").partitions(),
                Map.of(),
                false);
        AtomicBoolean restarted = new AtomicBoolean();
        bench.sim.onSet(set -> {
            if (set.attributeId() == LftBlock.TYPE.id() && restarted.compareAndSet(false, true)) {
                bench.sim.controls().reboot(site.member.node());
            }
        });

        bench.awaitUp(bench.start(site.first, SubnetSettings.DEFAULT, stores));
        bench.settle();

        assertThat(bench.sim.keys(site.member)).contains(LIMITED).doesNotContain(PKey.DEFAULT);
    }

    @Test
    void aGuidThatATenantHasReservedIsNoAliasForAnotherWhileThePartitionsAreUnread() {
        Guid reserved = new Guid(0x0200_0000_0000_0001L);
        Guid free = new Guid(0x0200_0000_0000_0002L);
        SimHosts hosts = site.bench.sim.hosts();
        site.bench.sim.controls().setGuidCapacity(site.bystander, 8);
        Subnet first = site.startWithTenant();
        first.partitions()
                .update(Site.TENANT, old -> old.plus(List.of(Values.member(reserved, Access.FULL))), Set.of(), APPLY);
        hosts.start();
        site.settle();
        site.kill(first);
        site.database.away = true;
        Subnet master = site.start(site.first);

        hosts.addVirtualFunction(site.bystander, 1, reserved);
        hosts.addVirtualFunction(site.bystander, 2, free);
        site.settle();
        assertThat(master.aliases().view().find(reserved)).isEmpty();

        site.database.away = false;
        site.settle();
        assertThat(site.bench.sim.aliases(site.bystander)).isEqualTo(Map.of(2, free));
    }
}
