package dev.heddle.faults;

import dev.heddle.ib.Guid;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.sim.Controls;
import dev.heddle.sim.Faults;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Breaks things at random moments, often in the middle of a sweep, and mends each after a while. */
final class Storm {
    private static final int MAX_OUTAGE_MILLIS = 8000;

    /** No packet outlives a power cut. */
    private static final int MIN_POWER_CUT_MILLIS = 10;

    private final Scenario scenario;
    private final Random random;
    private final Simulator sim;
    private final Controls controls;
    private final List<Node> nodes;
    /** Each cable by the end that never moves, with the end that may. */
    private final Map<PortId, PortId> cables = new TreeMap<>();

    private final Set<Runnable> repairs = new LinkedHashSet<>();
    private final List<Runnable> incidents;
    private int setsUntilIncident;
    private boolean over;
    private boolean databaseIsBusy;

    Storm(Scenario scenario, Random random) {
        this.scenario = scenario;
        this.random = random;
        this.sim = scenario.sim;
        this.controls = sim.controls();
        this.nodes = sim.topology().nodes();
        sim.topology().links().forEach(link -> cables.put(link.b(), link.a()));
        List<Runnable> all = new ArrayList<>(List.of(
                this::cut,
                this::flap,
                this::split,
                this::move,
                this::powerOff,
                this::reboot,
                this::silenceNode,
                this::silencePort,
                this::duplicate,
                this::rename,
                this::spoilMads,
                this::crash,
                this::freeze,
                this::pauseInAChange,
                this::loseDatabase,
                this::cutOffFromDatabase,
                this::stallDatabase,
                this::emptyDatabase,
                this::cutPower,
                this::bringForeignMaster,
                this::sweep,
                scenario.operator::changeSomething,
                scenario.operator::changeSomething));
        if (scenario.oddities.occur()) {
            all.add(this::resetAdapter);
        }
        // A storm of only a few kinds goes deeper into each than one of all kinds would.
        Collections.shuffle(all, random);
        this.incidents = all.subList(0, 2 + random.nextInt(all.size() - 1));
    }

    void rage(Duration length) {
        Runnable unhook = sim.onSet(set -> {
            if (--setsUntilIncident == 0) {
                sim.schedule(Duration.ZERO, this::strike);
            }
        });
        setsUntilIncident = random.nextInt(150);
        for (int i = 3 + random.nextInt(20); i > 0; i--) {
            sim.schedule(Duration.ofNanos(random.nextLong(length.toNanos())), this::strike);
        }
        for (int i = random.nextInt(3) * random.nextInt(10); i > 0; i--) {
            sim.schedule(Duration.ofNanos(random.nextLong(length.toNanos())), scenario.operator::changeSomething);
        }
        sim.runFor(length);
        over = true;
        unhook.run();
        scenario.note("the storm is over");
        List.copyOf(repairs).forEach(this::repair);
    }

    private void strike() {
        if (!over) {
            pick(incidents).run();
            setsUntilIncident = random.nextBoolean() ? 1 + random.nextInt(20) : 0;
        }
    }

    private void cut() {
        cut(List.of(anyCable()));
    }

    private void cut(List<PortId> ends) {
        outage("cut " + ends, () -> ends.forEach(controls::cut), () -> ends.forEach(controls::restore));
    }

    private void flap() {
        PortId end = anyCable();
        scenario.note("flap " + end);
        controls.cut(end);
        controls.restore(end);
    }

    private void split() {
        Set<Guid> side = nodes.stream()
                .filter(node -> random.nextBoolean())
                .map(Node::guid)
                .collect(Collectors.toSet());
        cut(cables.keySet().stream()
                .filter(end -> isSwitch(end)
                        && side.contains(end.node())
                                != side.contains(cables.get(end).node()))
                .toList());
    }

    /** A host moves to any switch, and a trunk to another port of the same one, so the fabric stays in one component. */
    private void move() {
        PortId fixed = anyCable();
        PortId from = cables.get(fixed);
        List<PortId> free = nodes.stream()
                .filter(node ->
                        node.isSwitch() && (!isSwitch(fixed) || node.guid().equals(from.node())))
                .flatMap(node -> IntStream.rangeClosed(1, node.portCount()).mapToObj(n -> new PortId(node.guid(), n)))
                .filter(port -> !cables.containsKey(port) && !cables.containsValue(port))
                .toList();
        if (!free.isEmpty()) {
            PortId to = pick(free);
            scenario.note("move " + from + " to " + to);
            controls.move(from, to);
            cables.put(fixed, to);
        }
    }

    private void powerOff() {
        Guid node = pick(nodes).guid();
        outage("power off " + node, () -> switchOff(node), () -> controls.powerOn(node));
    }

    private void switchOff(Guid node) {
        controls.powerOff(node);
        scenario.grants.noteReset(node);
    }

    /** The database's machine often takes longer to return than the managers'. */
    private void cutPower() {
        if (random.nextBoolean()) {
            loseDatabase();
        }
        scenario.note("power cut");
        nodes.forEach(node -> switchOff(node.guid()));
        nodes.forEach(node -> sim.schedule(
                Duration.ofMillis(MIN_POWER_CUT_MILLIS + random.nextInt(2) * (long) random.nextInt(1500)),
                () -> controls.powerOn(node.guid())));
    }

    private void reboot() {
        Guid node = pick(nodes).guid();
        scenario.note("reboot " + node);
        controls.reboot(node);
        scenario.grants.noteReset(node);
    }

    private void resetAdapter() {
        Guid node = pick(scenario.managers).at.node();
        outage(
                "reset the adapter " + node,
                () -> {
                    controls.removeAdapter(node);
                    scenario.grants.noteReset(node);
                },
                () -> controls.powerOn(node));
    }

    private void silenceNode() {
        Guid node = pick(nodes).guid();
        outage("silence " + node, () -> controls.silence(node, true), () -> controls.silence(node, false));
    }

    private void silencePort() {
        PortId end = anyCable();
        outage("silence " + end, () -> controls.silence(end, true), () -> controls.silence(end, false));
    }

    private void duplicate() {
        Node copy = pick(nodes);
        Guid original = pick(nodes.stream()
                        .filter(node -> node.type() == copy.type())
                        .toList())
                .guid();
        if (copy.ports().stream().noneMatch(port -> scenario.runsManager(new PortId(copy.guid(), port.number())))) {
            scenario.grants.notePose(copy.guid(), original);
            outage(
                    copy.guid() + " poses as " + original,
                    () -> controls.duplicateGuids(copy.guid(), original),
                    () -> controls.duplicateGuids(copy.guid(), copy.guid()));
        }
    }

    private void rename() {
        Guid node = pick(nodes).guid();
        scenario.note("rename " + node);
        controls.describe(node, "renamed " + random.nextInt(100));
    }

    private void spoilMads() {
        double rate = pick(List.of(0.01, 0.05, 0.3));
        Faults faults = pick(List.of(
                Faults.everything(rate),
                Faults.NONE.withLoss(rate, 0),
                Faults.NONE.withLoss(0, 2 * rate),
                Faults.NONE.withDisorder(rate, rate),
                Faults.NONE.withGarbling(rate),
                Faults.NONE.withTraps(1, 0),
                Faults.NONE.withTraps(0, 1)));
        outage(faults.toString(), () -> controls.inject(faults), () -> controls.inject(Faults.NONE));
    }

    private void crash() {
        ManagerProcess manager = pick(scenario.managers);
        outage("crash " + manager, manager::crash, manager::start);
    }

    private void freeze() {
        ManagerProcess manager = pick(scenario.managers);
        outage("freeze " + manager, () -> manager.freeze(true), () -> manager.freeze(false));
    }

    private void loseDatabase() {
        outage("the database is away", () -> scenario.database.away = true, () -> scenario.database.away = false);
    }

    /** A manager that has never read the database has nothing to hold against what it finds. */
    private boolean databaseIsKnown() {
        return scenario.managers.stream().allMatch(manager -> scenario.database.isKnownTo(manager.at));
    }

    private void cutOffFromDatabase() {
        ManagerProcess manager = pick(scenario.managers);
        if (databaseIsKnown()) {
            outage(
                    manager + " cannot reach the database",
                    () -> scenario.database.cutOff(manager.at, true),
                    () -> scenario.database.cutOff(manager.at, false));
        }
    }

    private void stallDatabase() {
        if (!databaseIsBusy) {
            boolean commits = random.nextBoolean();
            databaseOutage(
                    "the next commit stalls, and then " + (commits ? "succeeds" : "fails"),
                    scenario.database::stall,
                    () -> {
                        scenario.database.endStall(commits);
                        scenario.operator.settle(commits);
                        scenario.scheduler.settle(commits);
                    });
            scenario.operator.changeSomething();
        }
    }

    /** A site without partitions accepts an empty database, and what it stored there would be lost with it. */
    private void emptyDatabase() {
        SubnetStores contents = scenario.database.contents();
        if (!databaseIsBusy && databaseIsKnown() && !scenario.operator.policy().isOpen()) {
            databaseOutage(
                    "the database is empty",
                    () -> scenario.database.replaceBy(SubnetStores.none()),
                    () -> scenario.database.replaceBy(contents));
        }
    }

    private void databaseOutage(String what, Runnable begin, Runnable end) {
        databaseIsBusy = true;
        outage(what, begin, () -> {
            end.run();
            databaseIsBusy = false;
        });
    }

    /** The change goes on to the database afterwards, by when another manager may have taken over. */
    private void pauseInAChange() {
        ManagerProcess manager = pick(scenario.managers);
        Duration length = Duration.ofMillis(random.nextInt(MAX_OUTAGE_MILLIS));
        if (!databaseIsBusy) {
            databaseIsBusy = true;
            scenario.database.beforeCommit = () -> {
                scenario.database.beforeCommit = () -> {};
                scenario.note("pause " + manager + " in a change");
                manager.pause(length);
                scenario.note("end of the pause of " + manager);
            };
            manager.subnet().ifPresent(scenario.operator::changeThrough);
            scenario.database.beforeCommit = () -> {};
            databaseIsBusy = false;
        }
    }

    private void bringForeignMaster() {
        if (scenario.foreign != null) {
            outage(
                    "foreign " + scenario.foreign.process + " runs",
                    scenario.foreign.process::start,
                    scenario.foreign.process::stop);
        }
    }

    private void sweep() {
        pick(scenario.managers)
                .subnet()
                .filter(subnet -> subnet.state() == ManagerState.MASTER)
                .ifPresent(subnet -> {
                    SweepKind kind = random.nextBoolean() ? SweepKind.REROUTE : SweepKind.HEAVY;
                    scenario.note(subnet.name() + " is asked for a " + kind + " sweep");
                    subnet.requestSweep(kind, "the operator");
                });
    }

    private void outage(String what, Runnable begin, Runnable end) {
        scenario.note(what);
        begin.run();
        Runnable repair = () -> {
            scenario.note("end of: " + what);
            end.run();
        };
        repairs.add(repair);
        int millis = random.nextInt(random.nextInt(4) == 0 ? 100 : MAX_OUTAGE_MILLIS);
        sim.schedule(Duration.ofMillis(millis), () -> repair(repair));
    }

    private void repair(Runnable repair) {
        if (repairs.remove(repair)) {
            repair.run();
        }
    }

    private PortId anyCable() {
        return pick(List.copyOf(cables.keySet()));
    }

    private boolean isSwitch(PortId port) {
        return sim.topology().node(port.node()).orElseThrow().isSwitch();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
