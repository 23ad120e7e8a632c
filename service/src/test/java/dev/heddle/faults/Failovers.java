package dev.heddle.faults;

import dev.heddle.ib.Lid;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Kills whoever is master, often in the middle of a repair that its standby has not surveyed, and cuts a cable in the gap. */
final class Failovers {
    private static final int WITHIN_MILLIS = 14_000;
    private static final Duration OUTAGE = Duration.ofSeconds(4);

    private final Scenario scenario;
    private final Random random;
    private int setsUntilDeath;

    Failovers(Scenario scenario, long seed) {
        this.scenario = scenario;
        random = new Random(seed * 37 + 11);
        for (int i = 1 + random.nextInt(3); i > 0; i--) {
            scenario.sim.schedule(Duration.ofMillis(random.nextInt(WITHIN_MILLIS)), this::begin);
        }
        scenario.sim.onSet(set -> {
            if (--setsUntilDeath == 0) {
                scenario.sim.schedule(Duration.ZERO, this::killMaster);
            }
        });
    }

    private void begin() {
        if (random.nextBoolean()) {
            killMaster();
        } else {
            setsUntilDeath = 1 + random.nextInt(12);
            cutCable();
            scenario.sim.schedule(Duration.ofSeconds(1), () -> setsUntilDeath = 0);
        }
    }

    private void killMaster() {
        for (ManagerProcess manager : scenario.managers) {
            if (manager.believesItIsMaster()) {
                scenario.note("the master " + manager + " is killed");
                manager.crash();
                scenario.sim.schedule(OUTAGE, manager::start);
            }
        }
        scenario.sim.schedule(Duration.ofMillis(random.nextInt(2500)), this::cutCable);
    }

    /** The storm moves only the first end of a cable. */
    private void cutCable() {
        List<Link> links = scenario.sim.topology().links();
        PortId end = links.get(random.nextInt(links.size())).b();
        scenario.note("cut " + end + " around a failover");
        scenario.sim.controls().cut(end);
        scenario.sim.schedule(OUTAGE, () -> scenario.sim.controls().restore(end));
    }

    /** The entries in which a master that gives a verdict has not the switches' own tables. */
    List<String> differences() {
        List<String> wrong = new ArrayList<>();
        scenario.managers.stream()
                .filter(ManagerProcess::believesItIsMaster)
                .flatMap(manager -> manager.subnet().stream())
                .map(Subnet::snapshot)
                .forEach(snapshot -> snapshot.topology().switches().forEach(sw -> {
                    LinearTable table = snapshot.fabric().lft(sw.guid());
                    IntStream.rangeClosed(1, table.top().value())
                            .filter(lid -> table.port(lid) != scenario.sim.route(sw.guid(), new Lid(lid)))
                            .forEach(lid -> wrong.add("tables: " + sw.guid() + " has another entry for LID " + lid));
                }));
        return wrong;
    }
}
