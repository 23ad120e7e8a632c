package dev.heddle.snapshot;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that the first reader works out, so that a sweep does not pay for what nobody asks. */
final class Lazy<T> {
    private final Supplier<T> source;
    private volatile @Nullable T value;

    Lazy(Supplier<T> source) {
        this.source = source;
    }

    T get() {
        T known = value;
        return known != null ? known : compute();
    }

    private synchronized T compute() {
        T known = value;
        if (known == null) {
            known = source.get();
            value = known;
        }
        return known;
    }
}
