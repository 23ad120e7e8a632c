package dev.heddle.stress;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Follows the audit by a stream that it hangs up and resumes, and must get every entry once and in order. */
final class AuditFollower {
    private final Stage stage;
    private long lastSeen;

    AuditFollower(Stage stage) {
        this.stage = stage;
        lastSeen = stage.subnet.events().last();
    }

    void catchUp() {
        List<Long> due = Lists.reverse(stage.subnet
                .events()
                .newestFirst()
                .takeWhile(event -> event.sequence() > lastSeen)
                .filter(event -> event.type() == EventType.CHANGE)
                .map(Event::sequence)
                .toList());
        if (due.isEmpty()) {
            return;
        }
        List<Long> got = new ArrayList<>();
        try (Stream<String> stream = stage.rest.stream(Stage.PATH + "/events:watch?types=CHANGE&afterId=" + lastSeen)
                .body()) {
            // The server sends a comment when it has nothing to say, and one more may open the stream.
            int comments = 0;
            for (Iterator<String> lines = stream.iterator();
                    got.size() < due.size() && comments < 2 && lines.hasNext(); ) {
                String line = lines.next();
                if (line.startsWith("id:")) {
                    got.add(Long.parseLong(line.substring("id:".length()).strip()));
                } else if (line.startsWith(":")) {
                    comments++;
                }
            }
        }
        assertThat(got).as("the audit after " + lastSeen).isEqualTo(due);
        lastSeen = due.get(due.size() - 1);
    }
}
