package dev.heddle.policy.qos;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.heddle.format.KeywordLine;
import dev.heddle.format.KeywordSections;
import dev.heddle.format.Place;
import dev.heddle.ib.PKey;
import dev.heddle.policy.qos.NumberRanges.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The {@code keyword: value} lines of one port group, level or rule, and the values that they can have. */
final class QosEntries {
    static final long ANY_NUMBER = -1;

    private static final int MAX_KEY = 0xFFFF;

    private final KeywordSections file;
    private final KeywordLine start;
    private final ListMultimap<String, KeywordLine> byKeyword = ArrayListMultimap.create();

    /** Reads the section that has just begun. */
    QosEntries(KeywordSections file, KeywordLine start, String... keywords) {
        this.file = file;
        this.start = start;
        file.read(start, line -> {
            if (!List.of(keywords).contains(line.keyword())) {
                throw KeywordSections.unexpected(line, start, String.join(":, ", keywords) + ":");
            }
            byKeyword.put(line.keyword(), line);
        });
    }

    KeywordLine start() {
        return start;
    }

    List<KeywordLine> all(String keyword) {
        return byKeyword.get(keyword);
    }

    Optional<KeywordLine> optional(String keyword) {
        List<KeywordLine> lines = all(keyword);
        if (lines.size() > 1) {
            throw lines.get(1).error("a " + start.keyword() + " has one '" + keyword + ":' at most");
        }
        return lines.stream().findFirst();
    }

    KeywordLine required(String keyword) {
        return optional(keyword)
                .orElseThrow(() -> start.error("the " + start.keyword() + " has no '" + keyword + ":'"));
    }

    String name(String keyword) {
        KeywordLine line = required(keyword);
        if (line.items().size() > 1) {
            throw line.error("expected one name, not " + Place.quote(line.value()));
        }
        return line.name(line.value());
    }

    String use() {
        return optional("use").map(KeywordLine::remark).orElse("");
    }

    NumberRanges numbers(String keyword, long most) {
        return new NumberRanges(all(keyword).stream()
                .flatMap(line -> spans(file, line, line.value(), keyword, most).stream())
                .toList());
    }

    NumberRanges pKeys() {
        return new NumberRanges(all("pkey").stream()
                .flatMap(line -> keySpans(file, line, line.value()).stream())
                .toList());
    }

    /** Reads a list such as {@code 7-9,11}. */
    static List<Span> spans(KeywordSections file, KeywordLine line, String list, String what, long most) {
        List<Span> spans = new ArrayList<>();
        for (String item : line.items(list)) {
            String[] ends = item.split("-", 2);
            long first = number(file, line, ends[0].strip(), what, most);
            spans.add(Span.between(first, ends.length == 1 ? first : number(file, line, ends[1].strip(), what, most)));
        }
        return spans;
    }

    /** As in OpenSM, each end of a range loses its top bit before the two are put in order. */
    static List<Span> keySpans(KeywordSections file, KeywordLine line, String list) {
        List<Span> keys = new ArrayList<>();
        for (Span span : spans(file, line, list, "a P_Key", MAX_KEY)) {
            PKey first = new PKey((int) span.first());
            PKey last = new PKey((int) span.last());
            Span partitions = Span.between(first.partition(), last.partition());
            if (first.isFull() != last.isFull()) {
                file.warn(
                        line,
                        first + "-" + last + " has the membership bit at one end alone, and so means "
                                + new NumberRanges(List.of(partitions)).inHex(4).get(0));
            }
            keys.add(partitions);
        }
        return keys;
    }

    static long number(KeywordSections file, KeywordLine line, String word, String what, long most) {
        long number = line.number(word, what, most);
        if (word.matches("0\\d+") && number > 7) {
            file.warn(line, word + " begins with 0, so as in OpenSM it is octal for " + number);
        }
        return number;
    }
}
