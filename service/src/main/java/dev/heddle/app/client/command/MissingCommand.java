package dev.heddle.app.client.command;

import dev.heddle.api.v1.HistoryServiceGrpc;
import dev.heddle.api.v1.ListMissingRequest;
import dev.heddle.api.v1.ListMissingResponse;
import dev.heddle.api.v1.MissingItem;
import dev.heddle.app.client.AllPages;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "missing",
        description = "List the switches, hosts and links that have left the fabric. Status 1 if one is LOST.")
public final class MissingCommand extends ClientCommand {
    @Parameters(paramLabel = "NODE", description = "Only these nodes or ports, and what was plugged into them.")
    private List<String> nodes = new ArrayList<>();

    @Option(names = "--all", description = "List the links of missing nodes too.")
    private boolean all;

    @Override
    protected ExitStatus run(Printer out) {
        var history = HistoryServiceGrpc.newBlockingStub(manager().channel());
        var request =
                ListMissingRequest.newBuilder().setParent(manager().subnet()).addAllNodes(nodes);
        ListMissingResponse missing = AllPages.of(
                token -> history.listMissing(request.setPageToken(token).build()),
                ListMissingResponse::getNextPageToken);
        out.answer(missing, answer -> {
            // A filter may pass a link and not its missing node, so only links with a listed node are left out.
            Set<String> listed = new HashSet<>();
            answer.getMissingList().forEach(item -> listed.add(item.getNode().getGuid()));
            TextTable table = new TextTable("MISSING", "KIND", "STATE", "SINCE", "LAST PLUGGED INTO");
            for (MissingItem item : answer.getMissingList()) {
                boolean implied = item.hasLink()
                        && (listed.contains(item.getLink().getA().getNodeGuid())
                                || listed.contains(item.getLink().getB().getNodeGuid()));
                if (all || !implied) {
                    table.row(
                            name(item),
                            Words.lower(item.getKind()),
                            item.getState(),
                            out.times().showWithAge(item.getSinceTime()),
                            place(item));
                }
            }
            table.printOr(out, "nothing is missing");
        });
        return ExitStatus.troubleIf(
                missing.getMissingList().stream().anyMatch(item -> item.getState() == MissingItem.State.LOST));
    }

    static String name(MissingItem item) {
        return item.hasLink() ? Words.of(item.getLink()) : Words.of(item.getNode());
    }

    private static String place(MissingItem item) {
        return Words.some(
                item.getLastLinksList(),
                item.getLastLinksCount(),
                3,
                link -> Words.of(
                        link.getA().getNodeGuid().equals(item.getNode().getGuid()) ? link.getB() : link.getA()));
    }
}
