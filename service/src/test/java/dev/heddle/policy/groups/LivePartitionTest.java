package dev.heddle.policy.groups;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static dev.heddle.policy.groups.IpoibBench.TENANT_BROADCAST;
import static dev.heddle.policy.groups.IpoibBench.group;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.ib.Guid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.PKey;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.util.change.RefusedException;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Partitions that change while their hosts run IPoIB. */
class LivePartitionTest {
    private final IpoibBench site = new IpoibBench();
    private final Bench bench = site.bench;
    private final Subnet master = site.bringUp(SubnetStores.none());

    @ParameterizedTest
    @ValueSource(strings = {",mtu=5", ",rate=7", ",sl=1", ",Q_Key=0x1234"})
    void allIpGroupsAndTheirMembersFollowTheBroadcastGroup(String flag) {
        site.configure(master, "", "");
        PortId late = site.tenants.get(5);
        bench.sim.controls().powerOff(late.node());
        bench.settle();

        site.configure(master, "", flag);
        bench.sim.controls().powerOn(late.node());
        site.letHostsJoin();

        site.assertHostsHaveIp(master);
        assertThat(site.hosts
                        .memberships(site.tenants.get(0))
                        .get(TENANT_BROADCAST)
                        .get(McMemberRecord.SL))
                .isEqualTo(group(master, TENANT_BROADCAST).parameters().sl());
        assertThat(Bench.messages(master, EventType.JOIN_REFUSED)).isEmpty();
    }

    @Test
    void aMemberWhoseLinkCannotCarryTheNewRateLeavesThePartitionsGroupsAndIsReported() {
        PortId slow = site.tenants.get(1);
        bench.sim.controls().degrade(slow, LinkWidth.X4, LinkSpeed.SDR);
        site.configure(master, "", "");
        site.assertHostsHaveIp(master);

        site.configure(master, "", ",rate=7");

        assertThat(site.hosts.unsettled()).containsExactly(slow);
        assertThat(master.membership().groups().all())
                .filteredOn(group -> group.member(site.guid(slow)).isPresent())
                .isNotEmpty()
                .allMatch(group -> group.parameters().pKey().equals(PKey.DEFAULT));
        assertThat(Bench.messages(master, EventType.JOIN_REFUSED))
                .singleElement()
                .asString()
                .contains("link runs at 10 Gb/s, group needs 40");
    }

    @Test
    void aHostShowsThatItsGroupsAreNotThoseOfTheSa() {
        site.configure(master, "", "");

        master.partitions().replaceAll(site.partitions("", ",mtu=5"), APPLY);

        assertThat(site.disagreements(master, site.tenants.get(0)))
                .anyMatch(text -> text.contains(TENANT_BROADCAST + " as") && text.contains("the SA has"));
    }

    /** One host is slow to take its key, so the others ask long before the sweep ends. */
    @Test
    void aJoinThatFollowsTheWriteOfItsKeyAtOnceSucceeds() {
        Guid slow = site.tenants.get(5).node();
        bench.sim.controls().silence(slow, true);
        bench.sim.schedule(Duration.ofMillis(300), () -> bench.sim.controls().silence(slow, false));

        site.configure(master, "", "");

        assertThat(Bench.messages(master, EventType.JOIN_REFUSED)).isEmpty();
        site.assertHostsHaveIp(master);
    }

    @Test
    void anImportOfMoreGroupsThanTheSwitchesHoldIsRefused() {
        master.membership().limitMlids(1024);
        String text = IntStream.rangeClosed(1, 1200)
                .mapToObj(key -> "P" + key + "=" + key + ",ipoib : ;")
                .collect(Collectors.joining("\n"));
        PartitionPolicy before = master.partitions().policy();

        assertThatThrownBy(() -> master.partitions()
                        .replaceAll(PartitionFile.parse("text", text).partitions(), APPLY))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("1201", "1024");
        assertThat(master.partitions().policy()).isEqualTo(before);
    }
}
