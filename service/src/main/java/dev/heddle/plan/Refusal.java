package dev.heddle.plan;

import dev.heddle.verify.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * Why an engine's routes are not the ones in use.
 *
 * @param verdict on its tables; null if it declined the fabric or failed
 */
public record Refusal(
        String engine, String reason, @Nullable Verdict verdict) {
    @Override
    public String toString() {
        return engine + ": " + reason;
    }
}
