package dev.heddle.plan.routing.engine;

import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.engine.auto.AutoEngine;
import dev.heddle.plan.routing.engine.dor.DimensionOrderEngine;
import dev.heddle.plan.routing.engine.file.FileEngine;
import dev.heddle.plan.routing.engine.ftree.FatTreeEngine;
import dev.heddle.plan.routing.engine.lash.LashEngine;
import dev.heddle.plan.routing.engine.minhop.MinHopEngine;
import dev.heddle.plan.routing.engine.nue.NueEngine;
import dev.heddle.plan.routing.engine.sssp.DfssspEngine;
import dev.heddle.plan.routing.engine.sssp.Priorities;
import dev.heddle.plan.routing.engine.sssp.SsspEngine;
import dev.heddle.plan.routing.engine.torus.Torus2QosEngine;
import dev.heddle.plan.routing.engine.updown.DownUpEngine;
import dev.heddle.plan.routing.engine.updown.UpDownEngine;
import java.util.List;
import java.util.function.Function;

/** Makes engines from the names that OpenSM gives them. */
public final class EngineCatalogue {
    private record Entry(String name, Function<EngineOptions, Engine> factory) {}

    private static final List<Entry> ENTRIES = List.of(
            new Entry(AutoEngine.NAME, options -> new AutoEngine(fatTree(options), options.torus())),
            new Entry(MinHopEngine.NAME, options -> new MinHopEngine(options.preferences())),
            new Entry(UpDownEngine.NAME, options -> new UpDownEngine(options.roots(), options.preferences())),
            new Entry(DownUpEngine.NAME, options -> new DownUpEngine(options.preferences())),
            new Entry(FatTreeEngine.NAME, EngineCatalogue::fatTree),
            new Entry(DimensionOrderEngine.NAME, options -> new DimensionOrderEngine()),
            new Entry(LashEngine.NAME, options -> new LashEngine()),
            new Entry(Torus2QosEngine.NAME, options -> new Torus2QosEngine(options.torus())),
            new Entry(SsspEngine.NAME, options -> new SsspEngine(priorities(options))),
            new Entry(DfssspEngine.NAME, options -> new DfssspEngine(priorities(options))),
            new Entry(NueEngine.NAME, options -> new NueEngine()),
            new Entry(FileEngine.NAME, options -> new FileEngine(options.tables())));

    private EngineCatalogue() {}

    public static List<String> names() {
        return ENTRIES.stream().map(Entry::name).toList();
    }

    /**
     * The name as the catalogue spells it, given in any letter case.
     *
     * @throws IllegalArgumentException if no engine has this name
     */
    public static String canonicalName(String name) {
        return entry(name).name();
    }

    /** @throws IllegalArgumentException if no engine has this name */
    public static Engine create(String name, EngineOptions options) {
        Function<EngineOptions, Engine> factory = entry(name).factory();
        return options.groups().isEmpty()
                ? factory.apply(options)
                : task -> factory.apply(
                                options.groups().addTo(options, task.graph().topology()))
                        .route(task);
    }

    private static Priorities priorities(EngineOptions options) {
        return Priorities.of(options.computeNodes(), options.ioNodes());
    }

    private static FatTreeEngine fatTree(EngineOptions options) {
        return new FatTreeEngine(options.roots(), options.computeNodes(), options.ioNodes());
    }

    private static Entry entry(String name) {
        return ENTRIES.stream()
                .filter(entry -> entry.name().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "there is no routing engine '" + name + "': choose from " + String.join(", ", names())));
    }
}
