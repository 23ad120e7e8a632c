package dev.heddle.app.client.command;

import dev.heddle.api.v1.HopEntry;
import dev.heddle.api.v1.ListHopEntriesRequest;
import dev.heddle.api.v1.ListHopEntriesResponse;
import dev.heddle.api.v1.TableServiceGrpc;
import dev.heddle.app.client.AllPages;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "hops", description = "Show how far each end port is from a switch, at least and by its route.")
public final class HopsCommand extends ClientCommand {
    @Parameters(index = "0", paramLabel = "SWITCH", description = "A name, GUID or LID.")
    private String name = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "DESTINATION", description = "Only the ports of these nodes.")
    private String destination = "";

    @Override
    protected ExitStatus run(Printer out) {
        var tables = TableServiceGrpc.newBlockingStub(manager().channel());
        var request = ListHopEntriesRequest.newBuilder()
                .setParent(new Targets(manager()).oneSwitch(name))
                .setDestination(destination);
        ListHopEntriesResponse entries = AllPages.of(
                token -> tables.listHopEntries(request.setPageToken(token).build()),
                ListHopEntriesResponse::getNextPageToken);
        out.answer(entries, answer -> {
            TextTable table = new TextTable("LID", "DESTINATION", "LEAST", "ROUTE", "SHORTEST THROUGH PORTS");
            for (HopEntry entry : answer.getEntriesList()) {
                table.row(
                        entry.getLid(),
                        Words.of(entry.getDestination()),
                        entry.hasLeastHops() ? entry.getLeastHops() : "",
                        entry.hasRouteHops() ? entry.getRouteHops() : "",
                        shortestPorts(entry));
            }
            table.printOr(out, "no entry fits");
        });
        return ExitStatus.OK;
    }

    /** In runs, such as {@code 1-4,7}. */
    private static String shortestPorts(HopEntry entry) {
        int[] ports = entry.getPortsList().stream()
                .filter(port -> port.getHops() == entry.getLeastHops())
                .mapToInt(HopEntry.ThroughPort::getPort)
                .sorted()
                .toArray();
        List<String> runs = new ArrayList<>();
        for (int first = 0, last = 0; last < ports.length; last++) {
            if (last == ports.length - 1 || ports[last + 1] != ports[last] + 1) {
                runs.add(ports[first] + (first == last ? "" : "-" + ports[last]));
                first = last + 1;
            }
        }
        return String.join(",", runs);
    }
}
