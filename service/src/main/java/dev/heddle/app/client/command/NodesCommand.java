package dev.heddle.app.client.command;

import dev.heddle.api.v1.ListNodesRequest;
import dev.heddle.api.v1.Node;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "nodes", description = "List the switches, adapters and routers.")
public final class NodesCommand extends ClientCommand {
    private enum Type {
        SWITCH,
        ADAPTER,
        ROUTER;

        @Override
        public String toString() {
            return Words.lower(this);
        }
    }

    @Parameters(paramLabel = "NODE", description = "Only these: names or Slurm lists.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--match", paramLabel = "TEXT", description = "Only nodes with this in their description or GUID.")
    private String text = "";

    @Option(names = "--type", paramLabel = "TYPE", description = "Only one of: ${COMPLETION-CANDIDATES}.")
    private @Nullable Type type;

    @Override
    protected ExitStatus run(Printer out) {
        var request = ListNodesRequest.newBuilder().addAllNodes(names).setQ(text);
        if (type != null) {
            request.setType(Node.Type.valueOf(type.name()));
        }
        out.answer(new Targets(manager()).nodes(request), answer -> {
            List<Node> sorted = new ArrayList<>(answer.getNodesList());
            sorted.sort(Comparator.comparing((Node node) -> node.getType() != Node.Type.SWITCH)
                    .thenComparing(Node::getDescription));
            TextTable table = new TextTable("NAME", "TYPE", "LID", "PORTS", "GUID");
            for (Node node : sorted) {
                table.row(
                        Words.name(node.getDescription(), node.getGuid()),
                        node.getAggregationNode() ? "aggregation" : Words.lower(node.getType()),
                        node.getLid() == 0 ? "" : node.getLid(),
                        node.getPortCount(),
                        node.getGuid());
            }
            table.printOr(out, "no node fits");
        });
        return ExitStatus.OK;
    }
}
