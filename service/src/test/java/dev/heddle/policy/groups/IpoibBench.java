package dev.heddle.policy.groups;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Capability;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.sim.Audit;
import dev.heddle.sim.GroupValues;
import dev.heddle.sim.SimHosts;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** A simulated fabric whose hosts run IPoIB in every partition that they hold. Hosts 1 to 6 are the tenant's. */
final class IpoibBench {
    static final PKey TENANT = new PKey(0x44);
    static final Gid TENANT_BROADCAST = Gid.ipoibBroadcast(TENANT);

    final Bench bench;
    final SimHosts hosts;
    final List<PortId> tenants;

    IpoibBench() {
        this(new Bench("fattree2:6"));
    }

    IpoibBench(Bench bench) {
        this.bench = bench;
        hosts = bench.sim.hosts();
        tenants = bench.hosts().subList(1, 7);
        hosts.runChildInterfaces(key -> true);
        hosts.start();
    }

    /** Starts a manager without waiting for it. */
    Subnet start(int host, int priority, SubnetStores stores) {
        return bench.start(bench.hosts().get(host), TestSettings.ofPriority(priority), stores);
    }

    Subnet bringUp(SubnetStores stores) {
        return serving(start(0, 1, stores));
    }

    /** Waits until a manager is up, and the hosts have had time to join. */
    Subnet serving(Subnet manager) {
        bench.awaitUp(manager);
        letHostsJoin();
        return manager;
    }

    void letHostsJoin() {
        bench.sim.runFor(Duration.ofSeconds(5));
    }

    /** Imports the default partition and the tenant, each with flags such as {@code ,mtu=5}. */
    void configure(Subnet master, String defaultFlags, String tenantFlags) {
        master.partitions().replaceAll(partitions(defaultFlags, tenantFlags), APPLY);
        letHostsJoin();
    }

    List<Partition> partitions(String defaultFlags, String tenantFlags) {
        String members = tenants.stream().map(host -> guid(host) + "=full").collect(Collectors.joining(","));
        String text = "Default=0x7fff,ipoib" + defaultFlags + " : ALL=full; T=0x44,ipoib" + tenantFlags + " : "
                + members + ";";
        return PartitionFile.parse("text", text).partitions();
    }

    Guid guid(PortId host) {
        return bench.sim.topology().port(host).orElseThrow().guid();
    }

    boolean canRegisterAgain(PortId host) {
        return bench.sim.portInfo(host).has(Capability.CLIENT_REREGISTRATION);
    }

    static Group group(Subnet manager, Gid mgid) {
        return manager.membership().groups().find(mgid).orElseThrow();
    }

    List<String> disagreements(Subnet master, PortId host) {
        return hosts.disagreements(
                host,
                mgid -> master.membership()
                        .groups()
                        .find(mgid)
                        .map(group -> new GroupValues(
                                group.mlid(),
                                group.parameters().mtu(),
                                group.parameters().rate(),
                                group.parameters().qKey())));
    }

    /** Every host is in all its groups as the master has them, and the switches carry their packets. */
    void assertHostsHaveIp(Subnet master) {
        assertThat(hosts.unsettled()).isEmpty();
        assertThat(tenants)
                .allSatisfy(host -> assertThat(hosts.memberships(host)).containsKey(TENANT_BROADCAST));
        assertThat(bench.hosts()).flatMap(host -> disagreements(master, host)).isEmpty();
        assertThat(Audit.of(bench.sim).withGroups(Audit.joinedGroups(bench.sim)).defects())
                .isEmpty();
    }
}
