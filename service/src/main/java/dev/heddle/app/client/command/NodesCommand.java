package dev.heddle.app.client.command;

import dev.heddle.api.v1.InventoryServiceGrpc;
import dev.heddle.api.v1.ListNodesRequest;
import dev.heddle.api.v1.ListNodesResponse;
import dev.heddle.api.v1.Node;
import dev.heddle.app.client.AllPages;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "nodes", description = "List the switches, adapters and routers.")
public final class NodesCommand extends ClientCommand {
    @Parameters(arity = "0..1", paramLabel = "TEXT", description = "Only nodes with this in their description or GUID.")
    private String text = "";

    @Override
    protected ExitStatus run(Printer out) {
        var inventory = InventoryServiceGrpc.newBlockingStub(manager().channel());
        var request = ListNodesRequest.newBuilder().setParent(manager().subnet()).setQ(text);
        ListNodesResponse nodes = AllPages.of(
                token -> inventory.listNodes(request.setPageToken(token).build()), ListNodesResponse::getNextPageToken);
        out.answer(nodes, answer -> {
            TextTable table = new TextTable("NAME", "TYPE", "LID", "GUID");
            for (Node node : answer.getNodesList()) {
                table.row(node.getDescription(), node.getType(), node.getLid(), node.getGuid());
            }
            table.printOr(out, "no node fits");
        });
        return ExitStatus.OK;
    }
}
