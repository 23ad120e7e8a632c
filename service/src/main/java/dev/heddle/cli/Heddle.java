package dev.heddle.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code heddle} command. */
@Command(
        name = "heddle",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {RouteCommand.class, VerifyCommand.class, GenerateCommand.class},
        description = "An InfiniBand subnet manager.")
public final class Heddle {
    private Heddle() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Heddle()).execute(args));
    }
}
