package dev.heddle.app.client.command;

import dev.heddle.api.v1.CablingServiceGrpc;
import dev.heddle.api.v1.GetRoutingRequest;
import dev.heddle.api.v1.GetSubnetHealthRequest;
import dev.heddle.api.v1.GetSubnetRequest;
import dev.heddle.api.v1.ListCablingFaultsRequest;
import dev.heddle.api.v1.ListManagersRequest;
import dev.heddle.api.v1.Manager;
import dev.heddle.api.v1.RoutingServiceGrpc;
import dev.heddle.api.v1.Settings;
import dev.heddle.api.v1.Subnet;
import dev.heddle.api.v1.SubnetHealth;
import dev.heddle.api.v1.SubnetServiceGrpc;
import dev.heddle.api.v1.Verdict;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.CommandFailure;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.util.text.Counted;
import io.grpc.StatusRuntimeException;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "status",
        description = "Say what needs attention, and how the subnet stands. Status 1 if anything needs attention.")
public final class StatusCommand extends ClientCommand {
    @Override
    protected ExitStatus run(Printer out) {
        var subnets = SubnetServiceGrpc.newBlockingStub(manager().channel());
        Subnet subnet = subnets.getSubnet(
                GetSubnetRequest.newBuilder().setName(manager().subnet()).build());
        List<Manager> managers = subnets.listManagers(ListManagersRequest.newBuilder()
                        .setParent(subnet.getName())
                        .build())
                .getManagersList();
        Settings settings = SettingsCommand.get(manager());
        StatusNotes notes = new StatusNotes(out.times());
        notes.addManager(subnet, managers);
        if (subnet.hasUpdateTime()) {
            addFabric(notes, subnet);
        }
        SubnetHealth health = subnets.getSubnetHealth(GetSubnetHealthRequest.newBuilder()
                .setName(subnet.getName() + "/health")
                .build());
        notes.addHealth(health);
        notes.addSettings(settings);
        out.answer(subnet, answer -> {
            notes.print(out);
            out.line("");
            print(out, answer, managers, settings);
        });
        return ExitStatus.troubleIf(notes.needsAttention());
    }

    private void addFabric(StatusNotes notes, Subnet subnet) {
        if (subnet.getVerdict() == Verdict.Outcome.UNSOUND) {
            notes.addVerdict(RoutingServiceGrpc.newBlockingStub(manager().channel())
                    .getRouting(GetRoutingRequest.newBuilder()
                            .setName(subnet.getName() + "/routing")
                            .build())
                    .getVerdict());
        }
        notes.addProblems(subnet);
        notes.addLinks(LinksCommand.unhealthy(manager(), List.of()).getUnhealthyLinksList(), subnet.getLinkHoldsList());
        try {
            notes.addCabling(CablingServiceGrpc.newBlockingStub(manager().channel())
                    .listCablingFaults(ListCablingFaultsRequest.newBuilder()
                            .setParent(subnet.getName())
                            .build()));
        } catch (StatusRuntimeException error) {
            // It is refused where no topology is expected.
            passOver(notes, error);
        }
        try {
            notes.addDrains(DrainsCommand.list(manager()).getDrainsList());
            notes.addPartitions(PartitionCommands.list(manager(), "").getPartitionsList());
        } catch (StatusRuntimeException error) {
            passOver(notes, error);
        }
    }

    /** The status is most wanted when something is broken, so a part that cannot be read must not hide the others. */
    private void passOver(StatusNotes notes, StatusRuntimeException error) {
        CommandFailure failure = explain(error);
        if (failure.status() == ExitStatus.UNREACHABLE) {
            throw error;
        }
        if (failure.status() == ExitStatus.FAILED) {
            notes.addUnread(String.valueOf(failure.getMessage()));
        }
    }

    private void print(Printer out, Subnet subnet, List<Manager> managers, Settings settings) {
        Subnet.Counts counts = subnet.getCounts();
        TextTable table = new TextTable()
                .field(
                        "Subnet",
                        Words.id(subnet.getName())
                                + (subnet.getUp() ? ", up" : "")
                                + (subnet.getSimulated() ? ", simulated" : ""))
                .field(
                        "Manager",
                        subnet.getState() + (subnet.hasLocalPort() ? " on " + Words.of(subnet.getLocalPort()) : "")
                                + " (" + manager().server() + ", Heddle " + settings.getVersion() + ")");
        for (Manager other : managers) {
            if (!other.getLocal()) {
                table.field(
                        "Other manager",
                        other.getState() + " on " + Words.of(other.getPort()) + ", priority " + other.getPriority());
            }
        }
        if (subnet.hasUpdateTime()) {
            boolean judged = subnet.getVerdict() != Verdict.Outcome.OUTCOME_UNSPECIFIED;
            table.field(
                            "Fabric",
                            Counted.of(counts.getSwitches(), "switch") + ", "
                                    + Counted.of(counts.getAdapters(), "adapter")
                                    + (counts.getRouters() == 0 ? "" : ", " + Counted.of(counts.getRouters(), "router"))
                                    + ", " + counts.getActiveLinks() + " of " + Counted.of(counts.getLinks(), "link")
                                    + " active")
                    .field(
                            "Routing",
                            (judged ? subnet.getVerdict() : "no verdict yet")
                                    + (subnet.getEngine().isEmpty() ? "" : ", by " + subnet.getEngine()))
                    .field("Last change", out.times().showWithAge(subnet.getUpdateTime()));
        }
        table.print(out);
    }
}
