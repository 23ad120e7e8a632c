package dev.heddle.plan.keys;

import dev.heddle.ib.PKey;
import dev.heddle.policy.partition.Partition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Turns one port's table into one that holds the wanted keys. Connections know a key by its index, so a key that stays
 * keeps every index that it has, and a slot that was just emptied is filled last.
 */
final class Slots {
    private final int capacity;
    private final List<PKey> before;
    private final List<PKey> slots = new ArrayList<>();
    private final Set<PKey> placed = new HashSet<>();
    private int searchFrom;

    /** Keeps what is wanted; a port that goes from limited to full, or back, keeps its index too. */
    Slots(int capacity, List<PKey> present, Collection<PKey> wanted) {
        this.capacity = capacity;
        before = present.subList(0, Math.min(capacity, present.size()));
        Set<PKey> had = new HashSet<>(before);
        for (PKey key : before) {
            PKey other = key.isFull() ? key.limited() : key.full();
            boolean converts = wanted.contains(other) && !had.contains(other);
            slots.add(wanted.contains(key) ? key : converts ? other : PKey.NONE);
        }
        placed.addAll(slots);
    }

    PKey at(int index) {
        return index < slots.size() ? slots.get(index) : PKey.NONE;
    }

    /** Puts a key at index 0, unless the one that is there would find no other slot. */
    void offerFirst(PKey key) {
        PKey displaced = at(0);
        if (capacity == 0 || displaced.equals(key)) {
            return;
        }
        if (displaced.isValid() && slots.lastIndexOf(displaced) == 0) {
            int refuge = freeSlot();
            if (refuge < 0) {
                return;
            }
            set(refuge, displaced);
        }
        set(0, key);
    }

    /** Does nothing if the table is full. */
    void add(PKey key) {
        int index = placed.contains(key) ? -1 : freeSlot();
        if (index >= 0) {
            set(index, key);
        }
    }

    private int freeSlot() {
        for (; searchFrom < capacity; searchFrom++) {
            boolean wasEmpty =
                    searchFrom >= before.size() || !before.get(searchFrom).isValid();
            if (wasEmpty && !at(searchFrom).isValid()) {
                return searchFrom;
            }
        }
        int emptied = slots.indexOf(PKey.NONE);
        return emptied >= 0 ? emptied : secondCopy();
    }

    /** The default key is in two slots once it has returned to index 0. */
    private int secondCopy() {
        int last = slots.lastIndexOf(at(0));
        return last > 0 && at(0).limited().equals(Partition.DEFAULT_KEY) ? last : -1;
    }

    private void set(int index, PKey key) {
        while (slots.size() <= index) {
            slots.add(PKey.NONE);
        }
        slots.set(index, key);
        placed.add(key);
    }

    List<PKey> table() {
        return normalized(slots);
    }

    /** With one spelling for an empty slot, and no empty end. */
    static List<PKey> normalized(List<PKey> table) {
        int end = table.size();
        while (end > 0 && !table.get(end - 1).isValid()) {
            end--;
        }
        return table.stream()
                .limit(end)
                .map(key -> key.isValid() ? key : PKey.NONE)
                .toList();
    }
}
