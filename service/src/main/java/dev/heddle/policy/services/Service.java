package dev.heddle.policy.services;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.sa.ServiceRecord;
import dev.heddle.util.change.Revisions;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An entry of the directory. */
public sealed interface Service {
    Guid port();

    ServiceId id();

    /** The partition in which the service is offered; {@link PKey#NONE} for any. */
    PKey pKey();

    /** Chosen by whoever registered it, so untrusted text. */
    String name();

    /** When the lease ends; null for never. */
    @Nullable
    Instant expiry();

    /**
     * Made through the API, and stored. A port has one for each ID.
     *
     * @param holders how many more times its owner has registered it than left it
     * @param revision of its last stored change
     */
    record Registered(
            Guid port,
            ServiceId id,
            PKey pKey,
            String name,
            String owner,
            int holders,
            @Nullable Instant expiry,
            long revision)
            implements Service {
        public String etag() {
            return Revisions.etag(revision);
        }

        Registered withRevision(long newRevision) {
            return new Registered(port, id, pKey, name, owner, holders, expiry, newRevision);
        }

        Registered held(int count, @Nullable Instant until) {
            return new Registered(port, id, pKey, name, owner, count, until, revision);
        }
    }

    /**
     * Made by a host through the SA. There is one for each ID, GID and P_Key.
     *
     * @param sender the port that set the record, which need not have its GID
     */
    record Announced(
            ServiceRecord content, Guid sender, @Nullable Instant expiry) implements Service {
        @Override
        public Guid port() {
            return content.get(ServiceRecord.SERVICE_GID).guid();
        }

        @Override
        public ServiceId id() {
            return new ServiceId(content.get(ServiceRecord.SERVICE_ID));
        }

        @Override
        public PKey pKey() {
            return new PKey(content.get(ServiceRecord.P_KEY));
        }

        @Override
        public String name() {
            return content.text(ServiceRecord.NAME);
        }
    }
}
