package dev.heddle.faults;

import dev.heddle.analysis.PathTracer;
import dev.heddle.ib.Lid;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.EndPort;
import dev.heddle.policy.groups.Group;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.sim.Audit;
import dev.heddle.sim.GroupValues;
import dev.heddle.sim.Simulator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What must be true again some time after the last fault. */
final class Convergence {
    private final Scenario scenario;
    private final Simulator sim;

    Convergence(Scenario scenario) {
        this.scenario = scenario;
        this.sim = scenario.sim;
    }

    /** The first kind of thing that is still wrong; empty when nothing is. */
    List<String> shortcomings() {
        List<Subnet> running = scenario.managers.stream()
                .flatMap(manager -> manager.subnet().stream())
                .toList();
        List<ManagerState> states = running.stream().map(Subnet::state).sorted().toList();
        List<Subnet> masters = running.stream()
                .filter(subnet -> subnet.state() == ManagerState.MASTER)
                .toList();
        if (masters.size() != 1
                || Collections.frequency(states, ManagerState.STANDBY) != scenario.managers.size() - 1) {
            return List.of("election: the managers are " + states);
        }
        Subnet master = masters.get(0);
        return Stream.<Supplier<List<String>>>of(
                        () -> view(master),
                        () -> new PolicyAudit(scenario, master).differences(),
                        () -> scenario.scheduler.differences(master),
                        () -> scenario.cables.differences(master),
                        () -> hosts(master),
                        () -> scenario.guests == null ? List.of() : scenario.guests.differences(master),
                        () -> hardware(master),
                        () -> scenario.diagnoses.falseFindings(master),
                        () -> scenario.history.differences(
                                running, scenario.database.contents().history()))
                .map(Supplier::get)
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private List<String> view(Subnet master) {
        Snapshot snapshot = master.snapshot();
        int links = snapshot.topology().links().size();
        if (!snapshot.assessment().up() || links != sim.topology().links().size()) {
            return List.of("view: up " + snapshot.assessment().up() + " with " + links + " links, "
                    + snapshot.assessment().problems());
        }
        if (scenario.oddities.isAnySwitchAdaptive() || snapshot.assessment().adaptiveSwitches() > 0) {
            return List.of("adaptive: a switch still is, or is believed to be: "
                    + snapshot.assessment().problems());
        }
        return snapshot.topology().endPorts().stream()
                .map(port -> Map.entry(port, sim.portInfo(port.id())))
                .filter(entry ->
                        !entry.getValue().lid().equals(entry.getKey().port().lid())
                                || !entry.getValue()
                                        .masterSmLid()
                                        .equals(snapshot.lids()
                                                .lidOf(master.localPort().guid())))
                .map(entry ->
                        "addresses: " + entry.getKey().id() + " has another LID or SM LID than the master believes")
                .toList();
    }

    /** Nothing can make a host without ClientReregister tell a new master of its groups. */
    private List<String> hosts(Subnet master) {
        List<String> wrong = new ArrayList<>();
        sim.hosts()
                .unsettled()
                .forEach(port -> wrong.add("joins: " + port + " still waits, with the keys "
                        + sim.keys(port).stream().filter(PKey::isValid).toList() + " and the groups "
                        + sim.hosts().memberships(port).keySet()));
        for (EndPort port : sim.topology().endPorts()) {
            boolean isHost =
                    port.node().type() == NodeType.ADAPTER && !port.node().isAggregationNode();
            if (isHost && sim.portInfo(port.id()).has(Capability.CLIENT_REREGISTRATION)) {
                sim.hosts()
                        .disagreements(
                                port.id(),
                                mgid -> master.membership().groups().find(mgid).map(Convergence::values))
                        .forEach(disagreement -> wrong.add("groups: " + port.id() + ": " + disagreement));
                sim.hosts().memberships(port.id()).forEach((mgid, record) -> {
                    if (master.membership()
                            .groups()
                            .find(mgid)
                            .filter(group -> group.mlid().value() == record.get(McMemberRecord.MLID))
                            .flatMap(group -> group.member(port.guid()))
                            .isEmpty()) {
                        wrong.add("membership: only " + port.id() + " believes that it is in " + mgid + " as MLID "
                                + new Lid(record.get(McMemberRecord.MLID)));
                    }
                });
            }
        }
        return wrong;
    }

    private static GroupValues values(Group group) {
        GroupParameters parameters = group.parameters();
        return new GroupValues(group.mlid(), parameters.mtu(), parameters.rate(), parameters.qKey());
    }

    private List<String> hardware(Subnet master) {
        PathTracer tracer = master.snapshot().tracer();
        return Audit.of(sim)
                .withServiceLevels(
                        (from, to) -> tracer.summarize(from.value(), to.value()).serviceLevel())
                .withGroups(groups(master))
                .defects()
                .stream()
                .map(defect -> "audit " + defect)
                .toList();
    }

    /** Groups may share an MLID, and then its tree. */
    private static List<Audit.Group> groups(Subnet master) {
        Map<Lid, Audit.Group> trees = new TreeMap<>();
        for (Group group : master.membership().groups().all()) {
            Audit.Group tree = trees.computeIfAbsent(
                    group.mlid(),
                    mlid -> new Audit.Group(mlid, group.parameters().sl(), new HashSet<>(), new HashSet<>()));
            group.members()
                    .forEach(member ->
                            (member.state().receives() ? tree.receivers() : tree.sendOnly()).add(member.port()));
        }
        return List.copyOf(trees.values());
    }
}
