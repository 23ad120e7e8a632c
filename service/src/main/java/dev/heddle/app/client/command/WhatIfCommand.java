package dev.heddle.app.client.command;

import dev.heddle.api.v1.Forecast;
import dev.heddle.api.v1.Routing;
import dev.heddle.api.v1.Verdict;
import dev.heddle.api.v1.WhatIfRequest;
import dev.heddle.api.v1.WhatIfServiceGrpc;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.CommandFailure;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.util.text.Counted;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "what-if",
        description = "Forecast the loss of links or switches, or other routes, and touch nothing. Status 1 if it"
                + " would cut off a host or leave unsound routes.")
public final class WhatIfCommand extends ClientCommand {
    @Parameters(paramLabel = "TARGET", description = "What is lost, named as for 'heddle drain'.")
    private List<String> targets = new ArrayList<>();

    @Option(names = "--reroute", description = "Route afresh, as 'heddle sweep reroute' would.")
    private boolean reroute;

    @Option(names = "--engine", paramLabel = "NAME", split = ",", description = "Route afresh with these engines.")
    private List<String> engines = new ArrayList<>();

    @Option(names = "--max-vls", paramLabel = "N", description = "Route afresh with at most this many VLs.")
    private @Nullable Integer maxVls;

    @Override
    protected Duration usualTimeout() {
        return LONG_TIMEOUT;
    }

    @Override
    protected ExitStatus run(Printer out) {
        if (targets.isEmpty() && !reroute && engines.isEmpty() && maxVls == null) {
            throw CommandFailure.usage("name a link or switch to lose, or give --reroute, --engine or --max-vls");
        }
        WhatIfRequest.Builder request = WhatIfRequest.newBuilder()
                .setName(manager().subnet())
                .setReroute(reroute)
                .addAllEngines(engines);
        if (maxVls != null) {
            request.setMaxVls(maxVls);
        }
        for (String name : Targets.split(targets)) {
            for (Targets.Target target : new Targets(manager()).of(name)) {
                if (target.kind() == Targets.Kind.SWITCH) {
                    request.addRemoveSwitches(target.name());
                } else {
                    request.addRemoveLinks(target.name());
                }
            }
        }
        Forecast forecast =
                WhatIfServiceGrpc.newBlockingStub(manager().channel()).whatIf(request.build());
        out.answer(forecast, answer -> print(out, answer));
        return ExitStatus.troubleIf(forecast.getCutOff().getHostCount() > 0
                || forecast.getCutOff().getManager()
                || forecast.getAfter().getVerdict().getOutcome() == Verdict.Outcome.UNSOUND);
    }

    private static void print(Printer out, Forecast forecast) {
        String cutOff = Words.of(forecast.getCutOff());
        Verdict verdict = forecast.getAfter().getVerdict();
        TextTable head = new TextTable()
                .field("Cuts off", cutOff.isEmpty() ? "nobody" : cutOff)
                .field(
                        "Changes",
                        Counted.of(forecast.getChangedLftEntryCount(), "route") + " on "
                                + Counted.of(forecast.getChangedSwitchCount(), "switch"))
                .field("Verdict", verdict.getOutcome() == Verdict.Outcome.SOUND ? "" : verdict.getSummary());
        for (Routing.Refusal refusal : forecast.getAfter().getRefusalsList()) {
            head.field("Refused", refusal.getEngine() + ": " + refusal.getReason());
        }
        head.print(out);
        out.line("");
        TextTable table = new TextTable("ROUTING", "NOW", "THEN");
        compare(table, forecast, "Engine", Routing::getEngine);
        compare(table, forecast, "Verdict", routing -> routing.getVerdict().getOutcome());
        compare(table, forecast, "VLs", Routing::getVirtualLanes);
        compare(
                table,
                forecast,
                "Paths on the worst link",
                routing -> routing.getBalance().getWorstLinkLoad());
        compare(
                table,
                forecast,
                "Bisection bandwidth",
                routing -> Words.percent(routing.getBalance().getRateBisectionBandwidth()));
        compare(
                table,
                forecast,
                "Stretch",
                routing -> Words.number(routing.getBalance().getStretch()));
        table.print(out);
        JobCommands.printGains(out, forecast.getJobGains());
    }

    private static void compare(TextTable table, Forecast forecast, String label, Function<Routing, Object> figure) {
        table.row(label, figure.apply(forecast.getBefore()), figure.apply(forecast.getAfter()));
    }
}
