package dev.heddle.app.client.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.app.client.CommandFailure;
import java.util.List;

/** Opens the reading of a command's targets to the fuzzer. */
public final class TargetTexts {
    private TargetTexts() {}

    public static void read(String text) {
        try {
            for (String name : Targets.split(List.of(text))) {
                assertThat(Targets.asPorts(name).stream().limit(3)).allMatch(port -> port.endsWith("]"));
                assertThat(Targets.asSlurmList(name).stream().limit(3)).noneMatch(String::isEmpty);
            }
        } catch (CommandFailure refusal) {
            // The one way in which the client may refuse.
        }
    }
}
