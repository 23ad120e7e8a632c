package dev.heddle.policy.aliases;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.GuidInfo;
import dev.heddle.ib.port.Ticker;
import dev.heddle.model.fabric.Alias;
import dev.heddle.model.fabric.Aliases;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The owner of one subnet's alias GUIDs. The SA changes them, the sweep's thread reads and writes the ports' tables, and
 * readers take a view. Nothing is stored: a new master reads the tables of running ports, once a request depends on them.
 */
public final class AliasRegistry {
    /** A port that fails so many readings holds up only the requests about itself. */
    private static final int AWAITED_READINGS = 2;

    private static final int MAX_READINGS = 5;

    private static final Duration TIME_TO_CONFIRM = Duration.ofMinutes(1);

    private final Ticker ticker;
    private final PortBacklog unread;
    private final PortBacklog unwritten;
    private final Map<Guid, Set<Integer>> unwrittenBlocks = new HashMap<>();
    private final FormerAliases former;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    /** Those that were found in a table and have not been registered since, each with the time of that reading. */
    private final Map<Guid, Long> unconfirmed = new HashMap<>();

    /** By port, what its table held although another port had it. */
    private final Map<Guid, List<Alias>> contested = new HashMap<>();

    private final Queue<Alias> ended = new ConcurrentLinkedQueue<>();
    private boolean readingWanted;
    private volatile Aliases view = Aliases.NONE;
    private volatile boolean anyUnread;
    private final AtomicLong readings = new AtomicLong();

    public AliasRegistry(Ticker ticker) {
        this.ticker = ticker;
        unread = new PortBacklog(ticker);
        unwritten = new PortBacklog(ticker);
        former = new FormerAliases(ticker);
    }

    public Aliases view() {
        return view;
    }

    /** The listener hears that there is work for the SA or the sweep's thread, and must not block. */
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** Whether the port has yet to acknowledge the block that holds an alias. */
    public synchronized boolean isPending(Alias alias) {
        return unwrittenBlocks.getOrDefault(alias.port(), Set.of()).contains(blockOf(alias));
    }

    public synchronized int pendingPorts() {
        return unwrittenBlocks.size();
    }

    /** Gives a port an alias in place of any at that index. It does nothing if the GUID is registered elsewhere. */
    public synchronized void register(Alias alias) {
        Alias holder = view.find(alias.guid()).orElse(null);
        if (!alias.equals(holder)) {
            if (holder != null && !unconfirmed.containsKey(alias.guid())) {
                return;
            }
            view.find(alias.guid()).ifPresent(this::delete);
            view.at(alias.port(), alias.index()).ifPresent(this::delete);
            view = view.with(alias);
            former.release(alias.guid());
            oweBlock(alias.port(), blockOf(alias));
        }
        unconfirmed.remove(alias.guid());
    }

    /** Of two tables that hold one GUID, one is left over from before it moved. Only its true host registers it again. */
    public synchronized boolean prevails(Alias alias) {
        return unconfirmed.containsKey(alias.guid())
                && contested.getOrDefault(alias.port(), List.of()).contains(alias);
    }

    /** Whether an alias was found in a table, and its host has had time to register it again but has not. */
    public synchronized boolean isUnclaimed(Guid guid) {
        Long found = unconfirmed.get(guid);
        return found != null && ticker.nanos() - found >= TIME_TO_CONFIRM.toNanos();
    }

    public synchronized void delete(Alias alias) {
        if (view.find(alias.guid()).filter(alias::equals).isPresent()) {
            end(alias);
            oweBlock(alias.port(), blockOf(alias));
        }
    }

    /** The P_Keys that a port needs to take a GUID with which another has lately left. */
    public synchronized List<PKey> keysNeededFor(Guid guid, Guid port) {
        return former.keysNeededFor(guid, port);
    }

    /** The aliases that have ended since the last call. */
    public List<Alias> takeEnded() {
        if (ended.isEmpty()) {
            return List.of();
        }
        List<Alias> taken = new ArrayList<>();
        for (Alias alias; (alias = ended.poll()) != null; ) {
            taken.add(alias);
        }
        return taken;
    }

    /** For a manager that is no longer master. The ports that wait to be read stay, as the next term may have begun. */
    public synchronized void clear() {
        view.all().forEach(this::end);
        unwrittenBlocks.keySet().forEach(unwritten::remove);
        unwrittenBlocks.clear();
        contested.clear();
        readingWanted = false;
    }

    /** Notes a port that was running before this master saw it, and so may have aliases. */
    public synchronized void foundRunning(Guid port) {
        former.takeBlocks(port);
        unread.add(port);
        anyUnread = true;
    }

    /** Notes a port whose link has just come up. It starts without aliases, whatever its table holds. */
    public synchronized void cameUp(Guid port, List<PKey> lastKeys) {
        left(port, lastKeys);
        former.takeBlocks(port).forEach(block -> oweBlock(port, block));
    }

    public synchronized void left(Guid port, List<PKey> lastKeys) {
        for (Alias alias : view.of(port)) {
            delete(alias);
            former.reserve(alias, lastKeys);
        }
        Set<Integer> blocks = unwrittenBlocks.remove(port);
        if (blocks != null) {
            former.noteBlocks(port, blocks);
            unwritten.remove(port);
        }
        contested.remove(port);
        noteRead(port);
    }

    /** Whether there are ports whose aliases are not known. It does not wait for the monitor. */
    public boolean anyUnread() {
        return anyUnread;
    }

    /** Changes when a request that had to wait for a table may go on. */
    public long readings() {
        return readings.get();
    }

    /** Has all tables read, this port's first. Returns whether its aliases are not known yet. */
    public synchronized boolean awaitsTableOf(Guid port) {
        wantReading();
        unread.hurry(port);
        return unread.contains(port);
    }

    /** Has all tables read. Returns whether a GUID that no port is known to have may yet turn up. */
    public synchronized boolean awaitsTables() {
        wantReading();
        return unread.anyBelow(AWAITED_READINGS);
    }

    /** Zero or less if a table is to be read or written now; {@link Long#MAX_VALUE} if none waits. */
    public synchronized long nanosUntilDue() {
        return Math.min(unwritten.nanosUntilDue(), readingWanted ? unread.nanosUntilDue() : Long.MAX_VALUE);
    }

    public synchronized List<Guid> dueForReading(int most) {
        return readingWanted ? unread.due(most) : List.of();
    }

    /**
     * Takes a port's table as it was read, but for the blocks that are about to be written.
     *
     * @param found the aliases in the table
     * @return those that are left out, since another port or index has their GUID
     */
    public synchronized List<Alias> adopt(Guid port, List<Alias> found) {
        view.of(port).stream()
                .filter(alias -> !isPending(alias) && !found.contains(alias))
                .forEach(this::end);
        List<Alias> duplicates = new ArrayList<>();
        for (Alias alias : found) {
            if (isPending(alias) || view.at(port, alias.index()).isPresent()) {
                continue;
            }
            if (view.find(alias.guid()).isPresent()) {
                duplicates.add(alias);
            } else {
                view = view.with(alias);
                unconfirmed.put(alias.guid(), ticker.nanos());
                former.release(alias.guid());
            }
        }
        contested.compute(port, (key, earlier) -> duplicates.isEmpty() ? null : duplicates);
        noteRead(port);
        return List.copyOf(duplicates);
    }

    /** Returns whether that was the last attempt, after which the port counts as having no further aliases. */
    public synchronized boolean readingFailed(Guid port) {
        boolean last = unread.fail(port) >= MAX_READINGS;
        if (last) {
            unread.remove(port);
        }
        announceReading();
        return last;
    }

    public synchronized List<Guid> dueForWriting(int most) {
        return unwritten.due(most);
    }

    /** By number, the blocks that a port has yet to acknowledge. */
    public synchronized SortedMap<Integer, GuidInfo> unwrittenBlocks(Guid port) {
        SortedMap<Integer, GuidInfo> blocks = new TreeMap<>();
        unwrittenBlocks.getOrDefault(port, Set.of()).forEach(block -> blocks.put(block, view.block(port, block)));
        return blocks;
    }

    /** Takes the blocks that a port has acknowledged. One that has changed meanwhile stays to be written. */
    public synchronized void written(Guid port, Map<Integer, GuidInfo> blocks) {
        Set<Integer> owed = unwrittenBlocks.get(port);
        if (owed != null) {
            owed.removeIf(block -> view.block(port, block).equals(blocks.get(block)));
            unwritten.remove(port);
            if (owed.isEmpty()) {
                unwrittenBlocks.remove(port);
            } else {
                unwritten.add(port);
            }
        }
    }

    /** Returns how often the port has now failed in a row. It is tried again for as long as it stays. */
    public synchronized int writingFailed(Guid port) {
        return unwritten.fail(port);
    }

    private void wantReading() {
        if (!readingWanted) {
            readingWanted = true;
            listeners.forEach(Runnable::run);
        }
    }

    private void noteRead(Guid port) {
        if (unread.remove(port)) {
            announceReading();
        }
    }

    private void announceReading() {
        anyUnread = !unread.isEmpty();
        readings.incrementAndGet();
        listeners.forEach(Runnable::run);
    }

    private void end(Alias alias) {
        view = view.without(alias.guid());
        unconfirmed.remove(alias.guid());
        ended.add(alias);
    }

    private void oweBlock(Guid port, int block) {
        unwrittenBlocks.computeIfAbsent(port, any -> new TreeSet<>()).add(block);
        unwritten.add(port);
        listeners.forEach(Runnable::run);
    }

    private static int blockOf(Alias alias) {
        return alias.index() / GuidInfo.GUIDS_PER_BLOCK;
    }
}
