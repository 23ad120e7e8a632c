package dev.heddle.app.client.command;

import static dev.heddle.app.client.command.PartitionCommands.PARTITION;
import static dev.heddle.app.client.command.PartitionCommands.partitions;
import static dev.heddle.app.client.command.PartitionCommands.resource;
import static dev.heddle.app.client.command.PartitionCommands.summary;

import dev.heddle.api.v1.AdapterReplacement;
import dev.heddle.api.v1.AddPartitionMembersRequest;
import dev.heddle.api.v1.MovePartitionMembersRequest;
import dev.heddle.api.v1.MovePartitionMembersResponse;
import dev.heddle.api.v1.Partition;
import dev.heddle.api.v1.PartitionMember;
import dev.heddle.api.v1.RemovePartitionMembersRequest;
import dev.heddle.api.v1.ReplaceAdaptersRequest;
import dev.heddle.api.v1.ReplaceAdaptersResponse;
import dev.heddle.app.client.ChangeCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The subcommands of {@code heddle partition} that change members. Each is one change: all of it, or nothing. */
public final class MemberCommands {
    static final String MEMBERS = "Hosts, Slurm lists, port GUIDs, or keywords such as ALL_CAS.";

    private MemberCommands() {}

    /** How new members belong. */
    static final class Belonging {
        @Option(names = "--limited", description = "They can talk to full members only.")
        private boolean limited;

        @Option(names = "--index0", description = "Put the key first in their tables.")
        private boolean index0;

        List<PartitionMember> of(List<String> names) {
            PartitionMember.Builder member = PartitionMember.newBuilder()
                    .setMembership(limited ? PartitionMember.Membership.LIMITED : PartitionMember.Membership.FULL)
                    .setIndex0(index0);
            return names.stream().map(name -> member.setPorts(name).build()).toList();
        }
    }

    @Command(name = "add", description = "Add members, or change how they belong.")
    public static final class Add extends ChangeCommand {
        @Parameters(index = "0", paramLabel = "PARTITION", description = PARTITION)
        private String name = "";

        @Parameters(index = "1..*", arity = "1..*", paramLabel = "MEMBER", description = MEMBERS)
        private List<String> members = new ArrayList<>();

        @Mixin
        private final Belonging belonging = new Belonging();

        @Override
        protected ExitStatus run(Printer out) {
            Partition changed = partitions(manager())
                    .addPartitionMembers(AddPartitionMembersRequest.newBuilder()
                            .setName(resource(manager(), name))
                            .addAllMembers(belonging.of(members))
                            .setValidateOnly(dryRun())
                            .setWait(true)
                            .build());
            out.answer(
                    changed,
                    answer -> out.line(
                            did("Added ", "add ") + String.join(", ", members) + " to " + summary(answer, dryRun())));
            return ExitStatus.OK;
        }
    }

    @Command(name = "remove", description = "Remove members. They may be off.")
    public static final class Remove extends ChangeCommand {
        @Parameters(index = "0", paramLabel = "PARTITION", description = PARTITION)
        private String name = "";

        @Parameters(index = "1..*", arity = "1..*", paramLabel = "MEMBER", description = MEMBERS)
        private List<String> members = new ArrayList<>();

        @Override
        protected ExitStatus run(Printer out) {
            Partition changed = partitions(manager())
                    .removePartitionMembers(RemovePartitionMembersRequest.newBuilder()
                            .setName(resource(manager(), name))
                            .addAllPorts(members)
                            .setValidateOnly(dryRun())
                            .setWait(true)
                            .build());
            out.answer(
                    changed,
                    answer -> out.line(did("Removed ", "remove ") + String.join(", ", members) + " from "
                            + summary(answer, dryRun())));
            return ExitStatus.troubleIf(!dryRun() && changed.getPendingRemovalCount() > 0);
        }
    }

    @Command(name = "move", description = "Move members to another partition, in one change.")
    public static final class Move extends ChangeCommand {
        @Parameters(index = "0", paramLabel = "FROM", description = "The partition that they leave.")
        private String from = "";

        @Parameters(index = "1", paramLabel = "TO", description = "The partition that they enter.")
        private String to = "";

        @Parameters(
                index = "2..*",
                arity = "1..*",
                paramLabel = "MEMBER",
                description = "Hosts, Slurm lists or port GUIDs.")
        private List<String> members = new ArrayList<>();

        @Override
        protected ExitStatus run(Printer out) {
            MovePartitionMembersResponse moved = partitions(manager())
                    .movePartitionMembers(MovePartitionMembersRequest.newBuilder()
                            .setName(resource(manager(), from))
                            .setDestination(to)
                            .addAllPorts(members)
                            .setValidateOnly(dryRun())
                            .setWait(true)
                            .build());
            out.answer(moved, answer -> {
                out.line(did("Moved ", "move ") + String.join(", ", members));
                new TextTable()
                        .field("From", summary(answer.getSource(), dryRun()))
                        .field("To", summary(answer.getDestination(), dryRun()))
                        .print(out, "  ");
            });
            return ExitStatus.troubleIf(!dryRun() && moved.getSource().getPendingRemovalCount() > 0);
        }
    }

    @Command(name = "mend", description = "Give the places of replaced adapters to those now cabled where they were.")
    public static final class Mend extends ChangeCommand {
        @Parameters(arity = "1..*", paramLabel = "HOST", description = "Hosts, Slurm lists or the old port GUIDs.")
        private List<String> hosts = new ArrayList<>();

        @Option(
                names = "--new-guid",
                paramLabel = "GUID",
                split = ",",
                description = "Refuse unless the new ports have exactly these GUIDs.")
        private List<String> newGuids = new ArrayList<>();

        @Override
        protected ExitStatus run(Printer out) {
            ReplaceAdaptersResponse replaced = partitions(manager())
                    .replaceAdapters(ReplaceAdaptersRequest.newBuilder()
                            .setParent(manager().subnet())
                            .addAllPorts(hosts)
                            .addAllNewPortGuids(newGuids)
                            .setValidateOnly(dryRun())
                            .setWait(true)
                            .build());
            out.answer(replaced, answer -> {
                out.line(did("Replaced ", "replace ") + Counted.of(answer.getReplacementsCount(), "port"));
                TextTable table = new TextTable("AT", "OLD", "OLD GUID", "NEW", "NEW GUID", "PARTITIONS");
                for (AdapterReplacement one : answer.getReplacementsList()) {
                    table.row(
                            Words.of(one.getSwitchPort()),
                            Words.of(one.getOldPort()),
                            one.getOldPort().getPortGuid(),
                            Words.of(one.getNewPort()),
                            one.getNewPort().getPortGuid(),
                            String.join(",", one.getPkeysList()));
                }
                table.print(out);
            });
            return ExitStatus.OK;
        }
    }
}
