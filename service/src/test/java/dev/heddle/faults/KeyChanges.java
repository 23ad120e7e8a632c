package dev.heddle.faults;

import dev.heddle.ib.mad.PortInfo;
import dev.heddle.manager.mkey.KeySecret;
import dev.heddle.manager.mkey.Keys;
import dev.heddle.manager.mkey.ManagementKey;
import dev.heddle.model.topology.EndPort;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** Changes the M_Keys during a storm, on one manager after the other and in either order, with dice of its own. */
final class KeyChanges {
    private static final int WITHIN_MILLIS = 20_000;
    private static final Duration AFTER_THE_STORM = Duration.ofSeconds(45);

    private final Scenario scenario;
    private final ManagementKey wanted;

    KeyChanges(Scenario scenario, long seed) {
        this.scenario = scenario;
        Random random = new Random(seed * 31 + 7);
        int first = random.nextInt(Keys.ALL.size());
        KeySecret from = Keys.ALL.get(first);
        KeySecret to = Keys.ALL.get((first + 1 + random.nextInt(Keys.ALL.size() - 1)) % Keys.ALL.size());
        ManagementKey before = Keys.key(from, random.nextInt(3));
        wanted = Keys.key(to, random.nextInt(3), from);
        scenario.note("keys: from " + before + " to " + wanted);
        for (ManagerProcess manager : scenario.managers) {
            manager.reload(old -> Keys.with(old, before));
            scenario.sim.schedule(Duration.ofMillis(random.nextInt(WITHIN_MILLIS)), () -> {
                scenario.note(manager + " reloads its keys");
                manager.reload(old -> Keys.with(old, wanted));
            });
        }
        scenario.sim.schedule(AFTER_THE_STORM, () -> resetFormerImpostors(List.of(from, to)));
    }

    /** A node that posed as another has that one's key. Real ones are reset to change their GUID, and these must be too. */
    private void resetFormerImpostors(List<KeySecret> secrets) {
        List<EndPort> ports = scenario.sim.topology().endPorts();
        for (EndPort port : ports) {
            long held = scenario.sim.portInfo(port.id()).get(PortInfo.M_KEY);
            if (secrets.stream()
                    .filter(KeySecret::isPerPort)
                    .anyMatch(secret -> ports.stream()
                            .anyMatch(other ->
                                    !other.guid().equals(port.guid()) && secret.keyOf(other.guid()) == held))) {
                scenario.note("reboot " + port.node().guid() + ", which has another's key");
                scenario.sim.controls().reboot(port.node().guid());
            }
        }
    }

    /** The hardware has the new keys, and the master knows that it has. */
    List<String> differences() {
        List<String> wrong = Keys.lacking(scenario.sim, wanted).stream()
                .map(port -> "keys: " + port.id() + " has another M_Key or level")
                .toList();
        return !wrong.isEmpty()
                ? wrong
                : scenario.managers.stream()
                        .filter(ManagerProcess::believesItIsMaster)
                        .flatMap(manager -> manager.subnet().stream())
                        .flatMap(master -> master.keys().census().pending().stream())
                        .filter(pending ->
                                scenario.sim.topology().port(pending.port()).isPresent())
                        .map(pending -> "keys: the master believes " + pending)
                        .toList();
    }
}
