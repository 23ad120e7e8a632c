package dev.heddle.rpc;

import dev.heddle.api.v1.ErrorReason;
import dev.heddle.sim.Simulator;
import dev.heddle.snapshot.Snapshot;
import dev.heddle.subnet.Subnet;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The subnets of this process, by name. It exists before Spring does, since they sweep while that starts. */
public final class Subnets implements AutoCloseable {
    public static final String FIRST = "default";
    public static final String NAME_RULE = "use up to 63 small letters, digits and hyphens, and begin with a letter";

    private static final Pattern NAME = Pattern.compile("[a-z]([a-z0-9-]{0,61}[a-z0-9])?");

    private final NavigableMap<String, Entry> byName = new ConcurrentSkipListMap<>();
    private final List<Listener> listeners = new ArrayList<>();
    private volatile long revision;

    /** Hears of every subnet that comes or goes. */
    public interface Listener {
        void added(Subnet subnet);

        void removed(Subnet subnet);
    }

    public static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    /** Takes over a subnet, and closes it when it is removed. */
    public synchronized void add(Subnet subnet, @Nullable Simulator simulator) {
        if (byName.putIfAbsent(subnet.name(), new Entry(subnet, simulator)) != null) {
            throw Errors.of(ErrorReason.ALREADY_EXISTS, "there is a subnet '" + subnet.name() + "' already");
        }
        changed();
        listeners.forEach(listener -> listener.added(subnet));
    }

    public void remove(String name) {
        Entry entry;
        synchronized (this) {
            entry = byName.remove(name);
            if (entry == null) {
                return;
            }
            changed();
            listeners.forEach(listener -> listener.removed(entry.subnet));
        }
        entry.subnet.close();
    }

    /** The listener first hears of those that are there already. */
    public synchronized void listen(Listener listener) {
        listeners.add(listener);
        all().forEach(listener::added);
    }

    Subnet get(ResourceName name) {
        return entry(name).subnet;
    }

    /** The subnet as it is now. */
    View view(ResourceName name) {
        return entry(name).view();
    }

    /** Absent once the subnet has been removed. */
    public Optional<View> view(String name) {
        return Optional.ofNullable(byName.get(name)).map(Entry::view);
    }

    /** By name. */
    public List<Subnet> all() {
        return byName.values().stream().map(entry -> entry.subnet).toList();
    }

    /** The fabric behind a subnet, unless that is reached through libibumad. */
    public Optional<Simulator> simulator(String name) {
        return Optional.ofNullable(byName.get(name)).map(entry -> entry.simulator);
    }

    /** Rises when a subnet comes or goes. */
    long revision() {
        return revision;
    }

    @Override
    public void close() {
        byName.keySet().forEach(this::remove);
    }

    private synchronized void changed() {
        revision++;
    }

    private Entry entry(ResourceName name) {
        Entry entry = byName.get(name.subnet());
        if (entry == null) {
            throw Errors.notFound(
                    name.field(),
                    "there is no subnet '" + name.subnet() + "'; the subnets are "
                            + String.join(", ", byName.keySet()));
        }
        return entry;
    }

    private static final class Entry {
        final Subnet subnet;
        final @Nullable Simulator simulator;

        private final Revisions revisions = new Revisions();

        /** Weak, so that an old snapshot does not live on for the sake of its indexes. */
        private volatile WeakReference<View> latest = new WeakReference<>(null);

        Entry(Subnet subnet, @Nullable Simulator simulator) {
            this.subnet = subnet;
            this.simulator = simulator;
        }

        View view() {
            Snapshot now = subnet.snapshot();
            View view = latest.get();
            if (view == null || !view.snapshot().equals(now)) {
                view = new View(subnet, now, revisions);
                latest = new WeakReference<>(view);
            }
            return view;
        }
    }
}
