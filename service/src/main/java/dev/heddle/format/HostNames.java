package dev.heddle.format;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.heddle.ib.Lid;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a list of hosts as Slurm writes it, ranges included: {@code a[01-04,7],b}. */
public final class HostNames {
    private static final int MAX_HOSTS = Lid.LAST_UNICAST;

    /** A node description holds 64 bytes. */
    private static final int MAX_LENGTH = 64;

    private static final Pattern PART = Pattern.compile("\\G(?:(,)|([^,\\[\\]]+)|\\[([^\\[\\]]*)])");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    private HostNames() {}

    /** @throws IllegalArgumentException if the list is malformed, or longer than any subnet */
    public static List<String> expand(String list) {
        List<String> hosts = new ArrayList<>();
        List<String> begun = List.of("");
        String text = list + ",";
        int end = 0;
        for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
            if (part.group(1) != null) {
                begun.stream().filter(name -> !name.isEmpty()).forEach(hosts::add);
                begun = List.of("");
            } else {
                List<String> endings =
                        part.group(2) != null ? List.of(part.group(2).strip()) : numbers(part.group(3));
                requireRoom(hosts.size() + (long) begun.size() * endings.size());
                if (begun.get(0).length() + endings.get(0).length() > MAX_LENGTH) {
                    throw new IllegalArgumentException("a host's name has " + MAX_LENGTH + " characters at most");
                }
                begun = begun.stream()
                        .flatMap(start -> endings.stream().map(start::concat))
                        .toList();
            }
        }
        if (end != text.length() || hosts.isEmpty()) {
            throw new IllegalArgumentException(
                    "must be host names with commas between them, such as node[01-04],login");
        }
        return hosts;
    }

    private static List<String> numbers(String ranges) {
        List<String> numbers = new ArrayList<>();
        for (String text : Splitter.on(',').trimResults().split(ranges)) {
            Matcher range = RANGE.matcher(text);
            int first = range.matches() ? Integer.parseInt(range.group(1)) : -1;
            int last = first < 0 || range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (first < 0 || last < first) {
                throw new IllegalArgumentException("'" + text + "' is neither a number nor a rising range");
            }
            requireRoom(numbers.size() + (long) last - first + 1);
            for (int number = first; number <= last; number++) {
                numbers.add(Strings.padStart(
                        Integer.toString(number), range.group(1).length(), '0'));
            }
        }
        return numbers;
    }

    private static void requireRoom(long hosts) {
        if (hosts > MAX_HOSTS) {
            throw new IllegalArgumentException("names more than the " + MAX_HOSTS + " hosts that a subnet can have");
        }
    }
}
