package dev.heddle.app.client.command;

import dev.heddle.api.v1.GetMulticastTreeRequest;
import dev.heddle.api.v1.MulticastServiceGrpc;
import dev.heddle.api.v1.MulticastTree;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "tree", description = "Show a multicast group's tree, and why it has that root.")
public final class TreeCommand extends ClientCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "GROUP",
            description = "An MGID or MLID, as 'heddle groups' lists them. Default: 0xc000.")
    private String group = "0xc000";

    @Override
    protected ExitStatus run(Printer out) {
        MulticastTree tree = MulticastServiceGrpc.newBlockingStub(manager().channel())
                .getMulticastTree(GetMulticastTreeRequest.newBuilder()
                        .setName(manager().resource("multicastGroups", group) + "/tree")
                        .build());
        out.answer(tree, answer -> print(out, answer));
        return ExitStatus.OK;
    }

    private static void print(Printer out, MulticastTree tree) {
        new TextTable()
                .field("Group", Words.id(tree.getName().replaceFirst("/tree$", "")))
                .field("MLID", tree.getMlid())
                .field("Root", tree.hasRoot() ? Words.of(tree.getRoot()) : "none: the group has no tree")
                .field("Why", tree.getExplanation())
                .field("Depth", tree.hasRoot() ? Counted.of(tree.getDepth(), "hop") : "")
                .field("Not reached", Words.all(tree.getUnservedList(), Words::of))
                .print(out);
        if (tree.hasRoot()) {
            Map<String, List<MulticastTree.Edge>> children = new HashMap<>();
            for (MulticastTree.Edge edge : tree.getEdgesList()) {
                children.computeIfAbsent(edge.getParent().getNodeGuid(), parent -> new ArrayList<>())
                        .add(edge);
            }
            out.line("");
            out.line(Words.of(tree.getRoot()));
            branch(out, children, tree.getRoot().getGuid(), "");
        }
        if (!tree.getCurrent()) {
            out.note("the members have changed since this tree was planned");
        }
    }

    private static void branch(
            Printer out, Map<String, List<MulticastTree.Edge>> children, String node, String indent) {
        List<MulticastTree.Edge> edges = Objects.requireNonNullElse(children.remove(node), List.of());
        for (int i = 0; i < edges.size(); i++) {
            MulticastTree.Edge edge = edges.get(i);
            boolean last = i == edges.size() - 1;
            out.line(indent + (last ? "`-" : "|-") + "[" + edge.getParent().getPort() + "] "
                    + Words.of(edge.getChild()));
            branch(out, children, edge.getChild().getNodeGuid(), indent + (last ? "   " : "|  "));
        }
    }
}
