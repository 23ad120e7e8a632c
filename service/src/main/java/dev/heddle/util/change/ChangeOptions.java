package dev.heddle.util.change;

import java.util.function.Supplier;

/**
 * How a change is to be made.
 *
 * @param validateOnly answer as if it had been made, and change nothing
 * @param etag the state that the caller has seen, or empty to change any state
 */
public record ChangeOptions(boolean validateOnly, String etag) {
    public static final ChangeOptions APPLY = new ChangeOptions(false, "");
    public static final ChangeOptions VALIDATE = new ChangeOptions(true, "");

    public void requireCurrent(Supplier<String> currentEtag) {
        if (!etag.isEmpty() && !etag.equals(currentEtag.get())) {
            throw new RefusedException(
                    RefusedException.Reason.STALE, "the etag is out of date: read the resource again");
        }
    }
}
