package dev.heddle.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heddle.app.client.ClientProcess;
import dev.heddle.app.client.Invocation;
import dev.heddle.app.client.Printer;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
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
        description = "An InfiniBand subnet manager.")
public record Heddle(Map<String, String> environment, Clock clock, Writer out) implements Invocation {

    public static void main(String[] args) {
        if (Subcommands.isClient(Subcommands.inOrder(args).get(0))) {
            ClientProcess.prepare();
        }
        Writer out = new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8));
        System.exit(new Heddle(System.getenv(), Clock.system(ZoneId.systemDefault()), out).run(parser -> {}, args));
    }

    /** @param setUp may give the parser other writers than the process's */
    public int run(Consumer<CommandLine> setUp, String... args) {
        List<String> words = Subcommands.inOrder(args);
        CommandLine parser = commandLine(words);
        setUp.accept(parser);
        return parser.execute(words.toArray(String[]::new));
    }

    /** A parser that knows as many subcommands as these arguments need. */
    CommandLine commandLine(List<String> args) {
        CommandLine heddle = new CommandLine(this);
        Subcommands.addTo(heddle, args);
        // picocli reads @NAME as a file of arguments, but a node's name or a reason may begin so.
        heddle.setExpandAtFiles(args.isEmpty() || !Subcommands.isClient(args.get(0)));
        return heddle.setParameterExceptionHandler(Heddle::explainUsage).setCaseInsensitiveEnumValuesAllowed(true);
    }

    /** The whole help would push the cause off the screen. */
    private static int explainUsage(ParameterException mistake, String[] args) {
        CommandLine command = mistake.getCommandLine();
        PrintWriter err = command.getErr();
        err.println("heddle: " + Printer.safe(String.valueOf(mistake.getMessage())) + "; see '"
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
