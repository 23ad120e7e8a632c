package dev.heddle.util.cache;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The last result of a costly function, kept while what it depends on stays equal. Callers that miss together compute once. */
public final class Memo<T> {
    private record Kept<T>(List<Object> key, T value) {}

    @GuardedBy("this")
    private @Nullable Kept<T> kept;

    /** @param key all that the result depends on, read before it is computed */
    public synchronized T get(List<Object> key, Supplier<T> compute) {
        T value = kept != null && kept.key().equals(key) ? kept.value() : compute.get();
        // The new key takes the place of an equal one, so that the next comparison is by identity.
        kept = new Kept<>(key, value);
        return value;
    }
}
