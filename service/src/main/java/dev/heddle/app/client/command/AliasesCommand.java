package dev.heddle.app.client.command;

import dev.heddle.api.v1.ListPortsRequest;
import dev.heddle.api.v1.Port;
import dev.heddle.api.v1.PortAlias;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "aliases", description = "List the alias GUIDs of ports, such as those of virtual functions.")
public final class AliasesCommand extends ClientCommand {
    @Parameters(paramLabel = "NODE", description = "Only those of these nodes: names, Slurm lists or alias GUIDs.")
    private List<String> names = new ArrayList<>();

    @Override
    protected ExitStatus run(Printer out) {
        var request = ListPortsRequest.newBuilder().setAliasedOnly(true).setNode(String.join(",", names));
        out.answer(new Targets(manager()).ports(request), answer -> {
            TextTable table = new TextTable("NODE", "PORT", "LID", "INDEX", "ALIAS", "STATE");
            for (Port port : answer.getPortsList()) {
                for (PortAlias alias : port.getAliasesList()) {
                    table.row(
                            Words.name(port.getDescription(), port.getNodeGuid()),
                            port.getPort(),
                            port.getLid(),
                            alias.getIndex(),
                            alias.getGuid(),
                            alias.getPending() ? "pending" : "applied");
                }
            }
            table.printOr(out, "no alias GUID is known");
        });
        return ExitStatus.OK;
    }
}
