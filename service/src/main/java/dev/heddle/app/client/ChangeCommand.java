package dev.heddle.app.client;

import io.grpc.StatusRuntimeException;
import java.time.Duration;
import picocli.CommandLine.Option;

/** A client command that changes something, and can be tried first. */
public abstract class ChangeCommand extends ClientCommand {
    @Option(names = "--dry-run", order = 99, description = "Say what would happen, and change nothing.")
    private boolean dryRun;

    protected final boolean dryRun() {
        return dryRun;
    }

    /** Chooses between "Drained" and "Would drain". */
    protected final String did(String done, String toDo) {
        return dryRun ? "Would " + toDo : done;
    }

    @Override
    protected Duration usualTimeout() {
        return LONG_TIMEOUT;
    }

    @Override
    protected final CommandFailure explain(StatusRuntimeException error) {
        CommandFailure failure = super.explain(error);
        return failure.status() == ExitStatus.UNREACHABLE && !dryRun
                ? CommandFailure.unreachable(failure.getMessage() + ". The change may have been made")
                : failure;
    }
}
