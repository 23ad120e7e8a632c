package dev.heddle.app.client.command;

import dev.heddle.api.v1.Drain;
import dev.heddle.api.v1.LinkRef;
import dev.heddle.api.v1.ListDrainsRequest;
import dev.heddle.api.v1.ListDrainsResponse;
import dev.heddle.api.v1.MaintenanceServiceGrpc;
import dev.heddle.app.client.AllPages;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.ManagerConnection;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "drains", description = "List the drains. Status 1 if one of them carries traffic.")
public final class DrainsCommand extends ClientCommand {
    @Override
    protected ExitStatus run(Printer out) {
        ListDrainsResponse drains = list(manager());
        out.answer(drains, answer -> {
            TextTable table = new TextTable("DRAINED", "STATE", "SINCE", "BY", "REASON");
            for (Drain drain : answer.getDrainsList()) {
                table.row(
                        subject(drain),
                        drain.getState() + (drain.getForce() ? " (forced)" : ""),
                        drain.hasCreateTime() ? out.times().showWithAge(drain.getCreateTime()) : "not known",
                        drain.getCreator(),
                        drain.getReason());
            }
            table.printOr(out, "nothing is drained");
        });
        return ExitStatus.troubleIf(drains.getDrainsList().stream().anyMatch(DrainsCommand::carriesTraffic));
    }

    static ListDrainsResponse list(ManagerConnection manager) {
        var maintenance = MaintenanceServiceGrpc.newBlockingStub(manager.channel());
        var request = ListDrainsRequest.newBuilder().setParent(manager.subnet());
        return AllPages.of(
                token -> maintenance.listDrains(request.setPageToken(token).build()),
                ListDrainsResponse::getNextPageToken);
    }

    static boolean carriesTraffic(Drain drain) {
        return drain.getState() == Drain.State.DRAINING || drain.getState() == Drain.State.NEEDED;
    }

    /** The link with both its ends while it is up, and otherwise the port or the switch. */
    static String subject(Drain drain) {
        List<LinkRef> links = links(drain);
        return drain.hasLink() && links.size() == 1 ? Words.of(links.get(0)) : Words.of(drain.getPort());
    }

    static List<LinkRef> links(Drain drain) {
        List<LinkRef> links = new ArrayList<>(drain.getAvoidedLinksList());
        links.addAll(drain.getKeptLinksList());
        return links;
    }
}
