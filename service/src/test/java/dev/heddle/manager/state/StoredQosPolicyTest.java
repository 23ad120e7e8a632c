package dev.heddle.manager.state;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static dev.heddle.policy.qos.QosSamples.rules;
import static dev.heddle.policy.qos.QosSamples.section;
import static dev.heddle.policy.qos.QosSamples.ulps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.state.PolicyProblem.Kind;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.policy.qos.QosPolicyWriter;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.util.change.StoreException;
import org.junit.jupiter.api.Test;

/** By which QoS policy hosts are answered when managers and the database come and go. */
class StoredQosPolicyTest {
    private static final QosRules POLICY = rules(ulps("default : 1", "iser : 2"));

    private final Site site = new Site();

    private Subnet startWithPolicy() {
        Subnet master = site.start(site.first);
        master.qosRules().replace(POLICY, APPLY);
        site.settle();
        return master;
    }

    private static QosRules inForce(Subnet master) {
        assertThat(master.state()).isEqualTo(ManagerState.MASTER);
        return master.snapshot().subnetPlan().orElseThrow().qosRules();
    }

    @Test
    void aStandbyThatTakesOverWithoutTheDatabaseKeepsThePolicy() {
        Subnet master = startWithPolicy();
        Subnet standby = site.start(site.second);
        assertThat(standby.qosRules().known()).isEqualTo(master.qosRules().known());

        site.database.away = true;
        site.kill(master);
        site.settle();

        assertThat(inForce(standby)).isEqualTo(POLICY);
        assertThat(standby.snapshot().pathQos().carried().anyDiscarding(2)).isEmpty();
        assertThatExceptionOfType(StoreException.class).isThrownBy(standby.qosRules()::known);
        assertThatExceptionOfType(StoreException.class)
                .isThrownBy(() -> standby.qosRules().replace(QosRules.NONE, APPLY));
    }

    @Test
    void aRestartWithoutTheDatabaseTakesThePolicyLastSeenAndLaterTheStoredOne() {
        startWithPolicy();
        site.cutPower();
        QosRules later = rules(ulps("default : 3"));
        OfflineImport.storeQosPolicy(site.database.storesOf("another machine"), later);
        site.database.away = true;

        Subnet master = site.start(site.first);
        assertThat(inForce(master)).isEqualTo(POLICY);

        site.database.away = false;
        site.settle();
        assertThat(inForce(master)).isEqualTo(later);
    }

    @Test
    void aGroupThatNamesAPartitionKeepsItsPortsThroughARestartWithoutTheDatabase() {
        Subnet first = site.startWithTenant();
        first.qosRules()
                .replace(rules(section("port-group", "name: tenant", "partition: T") + ulps("default : 0")), APPLY);
        site.settle();
        QosRules before = inForce(first);
        assertThat(before.groups().get(0).pKeys().contains(Site.TENANT.partition()))
                .isTrue();
        site.database.away = true;

        for (int restart = 0; restart < 2; restart++) {
            site.cutPower();
            assertThat(inForce(site.start(site.first))).isEqualTo(before);
        }
    }

    @Test
    void aManagerThatHasNeverSeenThePolicyAnswersWithoutOneUntilTheDatabaseIsBack() {
        site.kill(startWithPolicy());
        site.database.away = true;

        Subnet other = site.start(site.second);
        assertThat(inForce(other)).isEqualTo(QosRules.NONE);

        site.database.away = false;
        site.settle();
        assertThat(inForce(other)).isEqualTo(POLICY);
    }

    @Test
    void aLostDatabaseDoesNotTakeThePolicyWithIt() {
        site.kill(startWithPolicy());
        site.database.replaceBy(SubnetStores.none());

        Subnet master = site.start(site.first);
        assertThat(Site.problems(master)).contains(Kind.STORE_REPLACED);
        assertThat(inForce(master)).isEqualTo(POLICY);

        master.policyStatus().confirmTakeover("a test");
        site.settle();
        assertThat(Site.problems(master)).isEmpty();
        assertThat(inForce(master)).isEqualTo(POLICY);
        assertThat(site.database.contents().qos().load()).isEqualTo(QosPolicyWriter.write(POLICY));
    }

    @Test
    void aDamagedRowLeavesThePolicyLastSeen() {
        site.kill(startWithPolicy());
        site.database.contents().qos().save("qos-ulps\n");

        Subnet master = site.start(site.first);

        assertThat(Site.problems(master)).containsExactly(Kind.POLICY_DAMAGED);
        assertThat(inForce(master)).isEqualTo(POLICY);
    }

    @Test
    void anOfflineImportSaysWhenItWouldReplaceAnotherPolicy() {
        site.kill(startWithPolicy());
        SubnetStores stores = site.database.storesOf(site.first);
        QosRules other = rules(ulps("default : 3"));
        assertThat(OfflineImport.replacesQosPolicy(stores, POLICY)).isFalse();
        assertThat(OfflineImport.replacesQosPolicy(stores, other)).isTrue();

        OfflineImport.storeQosPolicy(stores, other);
        site.database.away = true;

        assertThat(inForce(site.start(site.first))).isEqualTo(other);
    }
}
