package dev.heddle.plan.keys;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.PKey;
import dev.heddle.model.Values;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.keys.MemberStatus.State;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.PortSelector;
import dev.heddle.policy.partition.PortSelector.Keyword;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PKeyPlannerTest {
    private final TestFabric fabric =
            new TestFabric().switches("sw").host("manager", "sw").host("host", "sw");
    private final Topology topology = fabric.build();
    private final PortId manager = fabric.portId("manager", 1);
    private final PortId host = fabric.portId("host", 1);
    private final PortId facingHost = fabric.portId("sw", 2);
    private final Map<PortId, List<PKey>> tables = new HashMap<>();
    private final Map<PortId, Integer> capacities = new HashMap<>();
    private Set<PortId> enforcing = Set.of();
    private Set<PortId> restarted = Set.of();
    private Set<PKey> inherited = Set.of();
    private boolean canEnforce = true;
    private PartitionPolicy policy = PartitionPolicy.INITIAL;

    private static List<PKey> keys(int... values) {
        return IntStream.of(values).mapToObj(PKey::new).toList();
    }

    private Member hostAs(Access access) {
        return Values.member(fabric.portGuid("host"), access);
    }

    private Partition define(int key, Member... members) {
        Partition partition = Partition.of(new PKey(key), "").withMembers(List.of(members));
        policy = policy.with(partition);
        return partition;
    }

    private PartitionReport report() {
        return new PartitionReport(
                topology,
                manager,
                policy,
                inherited,
                id -> Optional.of(new PortKeys(
                        capacities.getOrDefault(id, 8),
                        tables.getOrDefault(id, keys(0xFFFF)),
                        enforcing.contains(id),
                        canEnforce,
                        !restarted.contains(id))));
    }

    /** Writes the plan, as a sweep would, and returns the host's table. */
    private List<PKey> apply() {
        PKeyPlan plan = report().plan();
        tables.putAll(plan.tables());
        enforcing = plan.enforcing();
        return tables.get(host);
    }

    private State state(Partition partition) {
        return report().status(partition, partition.members().get(0)).state();
    }

    @Test
    void aMemberIsAppliedOnceItsPortAndSwitchPortHaveTheKey() {
        Partition partition = define(0x10, hostAs(Access.BOTH));
        assertThat(state(partition)).isEqualTo(State.PENDING);

        tables.put(host, report().plan().tables().get(host));
        assertThat(state(partition)).isEqualTo(State.PENDING);

        assertThat(apply()).isEqualTo(keys(0xFFFF, 0x8010, 0x10)).isEqualTo(tables.get(facingHost));
        assertThat(tables.get(manager)).isEqualTo(keys(0xFFFF));
        assertThat(enforcing).contains(facingHost);
        assertThat(state(partition)).isEqualTo(State.APPLIED);
    }

    @Test
    void theNarrowestMemberCountsAndTheManagerStaysFull() {
        define(0x7FFF);
        define(1, hostAs(Access.LIMITED), Member.of(Keyword.ALL_CAS, Access.FULL));

        assertThat(apply()).isEqualTo(keys(0x7FFF, 1));
        assertThat(tables.get(manager)).isEqualTo(keys(0xFFFF, 0x8001));
        assertThat(tables.get(fabric.portId("sw", 0))).isEqualTo(keys(0x7FFF));
    }

    @Test
    void aFreedSlotIsFilledLast() {
        define(1, hostAs(Access.FULL));
        define(2, hostAs(Access.FULL));
        apply();
        policy = policy.without(new PKey(1));
        define(2, hostAs(Access.LIMITED));
        define(3, hostAs(Access.FULL));

        assertThat(apply()).isEqualTo(keys(0xFFFF, 0, 2, 0x8003));
    }

    @Test
    void onlyTheDefaultKeyMakesWayAtIndex0AndItComesBack() {
        define(5, hostAtIndex0());
        assertThat(apply()).isEqualTo(keys(0x8005, 0xFFFF));

        Partition late = define(2, hostAtIndex0());
        assertThat(apply()).isEqualTo(keys(0x8005, 0xFFFF, 0x8002));
        assertThat(state(late)).isEqualTo(State.INDEX0_TAKEN);

        policy = policy.without(new PKey(5));
        assertThat(apply()).isEqualTo(keys(0x8002, 0xFFFF, 0x8002));

        policy = policy.without(new PKey(2));
        assertThat(apply()).isEqualTo(keys(0xFFFF, 0xFFFF));
    }

    @Test
    void aFullTableKeepsWhatItHas() {
        capacities.put(host, 2);
        define(9, hostAs(Access.FULL));
        apply();
        Partition late = define(1, hostAs(Access.FULL));

        assertThat(apply()).isEqualTo(keys(0xFFFF, 0x8009));
        assertThat(state(late)).isEqualTo(State.TABLE_FULL);
    }

    @Test
    void aSwitchPortWithTooFewSlotsDoesNotEnforce() {
        capacities.put(facingHost, 1);
        Partition partition = define(1, hostAs(Access.FULL));
        apply();

        assertThat(enforcing).doesNotContain(facingHost);
        assertThat(report().status(partition, hostAs(Access.FULL))).isEqualTo(new MemberStatus(State.APPLIED, 1, 1, 1));
    }

    @Test
    void aPortThatIsNotThereIsAbsent() {
        assertThat(state(define(1, Member.of(PortSelector.parse("0xbeef"), Access.FULL))))
                .isEqualTo(State.ABSENT);
    }

    @Test
    void anotherManagersKeysStayUntilTheyAreClaimed() {
        tables.put(host, keys(0x8044, 0x7FFF));
        tables.put(manager, keys(0x7FFF));
        define(1, hostAs(Access.FULL));

        assertThat(apply()).isEqualTo(keys(0x8044, 0x7FFF, 0x8001));
        assertThat(tables.get(facingHost)).containsAll(tables.get(host));
        assertThat(tables.get(manager)).isEqualTo(keys(0xFFFF));
        assertThat(state(policy.find(PKey.DEFAULT).orElseThrow())).isEqualTo(State.KEPT);
        assertThat(report().plan().disputed()).containsExactlyElementsOf(keys(0x44, 0x7FFF));

        policy = policy.claiming(report().plan().disputed());
        assertThat(apply()).isEqualTo(keys(0xFFFF, 0xFFFF, 0x8001));
        assertThat(report().plan().kept()).isEmpty();
    }

    @Test
    void whatAPortStartsWithIsNobodysChoice() {
        restarted = Set.of(host);
        tables.put(host, keys(0x7FFF));

        assertThat(apply()).isEqualTo(keys(0xFFFF));
    }

    @Test
    void aRestartDoesNotLiftAnotherManagersLimit() {
        inherited = Set.of(Partition.DEFAULT_KEY);
        tables.put(host, keys(0x7FFF));
        apply();
        restarted = Set.of(host);
        tables.put(host, keys(0xFFFF));

        assertThat(apply()).isEqualTo(keys(0x7FFF));
    }

    @Test
    void aKeyThatAHostGaveItselfDoesNotPassItsSwitchPort() {
        define(1);
        apply();
        tables.put(host, keys(0xFFFF, 0x8001, 0x8044));

        assertThat(apply()).isEqualTo(keys(0xFFFF, 0, 0x8044));
        assertThat(tables.get(facingHost)).isEqualTo(keys(0xFFFF));
    }

    @Test
    void noChangeMovesATenantsKeyAndASecondPlanChangesNothing() {
        Random random = new Random(1);
        for (int step = 0; step < 3000; step++) {
            capacities.put(host, 2 + step / 500);
            int key = 1 + random.nextInt(5);
            Member member = new Member(
                    hostAs(Access.FULL).ports(),
                    List.of(Access.values()).get(random.nextInt(3)),
                    random.nextInt(4) == 0,
                    "");
            define(key, random.nextBoolean() ? new Member[] {member} : new Member[0]);
            List<PKey> before = new ArrayList<>(tables.getOrDefault(host, List.of()));

            List<PKey> after = apply();

            assertThat(after).contains(PKey.DEFAULT).hasSizeLessThanOrEqualTo(capacities.get(host));
            for (PKey held : before) {
                if (held.isValid() && !held.equals(PKey.DEFAULT) && after.contains(held)) {
                    assertThat(after.get(before.indexOf(held)))
                            .as("%s to %s", before, after)
                            .isEqualTo(held);
                }
            }
            assertThat(apply()).as("after %s", before).isEqualTo(after);
        }
    }

    private Member hostAtIndex0() {
        return new Member(hostAs(Access.FULL).ports(), Access.FULL, true, "");
    }

    @Test
    void aSwitchThatHasTablesButChecksNoPacketLeavesItsMembersUnenforced() {
        Partition partition = define(0x10, hostAs(Access.FULL));
        apply();
        assertThat(report().status(partition, partition.members().get(0)).unenforced())
                .isZero();

        canEnforce = false;

        assertThat(report().status(partition, partition.members().get(0)).unenforced())
                .isOne();
    }

    @Test
    void aRemovalIsPendingUntilBothThePortAndItsSwitchPortHaveLostTheKey() {
        PKey key = define(0x10, hostAs(Access.FULL)).key();
        apply();
        define(0x10);
        assertThat(report().pendingRemovals(key)).containsExactly(host);

        tables.put(host, keys(0xFFFF));
        assertThat(report().pendingRemovals(key)).containsExactly(host);

        apply();
        assertThat(report().pendingRemovalCount()).isZero();
    }

    @Test
    void aHostCannotLiftAnotherManagersLimitByWritingItsOwnTable() {
        inherited = Set.of(Partition.DEFAULT_KEY);
        tables.put(host, keys(0x7FFF));
        apply();

        tables.put(host, keys(0xFFFF));

        assertThat(apply()).isEqualTo(keys(0x7FFF));
    }
}
