package dev.heddle.app.cli;

import dev.heddle.app.client.command.NodesCommand;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine;

/** The subcommands by name. picocli takes long to read one, so it is given only the one that was typed. */
final class Subcommands {
    /** In the order of the help. */
    private static final Map<String, Class<?>> ALL = new LinkedHashMap<>();

    static {
        ALL.put("serve", ServeCommand.class);
        ALL.put("route", RouteCommand.class);
        ALL.put("verify", VerifyCommand.class);
        ALL.put("generate", GenerateCommand.class);
        ALL.put("import", ImportCommand.class);

        ALL.put("nodes", NodesCommand.class);
    }

    private Subcommands() {}

    /** Whether the command asks a running manager. */
    static boolean isClient(String name) {
        Class<?> command = ALL.get(name);
        return command != null && command.getPackageName().startsWith("dev.heddle.app.client");
    }

    /** The help, and the suggestion for a mistyped name, need them all. */
    static void addTo(CommandLine heddle, String... args) {
        Class<?> typed = args.length == 0 ? null : ALL.get(args[0]);
        if (typed == null) {
            ALL.forEach(heddle::addSubcommand);
        } else {
            heddle.addSubcommand(args[0], typed);
        }
    }
}
