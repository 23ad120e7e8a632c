package dev.heddle.faults;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.state.OfflineImport;
import dev.heddle.manager.subnet.ForeignPort;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.model.Values;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PortSelector;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/** A manager of another make with tenants of its own, which nobody imports. It had the fabric first, and may return. */
final class ForeignMaster {
    static final PKey TENANT = new PKey(0x70);

    final ManagerProcess process;
    final Set<Guid> members = new TreeSet<>();

    ForeignMaster(Scenario scenario, PortId at, SubnetSettings settings, Random random) {
        scenario.sim.topology().endPorts().stream()
                .filter(port -> port.node().isHost() && random.nextBoolean())
                .forEach(port -> members.add(port.guid()));
        Partition tenant = Partition.of(TENANT, "theirs")
                .withIpoib(true)
                .withQos(Mtu.BYTES_1024, Rate.GBPS_10, 0)
                .withMembers(members.stream()
                        .map(port -> Values.member(port, Access.FULL))
                        .toList());
        Partition closed = Partition.of(PKey.DEFAULT, Partition.DEFAULT_NAME)
                .withMembers(List.of(Member.of(PortSelector.Keyword.ALL, Access.LIMITED)));
        FaultyDatabase own = new FaultyDatabase();
        OfflineImport.store(own.contents(), List.of(tenant, closed), Map.of(), false);
        process = new ManagerProcess(scenario, at, settings, own, ForeignPort::new);
    }
}
