package dev.heddle.app.client.command;

import com.google.common.collect.Lists;
import dev.heddle.api.v1.GetSweepRequest;
import dev.heddle.api.v1.ListSweepsRequest;
import dev.heddle.api.v1.ListSweepsResponse;
import dev.heddle.api.v1.Sweep;
import dev.heddle.api.v1.SweepServiceGrpc;
import dev.heddle.app.client.AllPages;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sweeps", description = "List the latest sweeps, oldest first, or show one.")
public final class SweepsCommand extends ClientCommand {
    private static final int USUAL_LIMIT = 20;

    @Parameters(arity = "0..1", paramLabel = "ID", description = "The sweep to show.")
    private @Nullable Long id;

    @Option(names = "--since", paramLabel = "TIME", description = "From this time, such as 12h.")
    private @Nullable String since;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "How many to list; 0 for all. Default: 20, or all with --since.")
    private @Nullable Integer limit;

    @Override
    protected ExitStatus run(Printer out) {
        int pageSize = AllPages.pageSize(Objects.requireNonNullElse(limit, since == null ? USUAL_LIMIT : 0));
        var request = ListSweepsRequest.newBuilder().setPageSize(pageSize);
        if (since != null) {
            request.setStartTime(out.times().past(since));
        }
        var sweeps = SweepServiceGrpc.newBlockingStub(manager().channel());
        if (id != null) {
            Sweep sweep = sweeps.getSweep(GetSweepRequest.newBuilder()
                    .setName(manager().resource("sweeps", id.toString()))
                    .build());
            out.answer(sweep, answer -> SweepCommand.print(out, answer));
            return ExitStatus.OK;
        }
        request.setParent(manager().subnet());
        ListSweepsResponse latest = AllPages.of(
                token -> sweeps.listSweeps(request.setPageToken(token).build()),
                page -> pageSize == 0 ? page.getNextPageToken() : "");
        out.answer(latest, answer -> {
            TextTable table = new TextTable("ID", "BEGAN", "KIND", "STATE", "TOOK", "CAUSES", "CHANGED");
            for (Sweep sweep : Lists.reverse(answer.getSweepsList())) {
                table.row(
                        sweep.getId(),
                        sweep.hasStartTime() ? out.times().show(sweep.getStartTime()) : "",
                        Words.lower(sweep.getKind()),
                        sweep.getState(),
                        Words.seconds(sweep.getSeconds()),
                        Words.some(sweep.getCausesList(), sweep.getCausesCount(), 2, cause -> cause),
                        sweep.getFailure().isEmpty() ? SweepCommand.summary(sweep.getChanges()) : sweep.getFailure());
            }
            table.printOr(out, "there has been no sweep");
        });
        return ExitStatus.OK;
    }
}
