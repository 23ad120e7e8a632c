package dev.heddle.app.client.command;

import dev.heddle.api.v1.ForgetMissingRequest;
import dev.heddle.api.v1.ForgetMissingResponse;
import dev.heddle.api.v1.HistoryServiceGrpc;
import dev.heddle.api.v1.MissingItem;
import dev.heddle.app.client.ChangeCommand;
import dev.heddle.app.client.CommandFailure;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "forget", description = "Take what is gone for good off the list of the missing.")
public final class ForgetCommand extends ChangeCommand {
    @Parameters(paramLabel = "NAME", description = "Switches, hosts, Slurm lists, or links such as leaf03[38-39].")
    private List<String> names = new ArrayList<>();

    @Option(names = "--all", description = "All that is missing.")
    private boolean all;

    @Override
    protected ExitStatus run(Printer out) {
        if (all == !names.isEmpty()) {
            throw CommandFailure.usage("name what to forget, or else give --all");
        }
        ForgetMissingRequest.Builder request = ForgetMissingRequest.newBuilder()
                .setAll(all)
                .addAllNodes(Targets.split(names))
                .setValidateOnly(dryRun());
        ForgetMissingResponse forgotten = HistoryServiceGrpc.newBlockingStub(
                        manager().channel())
                .forgetMissing(request.setParent(manager().subnet()).build());
        out.answer(forgotten, answer -> {
            out.line(did("Forgot ", "forget ") + Counted.of(answer.getNodeCount(), "node") + " and "
                    + Counted.of(answer.getLinkCount(), "link"));
            for (MissingItem item : answer.getItemsList()) {
                if (!item.getWithNode()) {
                    out.line("  " + MissingCommand.name(item));
                }
            }
        });
        return ExitStatus.OK;
    }
}
