package dev.heddle.app.cli;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code heddle completion}. The script is made from the commands themselves, so it cannot fall behind them. */
@Command(
        name = "completion",
        description = "Print a script by which bash or zsh completes commands and flags.",
        footer = "%nPut this in ~/.bashrc or ~/.zshrc:  source <(heddle completion)")
final class CompletionCommand implements Callable<Integer> {
    private enum Shell {
        BASH,
        ZSH;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Parameters(arity = "0..1", paramLabel = "SHELL", description = "bash or zsh. One script serves both.")
    @SuppressWarnings("UnusedVariable") // People expect to name their shell, and another than these must be refused.
    private Shell shell = Shell.BASH;

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    private CommandSpec spec;

    @Override
    public Integer call() {
        CommandLine whole = ((Heddle) spec.root().userObject()).commandLine(List.of());
        PrintWriter out = spec.commandLine().getOut();
        out.print(AutoComplete.bash("heddle", whole));
        out.flush();
        return ExitCode.OK;
    }
}
