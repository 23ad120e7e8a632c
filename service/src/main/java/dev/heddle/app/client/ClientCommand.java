package dev.heddle.app.client;

import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * A command that asks a running manager. Whatever stops it is one line on standard error, and an {@link ExitStatus}: a
 * subclass lets a failed call pass, and throws {@link CommandFailure} for reasons of its own.
 */
@Command(sortOptions = false, abbreviateSynopsis = true, usageHelpWidth = 100)
public abstract class ClientCommand implements Callable<Integer> {
    /** For a call that waits for a sweep or a forecast, which on the largest fabrics take minutes. */
    protected static final Duration LONG_TIMEOUT = Duration.ofMinutes(5);

    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    @Option(names = "--json", order = 100, description = "Print the API's JSON.")
    private boolean json;

    @Mixin
    private final ConnectionOptions options = new ConnectionOptions();

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    private CommandSpec spec;

    private @Nullable ManagerConnection connection;

    protected abstract ExitStatus run(Printer out);

    /** The wait for each answer, unless {@code --timeout} is given. */
    protected Duration usualTimeout() {
        return TIMEOUT;
    }

    /** Connects at the first use, so that a mistake in the arguments is reported even while no manager runs. */
    protected final ManagerConnection manager() {
        if (connection == null) {
            connection = options.open(invocation().environment(), usualTimeout());
        }
        return connection;
    }

    /** The next use of {@link #manager} looks for a manager anew. */
    protected final void disconnect() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }

    @Override
    public final Integer call() {
        Printer out = new Printer(
                invocation().out(),
                spec.commandLine().getErr(),
                json,
                new Times(invocation().clock()));
        try {
            ExitStatus status = runAndExplain(out);
            out.flush();
            return status.code();
        } catch (CommandFailure failure) {
            if (failure.status() != ExitStatus.CLOSED_PIPE) {
                out.complain(String.valueOf(failure.getMessage()));
            }
            return failure.status().code();
        } finally {
            disconnect();
        }
    }

    private ExitStatus runAndExplain(Printer out) {
        try {
            return run(out);
        } catch (StatusRuntimeException error) {
            throw explain(error);
        }
    }

    protected CommandFailure explain(StatusRuntimeException error) {
        return CommandFailure.of(error, manager().server());
    }

    private Invocation invocation() {
        return (Invocation) spec.root().userObject();
    }
}
