package dev.heddle.web.rpc;

import com.google.api.HttpBody;
import dev.heddle.api.v1.BackupServiceGrpc.BackupServiceImplBase;
import dev.heddle.api.v1.DownloadBackupRequest;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.manager.state.PolicyProblem;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.store.Database;
import dev.heddle.store.DatabaseBackup;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Streams a copy of the database. It takes no turn of the changes' budget, which a change might then wait for. */
@Component
final class BackupRpc extends BackupServiceImplBase {
    private static final Logger LOG = LoggerFactory.getLogger(BackupRpc.class);

    /** Each holds a connection to the database. */
    private static final int MAX_AT_ONCE = 4;

    private final Database database;
    private final Subnets subnets;
    private final LiveSettings settings;
    private final Streams streams;
    private final Semaphore places = new Semaphore(MAX_AT_ONCE);

    BackupRpc(Database database, Subnets subnets, LiveSettings settings, Streams streams) {
        this.database = database;
        this.subnets = subnets;
        this.settings = settings;
        this.streams = streams;
    }

    @Override
    public void downloadBackup(DownloadBackupRequest request, StreamObserver<HttpBody> caller) {
        // A nightly backup would otherwise replace the last good file by one of an empty or older database.
        subnets.all().stream()
                .flatMap(subnet -> subnet.policyStatus().problems().stream())
                .filter(problem -> problem.kind() == PolicyProblem.Kind.STORE_REPLACED)
                .findFirst()
                .ifPresent(problem -> {
                    throw Errors.of(
                            ErrorReason.NOT_ALLOWED,
                            "no backup is made of a database that has yet to be accepted: " + problem.detail());
                });
        streams.open(caller, outlet -> {
            if (!places.tryAcquire()) {
                throw Errors.of(ErrorReason.BUSY, MAX_AT_ONCE + " backups are under way already");
            }
            try {
                Chunks.send(this::write, "application/gzip", outlet);
            } finally {
                places.release();
            }
            LOG.info("A backup was sent to {}", Caller.name());
        });
    }

    private void write(OutputStream out) throws IOException {
        boolean simulated = subnets.all().stream()
                .allMatch(subnet -> subnets.simulator(subnet.name()).isPresent());
        Instant now = subnets.find(Subnets.FIRST)
                .orElseThrow(Errors::stopping)
                .clock()
                .instant();
        DatabaseBackup.write(database, settings.inForce().version(), now, simulated, out);
    }
}
