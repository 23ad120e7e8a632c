package dev.heddle.app.client.command;

import dev.heddle.api.v1.CheckConnectivityRequest;
import dev.heddle.api.v1.Connectivity;
import dev.heddle.api.v1.DiagnosisServiceGrpc;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.ManagerConnection;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "reach", description = "Say whether two hosts or ports can talk, and if not, why. Status 1 if not.")
public final class ReachCommand extends ClientCommand {
    @Parameters(index = "0", paramLabel = "FROM", description = "A host, port, GUID or LID.")
    private String from = "";

    @Parameters(index = "1", paramLabel = "TO", description = "Likewise.")
    private String to = "";

    @Option(names = "--pkey", paramLabel = "PKEY", description = "In this partition. Default: in any.")
    private String pkey = "";

    @Option(names = "--hops", description = "Show each pair's path too.")
    private boolean hops;

    @Override
    protected ExitStatus run(Printer out) {
        return report(out, check(manager(), from, to, pkey), hops);
    }

    static Connectivity check(ManagerConnection manager, String from, String to, String pkey) {
        return DiagnosisServiceGrpc.newBlockingStub(manager.channel())
                .checkConnectivity(CheckConnectivityRequest.newBuilder()
                        .setName(manager.subnet())
                        .setFrom(from)
                        .setTo(to)
                        .setPkey(pkey)
                        .build());
    }

    static ExitStatus report(Printer out, Connectivity connectivity, boolean hops) {
        out.answer(connectivity, answer -> {
            out.line(out.times().localise(answer.getSummary()));
            out.line("");
            TextTable table = new TextTable("FROM", "TO", "OUTCOME", "DETAIL");
            Set<String> advice = new LinkedHashSet<>();
            for (Connectivity.Pair pair : answer.getPairsList()) {
                table.row(
                        Words.of(pair.getFrom()),
                        Words.of(pair.getTo()),
                        pair.getOutcome(),
                        out.times().localise(pair.getDetail()));
                advice.add(pair.getAdvice());
            }
            table.print(out);
            for (Connectivity.Pair pair : answer.getPairsList()) {
                if (hops && pair.hasPath()) {
                    out.line("");
                    PathCommand.print(out, pair.getPath(), "");
                }
            }
            advice.remove("");
            out.section("What to do", List.copyOf(advice));
            out.section("Not known", answer.getUnknownsList());
        });
        return ExitStatus.troubleIf(connectivity.getOutcome() != Connectivity.Outcome.CONNECTED);
    }
}
