package dev.heddle.policy.partition;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.RandomAccess;
import java.util.Set;
import java.util.TreeMap;

/**
 * A partition's members: one for each selector, widest first. An edit searches for what it touches and shares the
 * rest, so a large partition is neither sorted nor hashed again.
 */
public final class Members extends AbstractList<Member> implements RandomAccess {
    public static final Members NONE = new Members(List.of());

    private static final Comparator<Member> ORDER = Comparator.comparing(Member::ports, PortSelector.WIDEST_FIRST);

    private final List<Member> sorted;

    private Members(List<Member> sorted) {
        this.sorted = sorted;
    }

    /** Of two with one selector, the later is kept. */
    public static Members of(Collection<Member> members) {
        if (members instanceof Members same) {
            return same;
        }
        Map<PortSelector, Member> distinct = new TreeMap<>(PortSelector.WIDEST_FIRST);
        members.forEach(member -> distinct.put(member.ports(), member));
        return new Members(List.copyOf(distinct.values()));
    }

    @Override
    public Member get(int index) {
        return sorted.get(index);
    }

    @Override
    public int size() {
        return sorted.size();
    }

    public Optional<Member> find(PortSelector ports) {
        int index = indexOf(ports);
        return index < 0 ? Optional.empty() : Optional.of(get(index));
    }

    /** Those that stand for many ports, or for the manager's. */
    public List<Member> keywords() {
        return sorted.stream()
                .takeWhile(member -> member.ports() instanceof PortSelector.Keyword)
                .toList();
    }

    Members plus(Collection<Member> added) {
        List<Member> merged = new ArrayList<>(size() + added.size());
        int copied = 0;
        for (Member member : of(added)) {
            int index = indexOf(member.ports());
            int place = index < 0 ? -index - 1 : index;
            merged.addAll(sorted.subList(copied, place));
            merged.add(member);
            copied = index < 0 ? place : place + 1;
        }
        merged.addAll(sorted.subList(copied, size()));
        return new Members(merged);
    }

    Members minus(Set<PortSelector> removed) {
        List<Member> rest = new ArrayList<>(size());
        int copied = 0;
        for (int index : removed.stream()
                .mapToInt(this::indexOf)
                .filter(i -> i >= 0)
                .sorted()
                .toArray()) {
            rest.addAll(sorted.subList(copied, index));
            copied = index + 1;
        }
        rest.addAll(sorted.subList(copied, size()));
        return new Members(rest);
    }

    /** Those that the others lack, or have in another form. */
    @SuppressWarnings("ReferenceEquality") // After an edit nearly all are the same objects, and need not be read.
    public List<Member> notIn(Members others) {
        List<Member> missing = new ArrayList<>();
        int next = 0;
        for (Member member : sorted) {
            while (next < others.size() && others.get(next) != member && ORDER.compare(others.get(next), member) < 0) {
                next++;
            }
            if (next < others.size()
                    && (others.get(next) == member || others.get(next).equals(member))) {
                next++;
            } else {
                missing.add(member);
            }
        }
        return missing;
    }

    private int indexOf(PortSelector ports) {
        return Collections.binarySearch(sorted, Member.of(ports, Access.FULL), ORDER);
    }
}
