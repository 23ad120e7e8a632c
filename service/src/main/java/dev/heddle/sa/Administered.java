package dev.heddle.sa;

import dev.heddle.directory.Directory;
import dev.heddle.event.EventLog;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.membership.Membership;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The subnet that an SA serves.
 *
 * @param facts empty while the manager is not master or has not finished its first sweep, when the SA stays silent
 * @param managers this manager and the others that it knows of
 * @param saKey what a request must carry to be trusted; 0 if none is
 */
public record Administered(
        Supplier<Optional<SubnetFacts>> facts,
        Supplier<List<SmInfo>> managers,
        Membership membership,
        Directory directory,
        EventLog events,
        long saKey) {
    /** OpenSM's default, which the diagnostic tools know. */
    public static final long DEFAULT_SA_KEY = 1;

    @Override
    public String toString() {
        return "Administered";
    }
}
