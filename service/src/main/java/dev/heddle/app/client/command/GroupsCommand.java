package dev.heddle.app.client.command;

import dev.heddle.api.v1.ListMulticastGroupsRequest;
import dev.heddle.api.v1.ListMulticastGroupsResponse;
import dev.heddle.api.v1.MulticastGroup;
import dev.heddle.api.v1.MulticastServiceGrpc;
import dev.heddle.app.client.AllPages;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "groups", description = "List the multicast groups.")
public final class GroupsCommand extends ClientCommand {
    @Parameters(arity = "0..1", paramLabel = "MEMBER", description = "Only the groups of this host or port.")
    private String member = "";

    @Override
    protected ExitStatus run(Printer out) {
        var multicast = MulticastServiceGrpc.newBlockingStub(manager().channel());
        var request = ListMulticastGroupsRequest.newBuilder()
                .setParent(manager().subnet())
                .setMember(member);
        ListMulticastGroupsResponse groups = AllPages.of(
                token -> multicast.listMulticastGroups(
                        request.setPageToken(token).build()),
                ListMulticastGroupsResponse::getNextPageToken);
        out.answer(groups, answer -> {
            TextTable table = new TextTable("MGID", "MLID", "PKEY", "MEMBERS", "MTU", "RATE", "ORIGIN");
            for (MulticastGroup group : answer.getMulticastGroupsList()) {
                table.row(
                        group.getMgid(),
                        group.getMlid(),
                        group.getPkey(),
                        group.getMemberCount(),
                        group.getMtu(),
                        Words.gbps(group.getRateGbps()),
                        Words.lower(group.getOrigin()));
            }
            table.printOr(out, "no group fits");
        });
        return ExitStatus.OK;
    }
}
