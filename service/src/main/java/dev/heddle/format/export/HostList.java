package dev.heddle.format.export;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;

/** Slurm's short spelling of many names, such as {@code cpu[01-12,15],login}. */
public final class HostList {
    private static final int MAX_DIGITS = 9;

    private HostList() {}

    /** Only a number at the end of a name is folded, which every version of Slurm reads. */
    public static String of(Collection<String> names) {
        Map<String, TreeSet<String>> numbersByPrefix = new TreeMap<>();
        StringJoiner list = new StringJoiner(",");
        for (String name : new TreeSet<>(names)) {
            int start = name.length();
            while (start > 0 && name.length() - start < MAX_DIGITS && Character.isDigit(name.charAt(start - 1))) {
                start--;
            }
            numbersByPrefix
                    .computeIfAbsent(
                            name.substring(0, start),
                            prefix -> new TreeSet<>(
                                    Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder())))
                    .add(name.substring(start));
        }
        numbersByPrefix.forEach((prefix, numbers) -> {
            if (numbers.remove("")) {
                list.add(prefix);
            }
            if (!numbers.isEmpty()) {
                list.add(prefix + (numbers.size() == 1 ? numbers.first() : "[" + ranges(List.copyOf(numbers)) + "]"));
            }
        });
        return list.toString();
    }

    private static String ranges(List<String> numbers) {
        StringJoiner ranges = new StringJoiner(",");
        for (int first = 0, last = 0; first < numbers.size(); first = ++last) {
            while (last + 1 < numbers.size() && numbers.get(last + 1).equals(successor(numbers.get(last)))) {
                last++;
            }
            ranges.add(first == last ? numbers.get(first) : numbers.get(first) + "-" + numbers.get(last));
        }
        return ranges.toString();
    }

    private static String successor(String number) {
        String next = Integer.toString(Integer.parseInt(number) + 1);
        return "0".repeat(Math.max(0, number.length() - next.length())) + next;
    }
}
