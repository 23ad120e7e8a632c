package dev.heddle.app.client.command;

import dev.heddle.api.v1.CreatePartitionRequest;
import dev.heddle.api.v1.DeletePartitionRequest;
import dev.heddle.api.v1.GetPartitionRequest;
import dev.heddle.api.v1.ListPartitionMembersRequest;
import dev.heddle.api.v1.ListPartitionMembersResponse;
import dev.heddle.api.v1.ListPartitionsRequest;
import dev.heddle.api.v1.ListPartitionsResponse;
import dev.heddle.api.v1.Partition;
import dev.heddle.api.v1.PartitionMember;
import dev.heddle.api.v1.PartitionServiceGrpc;
import dev.heddle.api.v1.UpdatePartitionRequest;
import dev.heddle.app.client.AllPages;
import dev.heddle.app.client.ChangeCommand;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.CommandFailure;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.ManagerConnection;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code heddle partition}, and its subcommands about whole partitions. A change answers once the ports have it. */
@Command(name = "partition", description = "List and change partitions and their members.")
public final class PartitionCommands {
    static final String PARTITION = "A name or P_Key.";

    private PartitionCommands() {}

    @Command(name = "list", description = "List the partitions.")
    public static final class ListAll extends ClientCommand {
        @Override
        protected ExitStatus run(Printer out) {
            out.answer(list(manager(), ""), answer -> {
                TextTable table = new TextTable("PKEY", "NAME", "MEMBERS", "UNAPPLIED", "TRAITS");
                for (Partition partition : answer.getPartitionsList()) {
                    table.row(
                            partition.getPkey(),
                            partition.getDisplayName(),
                            partition.getMemberCount(),
                            partition.getUnappliedMemberCount(),
                            traits(partition));
                }
                table.printOr(out, "there is no partition");
            });
            return ExitStatus.OK;
        }
    }

    @Command(name = "show", description = "Show a partition, and whether each member is applied.")
    public static final class Show extends ClientCommand {
        @Parameters(paramLabel = "PARTITION", description = PARTITION)
        private String name = "";

        @Override
        protected ExitStatus run(Printer out) {
            Partition partition = partitions(manager())
                    .getPartition(GetPartitionRequest.newBuilder()
                            .setName(resource(manager(), name))
                            .build());
            out.answer(
                    partition.toBuilder()
                            .addAllMembers(members(manager(), partition))
                            .build(),
                    answer -> {
                        new TextTable()
                                .field("Partition", Words.of(answer))
                                .field("Traits", traits(answer))
                                .field("Members", count(answer))
                                .field(
                                        "Yet to lose it",
                                        Words.some(
                                                answer.getPendingRemovalsList(),
                                                answer.getPendingRemovalCount(),
                                                20,
                                                Words::of))
                                .print(out);
                        TextTable table = new TextTable("MEMBER", "MEMBERSHIP", "STATE", "PORT GUID");
                        for (PartitionMember member : answer.getMembersList()) {
                            table.row(
                                    name(member),
                                    membership(member),
                                    state(member),
                                    member.getPort().getPortGuid());
                        }
                        if (!table.isEmpty()) {
                            out.line("");
                            table.print(out);
                        }
                    });
            return ExitStatus.OK;
        }
    }

    @Command(name = "of", description = "List the partitions that a host is in.")
    public static final class OfHost extends ClientCommand {
        @Parameters(paramLabel = "HOST", description = "A host, port or Slurm list. It may be off.")
        private String host = "";

        @Override
        protected ExitStatus run(Printer out) {
            if (host.isBlank()) {
                throw CommandFailure.usage("the host cannot be empty");
            }
            out.answer(list(manager(), host), answer -> {
                TextTable table = new TextTable("PKEY", "NAME", "PORT", "MEMBERSHIP", "STATE", "THROUGH");
                for (Partition partition : answer.getPartitionsList()) {
                    for (PartitionMember member : partition.getMatchingMembersList()) {
                        table.row(
                                partition.getPkey(),
                                partition.getDisplayName(),
                                name(member),
                                membership(member),
                                state(member),
                                member.getPorts().startsWith("0x") ? "" : member.getPorts());
                    }
                }
                table.printOr(out, host + " is in no partition");
            });
            return ExitStatus.OK;
        }
    }

    @Command(name = "create", description = "Make a partition.")
    public static final class Create extends ChangeCommand {
        @Parameters(index = "0", paramLabel = "NAME", description = "What people call it.")
        private String name = "";

        @Parameters(index = "1..*", paramLabel = "MEMBER", description = MemberCommands.MEMBERS)
        private List<String> members = new ArrayList<>();

        @Option(names = "--pkey", paramLabel = "PKEY", description = "Such as 0x0010. Default: a free one.")
        private String pkey = "";

        @Option(names = "--exclusive", description = "Its hosts can be in no other exclusive partition.")
        private boolean exclusive;

        @Option(names = "--ipoib", description = "Give it an IPoIB broadcast group.")
        private boolean ipoib;

        @Option(names = "--mtu", paramLabel = "BYTES", description = "That group's MTU. Default: 2048.")
        private int mtu;

        @Mixin
        private final MemberCommands.Belonging belonging = new MemberCommands.Belonging();

        @Override
        protected ExitStatus run(Printer out) {
            if (name.matches("0[xX]\\p{XDigit}+")) {
                throw CommandFailure.usage("give a name first, and the key as --pkey " + name);
            }
            requireFreeName(manager(), name, "");
            Partition made = partitions(manager())
                    .createPartition(CreatePartitionRequest.newBuilder()
                            .setParent(manager().subnet())
                            .setPartition(Partition.newBuilder()
                                    .setDisplayName(name)
                                    .setPkey(pkey)
                                    .setExclusive(exclusive)
                                    .setIpoib(ipoib)
                                    .setMtu(mtu)
                                    .addAllMembers(belonging.of(members)))
                            .setValidateOnly(dryRun())
                            .setWait(true)
                            .build());
            out.answer(made, answer -> out.line(did("Created ", "create ") + summary(answer, dryRun())));
            return ExitStatus.OK;
        }
    }

    @Command(name = "set", description = "Rename a partition, or change its traits.")
    public static final class Update extends ChangeCommand {
        @Parameters(paramLabel = "PARTITION", description = PARTITION)
        private String name = "";

        @Option(names = "--name", paramLabel = "NAME", description = "Its new name.")
        private @Nullable String newName;

        @Option(names = "--exclusive", negatable = true, description = "Whether it is a tenant's.")
        private @Nullable Boolean exclusive;

        @Option(names = "--ipoib", negatable = true, description = "Whether it has an IPoIB broadcast group.")
        private @Nullable Boolean ipoib;

        @Override
        protected ExitStatus run(Printer out) {
            if (newName == null && exclusive == null && ipoib == null) {
                throw CommandFailure.usage("give --name, --[no-]exclusive or --[no-]ipoib");
            }
            Partition.Builder change = Partition.newBuilder().setName(resource(manager(), name));
            if (newName != null) {
                requireFreeName(manager(), newName, name);
                change.setDisplayName(newName);
            }
            Optional.ofNullable(exclusive).ifPresent(change::setExclusive);
            Optional.ofNullable(ipoib).ifPresent(change::setIpoib);
            Partition changed = partitions(manager())
                    .updatePartition(UpdatePartitionRequest.newBuilder()
                            .setPartition(change)
                            .setValidateOnly(dryRun())
                            .setWait(true)
                            .build());
            out.answer(changed, answer -> out.line(did("Changed ", "change ") + summary(answer, dryRun())));
            return ExitStatus.OK;
        }
    }

    @Command(name = "delete", description = "Delete a partition, with its multicast groups and its keys.")
    public static final class Delete extends ChangeCommand {
        @Parameters(paramLabel = "PARTITION", description = PARTITION)
        private String name = "";

        @Override
        protected ExitStatus run(Printer out) {
            out.answer(
                    partitions(manager())
                            .deletePartition(DeletePartitionRequest.newBuilder()
                                    .setName(resource(manager(), name))
                                    .setValidateOnly(dryRun())
                                    .setWait(true)
                                    .build()),
                    none -> out.line(did("Deleted", "delete") + " partition " + name));
            return ExitStatus.OK;
        }
    }

    static PartitionServiceGrpc.PartitionServiceBlockingStub partitions(ManagerConnection manager) {
        return PartitionServiceGrpc.newBlockingStub(manager.channel());
    }

    /** The API lets partitions share a name, and then finds none of them by it. A script that runs twice must not do that. */
    private static void requireFreeName(ManagerConnection manager, String name, String renamed) {
        for (Partition other : list(manager, "").getPartitionsList()) {
            if (other.getDisplayName().equalsIgnoreCase(name)
                    && !name.equalsIgnoreCase(renamed)
                    && !other.getPkey().equalsIgnoreCase(renamed)) {
                throw new CommandFailure(
                        ExitStatus.REFUSED, "partition " + other.getPkey() + " is called '" + name + "' already");
            }
        }
    }

    /** A display name may hold a slash, which a resource name cannot. */
    static String resource(ManagerConnection manager, String name) {
        if (name.contains("/")) {
            List<Partition> named = list(manager, "").getPartitionsList().stream()
                    .filter(partition -> partition.getDisplayName().equals(name))
                    .toList();
            if (named.size() == 1) {
                return named.get(0).getName();
            }
        }
        return manager.resource("partitions", name);
    }

    /** @param member empty for all partitions */
    static ListPartitionsResponse list(ManagerConnection manager, String member) {
        var request =
                ListPartitionsRequest.newBuilder().setParent(manager.subnet()).setMember(member);
        return AllPages.of(
                token -> partitions(manager)
                        .listPartitions(request.setPageToken(token).build()),
                ListPartitionsResponse::getNextPageToken);
    }

    /** In a dry run no port has been written to, so the count of those that wait would only alarm. */
    static String summary(Partition partition, boolean dryRun) {
        return Words.of(partition) + ": "
                + (dryRun ? Counted.of(partition.getMemberCount(), "member") : count(partition));
    }

    private static String count(Partition partition) {
        int unapplied = partition.getUnappliedMemberCount();
        return Counted.of(partition.getMemberCount(), "member")
                + (unapplied == 0 ? "" : ", " + unapplied + " not applied");
    }

    private static List<PartitionMember> members(ManagerConnection manager, Partition partition) {
        var request = ListPartitionMembersRequest.newBuilder().setParent(partition.getName());
        return AllPages.of(
                        token -> partitions(manager)
                                .listPartitionMembers(
                                        request.setPageToken(token).build()),
                        ListPartitionMembersResponse::getNextPageToken)
                .getMembersList();
    }

    private static String traits(Partition partition) {
        return Stream.of(
                        partition.getExclusive() ? "exclusive" : "",
                        partition.getIpoib() ? "IPoIB at MTU " + partition.getMtu() : "",
                        partition.getServiceLevel() > 0 ? "SL " + partition.getServiceLevel() : "",
                        partition.getMtuLimit() > 0 ? "MTU up to " + partition.getMtuLimit() : "",
                        partition.getRateLimitGbps() > 0 ? "up to " + Words.gbps(partition.getRateLimitGbps()) : "")
                .filter(trait -> !trait.isEmpty())
                .collect(Collectors.joining(", "));
    }

    private static String name(PartitionMember member) {
        if (!member.getPort().getDescription().isEmpty()) {
            return Words.of(member.getPort());
        }
        return member.getHost().isEmpty() ? member.getPorts() : member.getHost();
    }

    private static String membership(PartitionMember member) {
        return Words.lower(member.getMembership()) + (member.getIndex0() ? ", index 0" : "");
    }

    private static String state(PartitionMember member) {
        return member.getState() + (member.hasReplacement() ? " by " + Words.of(member.getReplacement()) : "");
    }
}
