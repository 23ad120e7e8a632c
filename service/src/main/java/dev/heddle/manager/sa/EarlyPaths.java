package dev.heddle.manager.sa;

import dev.heddle.format.PrefixRoutes;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.transport.Incoming;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.fabric.Aliases;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Answers for a new master that has no plan yet. It gives the paths that it knows between two ports at work. To all else it
 * stays silent, since a host asks again after a silence, but takes a refusal for the truth.
 */
final class EarlyPaths {
    private final SaContext subnet;
    private @Nullable Snapshot snapshot;
    private Endpoints endpoints = Endpoints.NONE;

    EarlyPaths(SaContext subnet) {
        this.subnet = subnet;
    }

    void follow() {
        Snapshot latest = subnet.early().get().orElse(null);
        if (!Objects.equals(latest, snapshot)) {
            snapshot = latest;
            endpoints = latest == null
                    ? Endpoints.NONE
                    : new Endpoints(latest, Map.of(), guid -> null, () -> Aliases.NONE, () -> PrefixRoutes.NONE);
        }
    }

    Optional<Search<PathRecord>> answer(Incoming request) {
        Mad mad = request.mad();
        long key = mad.get(Sa.SM_KEY);
        Endpoint requester = endpoints.withLid(request.from().lid().value());
        if (snapshot == null
                || requester == null
                || (key != 0 && key != subnet.saKey().value())
                || !mad.hasKnownVersion()
                || !RecordKind.of(mad).equals(Optional.of(RecordKind.PATH))
                || (mad.method() != Method.GET && !Search.wantsTable(mad))) {
            return Optional.empty();
        }
        try {
            return PathRecords.findKnown(new Query(
                    request,
                    requester,
                    key != 0,
                    snapshot,
                    endpoints,
                    subnet.partitions().get()));
        } catch (SaException | MalformedMadException e) {
            return Optional.empty();
        }
    }
}
