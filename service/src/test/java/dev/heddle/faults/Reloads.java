package dev.heddle.faults;

import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.manager.sweep.SweepSettings;
import dev.heddle.model.topology.Link;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.plan.SubnetPolicy;
import dev.heddle.plan.routing.PortPreferences;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;

/** Gives the managers other engines, port preferences, QoS and priorities during a storm, with dice of its own. */
final class Reloads {
    private static final List<String> ENGINES = List.of("auto", "updn", "minhop", "nue", "dfsssp", "lash");
    private static final int WITHIN_MILLIS = 20_000;

    private Reloads() {}

    static void schedule(Scenario scenario, long seed) {
        Random random = new Random(~seed);
        Random forPorts = new Random(seed * 31 + 7);
        for (int i = 1 + random.nextInt(6); i > 0; i--) {
            ManagerProcess manager = scenario.managers.get(random.nextInt(scenario.managers.size()));
            String engine = ENGINES.get(random.nextInt(ENGINES.size()));
            int vls = 1 + random.nextInt(4);
            int priority = random.nextInt(2);
            PortPreferences ports = preferences(scenario.sim.topology().links(), forPorts);
            scenario.sim.schedule(Duration.ofMillis(random.nextInt(WITHIN_MILLIS)), () -> {
                scenario.note(manager + " reloads: " + engine + ", QoS on " + vls + " VLs, priority " + priority + ", "
                        + ports);
                manager.reload(old -> {
                    RoutingPolicy routing = old.sweeps().routing();
                    SweepSettings sweeps = TestSettings.withQos(
                                    old.sweeps(), Bench.withQos(vls).sweeps().qos())
                            .withRouting(routing.withEngines(List.of(engine))
                                    .withOptions(routing.options().withPreferences(ports)));
                    return TestSettings.withCandidacy(
                            old.withSweeps(sweeps), TestSettings.withPriority(old.candidacy(), priority));
                });
            });
        }
    }

    private static PortPreferences preferences(List<Link> links, Random random) {
        if (links.isEmpty() || random.nextBoolean()) {
            return PortPreferences.NONE;
        }
        Supplier<Link> any = () -> links.get(random.nextInt(links.size()));
        Link weighted = any.get();
        return new PortPreferences(
                List.of(any.get().a().node(), any.get().b().node()),
                List.of(any.get().a()),
                Map.of(weighted.a(), 2 + random.nextInt(8), weighted.b(), 1 + random.nextInt(8)));
    }

    /** The master's plan follows its latest settings, except where it keeps another manager's tables. */
    static List<String> differences(Scenario scenario) {
        return scenario.managers.stream()
                .flatMap(manager -> manager.subnet().stream())
                .filter(subnet -> subnet.snapshot()
                        .subnetPlan()
                        .map(SubnetPlan::policy)
                        .filter(policy -> !follows(policy, subnet.settings().sweeps(), scenario.foreign != null))
                        .isPresent())
                .map(subnet -> subnet.name() + " does not follow its settings")
                .toList();
    }

    private static boolean follows(SubnetPolicy policy, SweepSettings settings, boolean mayKeepQos) {
        return policy.routes().policy().engines().equals(settings.routing().engines())
                && policy.routes().policy().options().equals(settings.routing().options())
                && (policy.qos() == null ? mayKeepQos : policy.qos().equals(settings.qos()));
    }
}
