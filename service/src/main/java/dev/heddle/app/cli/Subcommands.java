package dev.heddle.app.cli;

import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.command.AckCommands;
import dev.heddle.app.client.command.AliasesCommand;
import dev.heddle.app.client.command.BackupCommand;
import dev.heddle.app.client.command.CableCommands;
import dev.heddle.app.client.command.DrainCommand;
import dev.heddle.app.client.command.DrainsCommand;
import dev.heddle.app.client.command.EventsCommand;
import dev.heddle.app.client.command.ExportOpenSmCommand;
import dev.heddle.app.client.command.ForgetCommand;
import dev.heddle.app.client.command.GroupsCommand;
import dev.heddle.app.client.command.HopsCommand;
import dev.heddle.app.client.command.JobCommands;
import dev.heddle.app.client.command.KeysCommand;
import dev.heddle.app.client.command.LftCommand;
import dev.heddle.app.client.command.LinkCommand;
import dev.heddle.app.client.command.LinksCommand;
import dev.heddle.app.client.command.MemberCommands;
import dev.heddle.app.client.command.MissingCommand;
import dev.heddle.app.client.command.NodesCommand;
import dev.heddle.app.client.command.PartitionCommands;
import dev.heddle.app.client.command.PathCommand;
import dev.heddle.app.client.command.QosCommands;
import dev.heddle.app.client.command.ReachCommand;
import dev.heddle.app.client.command.ReloadCommand;
import dev.heddle.app.client.command.SettingsCommand;
import dev.heddle.app.client.command.StatusCommand;
import dev.heddle.app.client.command.SweepCommand;
import dev.heddle.app.client.command.SweepsCommand;
import dev.heddle.app.client.command.TakeoverCommands;
import dev.heddle.app.client.command.TreeCommand;
import dev.heddle.app.client.command.UndrainCommand;
import dev.heddle.app.client.command.WhatIfCommand;
import dev.heddle.app.client.command.WhoamiCommand;
import dev.heddle.app.client.command.WhyCommand;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;

/** The subcommands by name. picocli takes long to read one, so it is given only the one that was typed. */
final class Subcommands {
    /** The flags of {@link ClientCommand} that take a value. */
    private static final Set<String> CLIENT_FLAGS =
            Set.of("--url", "--subnet", "--token-file", "--ca-cert", "--cert", "--key", "--timeout");

    /** By their words, in the order of the help. */
    private static final Map<String, Class<?>> ALL = new LinkedHashMap<>();

    static {
        ALL.put("serve", ServeCommand.class);
        ALL.put("route", RouteCommand.class);
        ALL.put("verify", VerifyCommand.class);
        ALL.put("generate", GenerateCommand.class);
        ALL.put("import", ImportCommand.class);
        ALL.put("restore", RestoreCommand.class);

        ALL.put("status", StatusCommand.class);
        ALL.put("why", WhyCommand.class);
        ALL.put("events", EventsCommand.class);
        ALL.put("nodes", NodesCommand.class);
        ALL.put("aliases", AliasesCommand.class);
        ALL.put("links", LinksCommand.class);
        ALL.put("link", LinkCommand.class);
        ALL.put("missing", MissingCommand.class);
        ALL.put("forget", ForgetCommand.class);
        ALL.put("ack", AckCommands.Ack.class);
        ALL.put("unack", AckCommands.Unack.class);
        ALL.put("acks", AckCommands.ListAll.class);
        ALL.put("path", PathCommand.class);
        ALL.put("reach", ReachCommand.class);
        ALL.put("lft", LftCommand.class);
        ALL.put("hops", HopsCommand.class);
        ALL.put("groups", GroupsCommand.class);
        ALL.put("tree", TreeCommand.class);
        ALL.put("sweep", SweepCommand.class);
        ALL.put("sweeps", SweepsCommand.class);
        ALL.put("what-if", WhatIfCommand.class);
        ALL.put("drain", DrainCommand.class);
        ALL.put("undrain", UndrainCommand.class);
        ALL.put("drains", DrainsCommand.class);
        ALL.put("partition", PartitionCommands.class);
        ALL.put("partition list", PartitionCommands.ListAll.class);
        ALL.put("partition show", PartitionCommands.Show.class);
        ALL.put("partition of", PartitionCommands.OfHost.class);
        ALL.put("partition create", PartitionCommands.Create.class);
        ALL.put("partition set", PartitionCommands.Update.class);
        ALL.put("partition delete", PartitionCommands.Delete.class);
        ALL.put("partition add", MemberCommands.Add.class);
        ALL.put("partition remove", MemberCommands.Remove.class);
        ALL.put("partition move", MemberCommands.Move.class);
        ALL.put("partition mend", MemberCommands.Mend.class);
        ALL.put("partition import", TakeoverCommands.Import.class);
        ALL.put("confirm", TakeoverCommands.Confirm.class);
        ALL.put("qos", QosCommands.class);
        ALL.put("qos list", QosCommands.ListAll.class);
        ALL.put("qos import", QosCommands.Import.class);
        ALL.put("qos export", QosCommands.Export.class);
        ALL.put("qos clear", QosCommands.Clear.class);
        ALL.put("job", JobCommands.class);
        ALL.put("job list", JobCommands.ListAll.class);
        ALL.put("job show", JobCommands.Show.class);
        ALL.put("job create", JobCommands.Create.class);
        ALL.put("job renew", JobCommands.Renew.class);
        ALL.put("job delete", JobCommands.Delete.class);
        ALL.put("job optimize", JobCommands.Optimize.class);
        ALL.put("cable", CableCommands.class);
        ALL.put("cable list", CableCommands.ListAll.class);
        ALL.put("cable cut", CableCommands.Cut.class);
        ALL.put("cable slow", CableCommands.Slow.class);
        ALL.put("cable restore", CableCommands.Restore.class);
        ALL.put("whoami", WhoamiCommand.class);
        ALL.put("settings", SettingsCommand.class);
        ALL.put("reload", ReloadCommand.class);
        ALL.put("keys", KeysCommand.class);
        ALL.put("export-opensm", ExportOpenSmCommand.class);
        ALL.put("backup", BackupCommand.class);
        ALL.put("completion", CompletionCommand.class);
    }

    private Subcommands() {}

    /** Whether the command asks a running manager. */
    static boolean isClient(String name) {
        Class<?> command = ALL.get(name);
        return command != null && ClientCommand.class.isAssignableFrom(ALL.getOrDefault(name + " list", command));
    }

    /**
     * Puts a command's words first, so that {@code heddle --url URL status} works too, and supplies those that may be
     * left out: {@code serve} of the whole, and {@code list} of a group.
     */
    static List<String> inOrder(String... args) {
        if (args.length == 0) {
            return List.of("serve");
        }
        List<String> rest = new ArrayList<>(List.of(args));
        String command = takeWord(rest);
        if (command.equals("help")) {
            rest.add("--help");
            return inOrder(rest.toArray(String[]::new));
        }
        if (command.equals("partitions") || command.equals("jobs")) {
            command = command.substring(0, command.length() - 1);
        }
        if (ALL.containsKey(command + " list")) {
            String action = takeWord(rest);
            boolean help = rest.contains("--help") || rest.contains("-h");
            if (!action.isEmpty() || !help) {
                rest.add(0, action.isEmpty() ? "list" : action);
            }
        }
        if (!command.isEmpty()) {
            rest.add(0, command);
        }
        return rest;
    }

    /** Removes the first word that follows any flags that all client commands share; empty if there is none. */
    private static String takeWord(List<String> args) {
        for (int at = 0; at < args.size(); at++) {
            String word = args.get(at);
            if (!word.startsWith("-") && !word.isEmpty()) {
                return args.remove(at);
            } else if (CLIENT_FLAGS.contains(word)) {
                at++;
            } else if (!word.equals("--json") && !CLIENT_FLAGS.contains(word.split("=", 2)[0])) {
                break;
            }
        }
        return "";
    }

    /** Adds the command that was typed, or else all, which the help and the suggestion for a mistyped name need. */
    static void addTo(CommandLine heddle, List<String> args) {
        if (!args.equals(List.of("--version"))) {
            addTo(heddle, "", args);
        }
    }

    private static void addTo(CommandLine parent, String prefix, List<String> args) {
        boolean typed = !args.isEmpty() && !args.get(0).contains(" ") && ALL.containsKey(prefix + args.get(0));
        for (Map.Entry<String, Class<?>> entry : ALL.entrySet()) {
            String name = entry.getKey().startsWith(prefix) ? entry.getKey().substring(prefix.length()) : " ";
            if (typed ? name.equals(args.get(0)) : !name.contains(" ")) {
                CommandLine command = new CommandLine(entry.getValue());
                parent.addSubcommand(name, command);
                addTo(command, entry.getKey() + " ", typed ? args.subList(1, args.size()) : List.of());
            }
        }
    }
}
