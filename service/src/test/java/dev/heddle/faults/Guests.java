package dev.heddle.faults;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.Capability;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.groups.Membership;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** Starts and stops virtual functions during a storm, with dice of its own. */
final class Guests {
    private static final int WITHIN_MILLIS = 20_000;
    private static final int CAPACITY = 20;

    private final Scenario scenario;
    private final Simulator sim;

    /** By port and index, the GUID that each running function asks for; zero for any. */
    private final Map<PortId, Map<Integer, Guid>> running = new LinkedHashMap<>();

    private final Map<PortId, Set<Integer>> stopped = new HashMap<>();

    Guests(Scenario scenario, long seed) {
        this.scenario = scenario;
        this.sim = scenario.sim;
        Random random = new Random(seed ^ 0xA11A5);
        long lastGuid = 0xAA00_0000L;
        for (EndPort port : sim.topology().endPorts()) {
            // Nothing can make any other host tell a new master of its groups, or of a GUID that was never written.
            if (port.node().isHostAdapter() && sim.portInfo(port.id()).has(Capability.CLIENT_REREGISTRATION)) {
                sim.controls().setGuidCapacity(port.id(), CAPACITY);
                running.put(port.id(), new TreeMap<>());
                stopped.put(port.id(), new HashSet<>());
                for (int index = 1 + random.nextInt(CAPACITY); index < CAPACITY; index += 1 + random.nextInt(9)) {
                    schedule(random, port.id(), index, random.nextBoolean() ? Guid.ZERO : new Guid(++lastGuid));
                }
            }
        }
    }

    private void schedule(Random random, PortId port, int index, Guid guid) {
        int start = 1 + random.nextInt(2) * random.nextInt(WITHIN_MILLIS / 2);
        sim.schedule(Duration.ofMillis(start), () -> {
            scenario.note(port + " starts virtual function " + index + " as " + guid);
            sim.hosts().addVirtualFunction(port, index, guid);
            running.get(port).put(index, guid);
        });
        if (random.nextInt(3) == 0) {
            sim.schedule(Duration.ofMillis(start + 1L + random.nextInt(WITHIN_MILLIS / 2)), () -> {
                scenario.note(port + " stops virtual function " + index);
                sim.hosts().removeVirtualFunction(port, index);
                running.get(port).remove(index);
                stopped.get(port).add(index);
            });
        }
    }

    /** Every function works, and the master has it at its port and in its group. */
    List<String> differences(Subnet master) {
        List<String> wrong = new ArrayList<>();
        running.forEach((port, wanted) -> {
            Guid own = sim.topology().port(port).orElseThrow().guid();
            Map<Integer, Guid> working = sim.hosts().virtualFunctions(port);
            Map<Integer, Guid> known = new TreeMap<>();
            master.aliases().view().of(own).forEach(alias -> known.put(alias.index(), alias.guid()));
            Map<Integer, Guid> held = new TreeMap<>(sim.aliases(port));
            // A master that ends between a Delete and its Set leaves the GUID in the table.
            List.of(known, held).forEach(table -> table.keySet().removeAll(stopped.get(port)));
            Set<Guid> joined = master.membership()
                    .groups()
                    .find(Membership.BROADCAST)
                    .flatMap(group -> group.member(own))
                    .map(member -> member.aliases().keySet())
                    .orElse(Set.of());
            if (!working.keySet().equals(wanted.keySet())
                    || !known.equals(working)
                    || !held.equals(working)
                    || !joined.containsAll(working.values())) {
                wrong.add("aliases: " + port + " wants " + wanted + ", runs " + working + " and holds " + held
                        + "; the master has " + known + ", of which " + joined + " have joined");
            }
        });
        if (master.aliases().pendingPorts() > 0) {
            wrong.add("aliases: " + master.aliases().pendingPorts() + " ports are still to be written");
        }
        return wrong;
    }
}
