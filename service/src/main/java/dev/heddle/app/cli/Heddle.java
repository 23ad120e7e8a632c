package dev.heddle.app.cli;

import java.io.PrintWriter;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code heddle} command. */
@Command(
        name = "heddle",
        mixinStandardHelpOptions = true,
        versionProvider = Heddle.Version.class,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            ServeCommand.class,
            RouteCommand.class,
            VerifyCommand.class,
            GenerateCommand.class,
            ImportCommand.class
        },
        description = "An InfiniBand subnet manager.")
public final class Heddle {
    private Heddle() {}

    public static void main(String[] args) {
        CommandLine heddle = new CommandLine(new Heddle()).setParameterExceptionHandler(Heddle::explainUsage);
        System.exit(args.length == 0 ? heddle.execute("serve") : heddle.execute(args));
    }

    /** The whole help would push the cause off the screen. */
    private static int explainUsage(ParameterException mistake, String[] args) {
        CommandLine command = mistake.getCommandLine();
        PrintWriter err = command.getErr();
        err.println("heddle: " + mistake.getMessage() + "; see '"
                + command.getCommandSpec().qualifiedName() + " --help'");
        UnmatchedArgumentException.printSuggestions(mistake, err);
        return ExitCode.USAGE;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Heddle.class.getPackage().getImplementationVersion();
            return new String[] {"Heddle " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
