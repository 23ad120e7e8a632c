package dev.heddle.app.cli;

import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.StoreException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that works on files and starts no server. Whatever stops it is one line, and exit status 2. */
abstract class OfflineCommand implements Callable<Integer> {
    /** The input was understood, and the answer is no. */
    static final int UNSOUND = 1;

    static final String TOPOLOGY_FILES = "The output of ibnetdiscover or iblinkinfo, a .lst file, or an ibsim file.";

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    private CommandSpec spec;

    abstract int run(PrintWriter out) throws IOException;

    @Override
    public final Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        try {
            int status = run(out);
            return out.checkError() ? fail("cannot write to standard output") : status;
        } catch (IllegalArgumentException | RefusedException | StoreException e) {
            return fail(String.valueOf(e.getMessage()));
        } catch (AccessDeniedException e) {
            return fail("no permission to write " + e.getFile());
        } catch (FileAlreadyExistsException e) {
            return fail(e.getFile() + " is in the way");
        } catch (NoSuchFileException e) {
            return fail("cannot make " + e.getFile());
        } catch (IOException e) {
            return fail("cannot write: " + e.getMessage());
        } catch (OutOfMemoryError e) {
            return fail("this fabric needs a larger heap: start Java with -Xmx4g or more");
        }
    }

    private int fail(String problem) {
        warn(problem);
        return ExitCode.USAGE;
    }

    final void warn(String text) {
        err().println("heddle: " + text);
    }

    final PrintWriter err() {
        return spec.commandLine().getErr();
    }
}
