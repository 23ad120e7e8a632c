package dev.heddle.manager.subnet;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.sim.Simulator;
import dev.heddle.util.change.RefusedException;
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

    @GuardedBy("this")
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
            throw new RefusedException(
                    RefusedException.Reason.ALREADY_EXISTS, "there is a subnet '" + subnet.name() + "' already");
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

    /** Absent once it has been removed. */
    public Optional<Subnet> find(String name) {
        return Optional.ofNullable(byName.get(name)).map(Entry::subnet);
    }

    /** By name. */
    public List<Subnet> all() {
        return byName.values().stream().map(entry -> entry.subnet).toList();
    }

    /** The fabric behind a subnet, unless that is reached through libibumad. */
    public Optional<Simulator> simulator(String name) {
        return Optional.ofNullable(byName.get(name)).map(entry -> entry.simulator);
    }

    /** Whether a subnet is a simulation beside the first, in which faults are made on purpose. */
    public boolean isRehearsal(Subnet subnet) {
        return !subnet.name().equals(FIRST) && simulator(subnet.name()).isPresent();
    }

    /** Rises when a subnet comes or goes. */
    public long revision() {
        return revision;
    }

    @Override
    public void close() {
        byName.keySet().forEach(this::remove);
    }

    private synchronized void changed() {
        revision++;
    }

    private record Entry(Subnet subnet, @Nullable Simulator simulator) {}
}
