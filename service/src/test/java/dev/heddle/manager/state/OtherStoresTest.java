package dev.heddle.manager.state;

import static dev.heddle.manager.state.Site.LIMITED;
import static dev.heddle.manager.state.Site.TENANT;
import static dev.heddle.manager.state.Site.problems;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.state.PolicyProblem.Kind;
import dev.heddle.manager.subnet.ForeignPort;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.policy.audit.ChangeOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Managers that do not share a database: two Heddles, or one and a manager of another make. */
class OtherStoresTest {
    private final Site site = new Site();
    private final FaultyDatabase other = new FaultyDatabase();

    private static void removeMembers(Subnet master) {
        master.partitions()
                .removeMembers(
                        TENANT,
                        member -> true,
                        rest -> false,
                        master.policyStatus().disputedKeys(master.snapshot()),
                        ChangeOptions.APPLY);
    }

    private Subnet startForeign() {
        Subnet foreign = site.start(site.second, other, ForeignPort::new);
        site.importTenant(foreign, true);
        return foreign;
    }

    @Test
    void bothListThePeerAndTheOneThatKnowsLessAcknowledgesNoRemoval() {
        Subnet master = site.startWithTenant();
        Subnet standby = site.start(site.second, other);
        assertThat(problems(master)).containsExactly(Kind.STORE_NOT_SHARED);
        assertThat(problems(standby)).containsExactly(Kind.STORE_NOT_SHARED);

        site.kill(master);
        site.settle();

        assertThat(problems(standby)).contains(Kind.POLICY_IN_DOUBT);
        assertThatThrownBy(() -> removeMembers(standby))
                .hasMessageContaining("newer partitions in a database of its own");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theFirstManagersReturnGivesBackNoKeyThatTheSecondRevoked(boolean secondIsGone) {
        Subnet master = site.startWithTenant();
        Subnet standby = site.start(site.second, other);
        site.kill(master);
        site.settle();
        site.importTenant(standby, false);
        if (secondIsGone) {
            site.kill(standby);
        }

        site.kill(site.start(site.first));
        Subnet returned = site.start(site.first);

        assertThat(returned.state()).isEqualTo(ManagerState.MASTER);
        assertThat(site.keys(site.member)).containsOnly(LIMITED);
        assertThat(problems(returned)).contains(Kind.POLICY_IN_DOUBT);

        returned.policyStatus().confirmTakeover("a test");
        site.settle();
        assertThat(site.keys(site.member)).containsOnly(TENANT.full(), LIMITED);
    }

    @Test
    void twoThatImportedTheSameFileDoNotDoubtEachOther() {
        site.kill(site.startWithTenant());
        Subnet later = site.start(site.second, other);
        site.importTenant(later, true);

        Subnet master = site.start(site.first);
        site.reboot(site.member);

        assertThat(problems(master)).containsExactly(Kind.STORE_NOT_SHARED);
        assertThat(site.keys(site.member)).containsOnly(TENANT.full(), LIMITED);
    }

    @Test
    void aDrainOutlastsAFailoverToAManagerThatWasNeverToldOfIt() {
        Subnet master = site.start(site.first);
        Subnet standby = site.start(site.second, other);
        site.drainSpine(master);
        site.settle();

        site.kill(master);
        site.settle();
        site.bench.sweep(standby, SweepKind.REROUTE);

        assertThat(site.spineCarriesTraffic()).isFalse();
    }

    @Test
    void aHostThatWasOffAtATakeoverIsLimitedAndSoAreAllAfterAPowerCut() {
        site.bench.sim.controls().powerOff(site.bystander.node());
        site.kill(startForeign());
        Subnet master = site.start(site.first);

        site.bench.sim.controls().powerOn(site.bystander.node());
        site.settle();
        assertThat(site.keys(site.bystander)).containsOnly(LIMITED);
        assertThatThrownBy(() -> removeMembers(master)).hasMessageContaining("another manager's keys");
        assertThatThrownBy(master.policyStatus()::wholePartitionPolicy)
                .hasMessageContaining("which the file would lack");

        site.cutPower();
        site.start(site.first);
        assertThat(site.keys(site.bystander)).containsOnly(LIMITED);
        assertThat(site.keys(site.member)).containsOnly(TENANT.full(), LIMITED);
    }

    @Test
    void keptKeysReturnToAHostThatWasResetWhileTheDatabaseWasAway() {
        site.kill(startForeign());
        site.start(site.first);
        site.cutPower();
        site.database.away = true;
        site.start(site.first);
        assertThat(site.keys(site.member)).containsOnly(LIMITED);

        site.database.away = false;
        site.settle();

        assertThat(site.keys(site.member)).containsOnly(TENANT.full(), LIMITED);
        assertThat(site.bench.sim.keys(site.bench.sim.topology().peerOf(site.member)))
                .contains(TENANT.full());
    }

    @Test
    void aStandbyThatIsFirstUpAfterAPowerCutKeepsTheMastersLimit() {
        Subnet foreign = site.start(site.first, other, ForeignPort::new);
        site.importTenant(foreign, true);
        site.start(site.second);

        site.cutPower();
        site.start(site.second);

        assertThat(site.keys(site.member)).containsOnly(LIMITED);
    }

    @Test
    void keysThatWereStoredDoNotOutliveAnotherTermOfTheManagerThatGaveThem() {
        site.kill(startForeign());
        site.kill(site.start(site.first));
        Subnet foreign = site.start(site.second, other, ForeignPort::new);
        site.revoke(foreign);
        site.bench.sim.controls().powerOff(site.member.node());
        site.settle();
        site.kill(foreign);

        site.start(site.first);
        site.bench.sim.controls().powerOn(site.member.node());
        site.settle();

        assertThat(site.keys(site.member)).containsOnly(LIMITED);
    }

    @Test
    void aStandbyOfAnotherMakeIsAProblemOnceThereAreTenants() {
        Subnet master = site.start(site.first);
        site.start(site.second, other, ForeignPort::new);
        assertThat(problems(master)).isEmpty();

        site.importTenant(master, true);

        assertThat(problems(master)).containsExactly(Kind.STORE_NOT_SHARED);
    }
}
