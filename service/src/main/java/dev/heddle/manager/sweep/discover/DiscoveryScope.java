package dev.heddle.manager.sweep.discover;

import dev.heddle.model.topology.PortId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where discovery starts to look. It goes on from there to whatever it finds changed.
 *
 * @param everywhere how to look at every switch; absent to look only at the suspects
 * @param suspects ports that are believed to have changed
 */
public record DiscoveryScope(@Nullable DiscoveryDepth everywhere, Set<PortId> suspects) {
    public static final DiscoveryScope EVERYTHING = new DiscoveryScope(DiscoveryDepth.NEIGHBOURS, Set.of());
}
