package dev.heddle.manager.state;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.QuirkyPort;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.Values;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.partition.MemberEdits;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.policy.partition.Partitions;
import dev.heddle.policy.partition.PortSelector;
import dev.heddle.policy.partition.TenancyProblem;
import dev.heddle.sim.AppliedSet;
import dev.heddle.util.change.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A host with two adapters changes tenants. After every Set, it and its switch ports hold one tenant's key at most. */
class HostMoveTest {
    private static final PKey BLUE = new PKey(0x10);
    private static final PKey RED = new PKey(0x20);

    private final Site site = new Site();
    private final List<PortId> host = List.of(site.member, site.bystander);
    private final List<AppliedSet> inBoth = new ArrayList<>();
    private QuirkyPort port;
    private int keySets;

    /** @param shared how many other partitions the host is in */
    private Subnet startInBlue(String flags, int shared) {
        IntStream.range(0, 2)
                .forEach(i -> site.bench.sim.controls().describe(host.get(i).node(), "gpu01 mlx5_" + i));
        Subnet master = site.start(site.first, site.database, plain -> port = new QuirkyPort(plain));
        String members = site.guid(site.member) + "=full, " + site.guid(site.bystander) + "=full ;\n";
        String file = "blue=0x10" + flags + " : " + members + "red=0x20 : ;\n"
                + IntStream.range(0, shared)
                        .mapToObj(i -> "=" + (0x100 + i) + " : " + members)
                        .collect(Collectors.joining());
        master.partitions().replaceAll(PartitionFile.parse("text", file).partitions(), APPLY);
        site.settle();
        assertThat(tenants()).containsExactly(BLUE);
        site.bench.sim.onSet(set -> {
            keySets += set.attributeId() == PKeyBlock.TYPE.id() ? 1 : 0;
            if (tenants().size() > 1) {
                inBoth.add(set);
            }
        });
        return master;
    }

    private void move(Subnet master) {
        Partitions owner = master.partitions();
        Set<PortSelector> ports =
                host.stream().map(id -> new PortSelector.Port(site.guid(id))).collect(Collectors.toSet());
        owner.updateAll(
                now -> new MemberEdits(owner.seen())
                        .move(
                                now,
                                now.require(BLUE),
                                now.require(RED),
                                ports,
                                master.localPort().guid()),
                APPLY);
    }

    private Set<PKey> tenants() {
        return host.stream()
                .flatMap(id -> Stream.of(id, site.bench.sim.topology().peerOf(id)))
                .flatMap(id -> site.bench.sim.keys(id).stream())
                .map(PKey::limited)
                .filter(key -> key.equals(BLUE) || key.equals(RED))
                .collect(Collectors.toSet());
    }

    private void assertInRed() {
        assertThat(tenants()).containsExactly(RED);
        host.forEach(id -> assertThat(site.keys(id)).contains(RED.full(), Site.LIMITED));
    }

    @AfterEach
    void itWasNeverInBoth() {
        assertThat(inBoth).isEmpty();
    }

    /** With 35 more partitions, the two keys lie in different blocks of the adapters' tables. */
    @ParameterizedTest
    @ValueSource(ints = {0, 35})
    void theNewKeyTakesAnotherSlotThanTheOld(int shared) {
        Subnet master = startInBlue("", shared);
        int slot = site.bench.sim.keys(site.member).indexOf(BLUE.full());

        move(master);
        site.settle();

        assertInRed();
        assertThat(site.bench.sim.keys(site.member).indexOf(RED.full())).isNotEqualTo(slot);
        assertThat(master.partitions().policy().require(BLUE).revision())
                .isEqualTo(master.partitions().policy().require(RED).revision());
        assertThat(site.bench.sim.refusals()).isEmpty();
    }

    /** Each of the four tables is written twice. */
    @ParameterizedTest
    @CsvSource({"0, false", "1, false", "3, true", "4, false", "4, true", "5, true", "7, false"})
    void aManagerThatDiesHalfwayLeavesItToTheNext(int sets, boolean failover) {
        Subnet master = startInBlue(",indx0", 0);
        Subnet standby = failover ? site.start(site.second) : null;
        int[] left = {sets};
        port.loses =
                mad -> left[0] < 0 || (mad.method() == Method.SET && mad.carries(PKeyBlock.TYPE) && left[0]-- == 0);

        move(master);
        site.bench.sim.schedule(Duration.ofMillis(150), () -> site.kill(master));
        site.bench.sim.runFor(Duration.ofMillis(200));
        assertThat(keySets).isEqualTo(sets);
        Subnet next = failover ? standby : site.start(site.first);
        site.settle();

        assertThat(next.state()).isEqualTo(ManagerState.MASTER);
        assertInRed();
        host.forEach(id -> assertThat(site.bench.sim.keys(id).get(0)).isEqualTo(RED.full()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTableThatCannotBeClearedHoldsBackTheWholeHost(boolean ofSwitchPort) {
        Subnet master = startInBlue("", 0);
        PortId stuck = ofSwitchPort ? site.bench.sim.topology().peerOf(site.bystander) : site.bystander;
        DirectedPath path = new Mirror(master.snapshot().fabric()).pathTo(stuck);
        port.loses = mad -> mad.method() == Method.SET
                && mad.carries(PKeyBlock.TYPE)
                && Values.initialPath(mad).equals(path);

        move(master);
        site.settle();

        assertThat(site.bench.sim.keys(stuck)).contains(BLUE.full());
        assertThat(site.keys(site.member)).containsExactly(Site.LIMITED);

        port.loses = mad -> false;
        site.bench.sim.runFor(Duration.ofSeconds(70));

        assertInRed();
    }

    @Test
    void anAdapterThatIsReplacedWhileNoManagerRunsIsAProblemOfTheNext() {
        site.kill(startInBlue("", 0));
        PortId spare = site.bench.hosts().get(3);
        site.bench.sim.controls().powerOff(spare.node());
        site.bench.sim.controls().duplicateGuids(site.member.node(), spare.node());
        site.bench.sim.controls().reboot(site.member.node());

        Subnet next = site.start(site.second);

        assertThat(next.tenancyProblems())
                .singleElement()
                .returns(TenancyProblem.Kind.ADAPTER_REPLACED, TenancyProblem::kind)
                .returns(site.guid(spare), TenancyProblem::port);
        assertThat(Bench.messages(next, EventType.FABRIC_PROBLEM))
                .singleElement()
                .asString()
                .contains("of gpu01");
        assertThat(site.keys(site.member)).containsExactly(Site.LIMITED);
    }

    @Test
    void aMoveThatCannotBeStoredChangesNeitherPartition() {
        Subnet master = startInBlue("", 0);
        site.database.away = true;

        assertThatThrownBy(() -> move(master)).isInstanceOf(StoreException.class);
        site.database.away = false;
        site.settle();

        assertThat(tenants()).containsExactly(BLUE);
        assertThat(master.partitions().policy().require(RED).members()).isEmpty();
    }
}
