package dev.heddle.web.ufm;

import dev.heddle.web.rest.HttpTexts;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;

/** Opens the reading of UFM's bodies to the fuzzer. */
public final class UfmTexts {
    private static final List<String> FIELDS = UfmBody.with(UfmBody.MEMBERS, "hosts_names");
    private static final List<Consumer<UfmBody>> READERS = List.of(
            body -> body.key(),
            UfmBody::memberships,
            body -> body.hosts(),
            UfmBody::index0,
            UfmBody::ipoib,
            UfmBody::mtuLimit,
            UfmBody::rateLimit,
            UfmBody::serviceLevel);

    private UfmTexts() {}

    public static void body(String text) {
        for (Consumer<UfmBody> reader : READERS) {
            try {
                reader.accept(UfmBody.read(HttpTexts.withJson(text), FIELDS));
            } catch (StatusRuntimeException refusal) {
                // The one way in which a body may be refused.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
