package dev.heddle.store;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import dev.heddle.ib.Guid;
import dev.heddle.model.traffic.Collective;
import dev.heddle.model.traffic.FlowList;
import dev.heddle.model.traffic.Traffic;
import java.util.List;
import java.util.stream.Stream;

/** A job's traffic as two columns of text: its pattern, and a line for each rail or listed flow. */
final class TrafficColumns {
    private static final String FLOWS = "FLOWS";

    private TrafficColumns() {}

    static String pattern(Traffic traffic) {
        return traffic instanceof Collective collective ? collective.pattern().name() : FLOWS;
    }

    static String text(Traffic traffic) {
        Stream<? extends List<?>> lines = traffic instanceof Collective collective
                ? collective.rails().stream()
                : ((FlowList) traffic).flows().stream().map(flow -> List.of(flow.from(), flow.to(), flow.weight()));
        return lines.map(Joiner.on(' ')::join).collect(joining("\n"));
    }

    /** @throws IllegalArgumentException if Heddle cannot have written it */
    static Traffic read(String pattern, String text) {
        List<List<String>> lines =
                text.lines().map(Splitter.on(' ')::splitToList).toList();
        if (pattern.equals(FLOWS)) {
            return new FlowList(lines.stream().map(TrafficColumns::flow).toList());
        }
        Collective collective = new Collective(
                Collective.Pattern.valueOf(pattern),
                lines.stream()
                        .map(rail -> rail.stream().map(Guid::parse).toList())
                        .toList());
        checkArgument(
                collective.ports().size() == lines.stream().mapToInt(List::size).sum());
        return collective;
    }

    private static FlowList.Flow flow(List<String> words) {
        checkArgument(words.size() == 3);
        return new FlowList.Flow(Guid.parse(words.get(0)), Guid.parse(words.get(1)), Double.parseDouble(words.get(2)));
    }
}
