package dev.heddle.plan.routing.engine.updown;

import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.PortPreferences;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Tiers;
import dev.heddle.util.text.Counted;
import java.util.Arrays;

/** Up/down routing with no roots: a switch is as high as it is far from the nearest host. */
public record DownUpEngine(PortPreferences preferences) implements Engine {
    public static final String NAME = "dnup";

    public DownUpEngine() {
        this(PortPreferences.NONE);
    }

    @Override
    public Routes route(RoutingTask task) {
        int[] heights = Tiers.aboveHosts(task.destinations());
        int ranks = Arrays.stream(heights).max().orElse(0) + 1;
        String explanation = "Ranked switches by their distance from hosts, in " + Counted.of(ranks, "rank") + ".";
        return UpDownEngine.route(task, heights, preferences, new Rationale(NAME, explanation));
    }
}
