package dev.heddle.web.rpc;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.heddle.manager.health.HealthWatch;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.Subnets;
import java.lang.ref.WeakReference;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Gives calls their {@link View} of a subnet. Calls on one snapshot share a view, and so its indexes. */
@Component
public final class Views {
    private final Subnets subnets;

    private final LoadingCache<Subnet, Latest> latest =
            CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(Latest::new));

    private static final class Latest {
        final Fingerprints revisions = new Fingerprints();
        final HealthWatch health = new HealthWatch();

        /** The view is held weakly, so that an old snapshot does not live on for the sake of its indexes. */
        volatile WeakReference<View> view = new WeakReference<>(null);

        private @Nullable Names names;

        /** Each job makes a new snapshot of the same nodes, and the next job must not wait for new indexes of them. */
        synchronized Names namesIn(Snapshot snapshot) {
            if (names == null || !names.areOf(snapshot.topology(), snapshot.lids())) {
                names = new Names(snapshot.topology(), snapshot.lids());
            }
            return names;
        }
    }

    public Views(Subnets subnets) {
        this.subnets = subnets;
    }

    public Subnets subnets() {
        return subnets;
    }

    Subnet subnet(ResourceName name) {
        return subnets.find(name.subnet())
                .orElseThrow(() -> Errors.notFound(
                        name.field(),
                        "there is no subnet '" + name.subnet() + "'; the subnets are "
                                + subnets.all().stream().map(Subnet::name).collect(Collectors.joining(", "))));
    }

    /** The subnet as it is now. */
    View of(ResourceName name) {
        return of(subnet(name));
    }

    /** Absent once the subnet has been removed. */
    public Optional<View> of(String name) {
        return subnets.find(name).map(this::of);
    }

    HealthWatch healthWatch(Subnet subnet) {
        return latest.getUnchecked(subnet).health;
    }

    private View of(Subnet subnet) {
        Snapshot now = subnet.snapshot();
        Latest last = latest.getUnchecked(subnet);
        View view = last.view.get();
        if (view == null || !view.snapshot().equals(now)) {
            view = new View(subnet, now, last.revisions, last.namesIn(now));
            last.view = new WeakReference<>(view);
        }
        return view;
    }
}
