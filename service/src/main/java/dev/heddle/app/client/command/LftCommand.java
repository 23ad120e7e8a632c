package dev.heddle.app.client.command;

import dev.heddle.api.v1.LftEntry;
import dev.heddle.api.v1.Link;
import dev.heddle.api.v1.ListLftEntriesRequest;
import dev.heddle.api.v1.ListLftEntriesResponse;
import dev.heddle.api.v1.ListLinksRequest;
import dev.heddle.api.v1.TableServiceGrpc;
import dev.heddle.app.client.AllPages;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "lft", description = "Show a switch's linear forwarding table, as the switch acknowledged it.")
public final class LftCommand extends ClientCommand {
    private static final int NO_ROUTE = 255;

    @Parameters(index = "0", paramLabel = "SWITCH", description = "A name, GUID or LID.")
    private String name = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "DESTINATION", description = "Only the LIDs of these nodes.")
    private String destination = "";

    @Option(names = "--port", paramLabel = "N", description = "Only the entries with this out port.")
    private @Nullable Integer port;

    @Option(names = "--differing", description = "Only the entries that are not yet as intended.")
    private boolean differing;

    @Override
    protected ExitStatus run(Printer out) {
        String parent = new Targets(manager()).oneSwitch(name);
        var tables = TableServiceGrpc.newBlockingStub(manager().channel());
        var request = ListLftEntriesRequest.newBuilder()
                .setParent(parent)
                .setDestination(destination)
                .setDifferingOnly(differing);
        if (port != null) {
            request.setPort(port);
        }
        ListLftEntriesResponse entries = AllPages.of(
                token -> tables.listLftEntries(request.setPageToken(token).build()),
                ListLftEntriesResponse::getNextPageToken);
        out.answer(entries, answer -> print(out, answer, neighbours(Words.id(parent))));
        return ExitStatus.OK;
    }

    private Map<Integer, String> neighbours(String guid) {
        Map<Integer, String> byPort = new HashMap<>(Map.of(0, "itself", NO_ROUTE, "no route"));
        for (Link link : new Targets(manager())
                .links(ListLinksRequest.newBuilder().setNode(guid))
                .getLinksList()) {
            boolean fromA = link.getA().getNodeGuid().equals(guid);
            byPort.put((fromA ? link.getA() : link.getB()).getPort(), Words.of(fromA ? link.getB() : link.getA()));
        }
        return byPort;
    }

    private static void print(Printer out, ListLftEntriesResponse answer, Map<Integer, String> neighbours) {
        TextTable table = new TextTable("LID", "DESTINATION", "PORT", "NEXT");
        for (LftEntry entry : answer.getEntriesList()) {
            table.row(
                    entry.getLid(),
                    Words.of(entry.getDestination()),
                    entry.getPort(),
                    neighbours.getOrDefault(entry.getPort(), "no link")
                            + (entry.hasIntendedPort() ? " (port " + entry.getIntendedPort() + " is intended)" : ""));
        }
        table.printOr(out, "no entry fits");
        if (!answer.getCertain()) {
            out.note("the switch may hold other entries: its table is unread, or a write went unanswered");
        }
    }
}
