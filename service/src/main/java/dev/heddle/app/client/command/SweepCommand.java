package dev.heddle.app.client.command;

import dev.heddle.api.v1.Problem;
import dev.heddle.api.v1.StartSweepRequest;
import dev.heddle.api.v1.Sweep;
import dev.heddle.api.v1.SweepServiceGrpc;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.util.text.Counted;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sweep", description = "Sweep now, and say what changed. Status 1 if the sweep did not succeed.")
public final class SweepCommand extends ClientCommand {
    private static final int NAMES_SHOWN = 20;

    private enum Kind {
        LIGHT,
        HEAVY,
        REROUTE;

        @Override
        public String toString() {
            return Words.lower(this);
        }
    }

    @Parameters(
            arity = "0..1",
            paramLabel = "KIND",
            description = "light asks the switches for changes; heavy, the default, reads everything; reroute routes"
                    + " afresh, which 'heddle what-if --reroute' forecasts.")
    private Kind kind = Kind.HEAVY;

    @Option(names = "--no-wait", description = "Answer once the sweep is queued.")
    private boolean noWait;

    @Override
    protected Duration usualTimeout() {
        return LONG_TIMEOUT;
    }

    @Override
    protected ExitStatus run(Printer out) {
        Sweep sweep = SweepServiceGrpc.newBlockingStub(manager().channel())
                .startSweep(StartSweepRequest.newBuilder()
                        .setParent(manager().subnet())
                        .setKind(Sweep.Kind.valueOf(kind.name()))
                        .setWait(!noWait)
                        .build());
        out.answer(sweep, answer -> print(out, answer));
        return ExitStatus.troubleIf(
                sweep.getState() == Sweep.State.FAILED || sweep.getState() == Sweep.State.INCOMPLETE);
    }

    static void print(Printer out, Sweep sweep) {
        Sweep.Changes changes = sweep.getChanges();
        TextTable table = new TextTable()
                .field("Sweep", sweep.getId() + ", " + Words.lower(sweep.getKind()))
                .field("State", sweep.getState() + (sweep.getFailure().isEmpty() ? "" : ": " + sweep.getFailure()))
                .field("Causes", String.join(", ", sweep.getCausesList()));
        if (sweep.hasStartTime()) {
            table.field("Began", out.times().show(sweep.getStartTime()))
                    .field("Took", Words.seconds(sweep.getSeconds()))
                    .field(
                            "Sent",
                            Counted.of(sweep.getGetCount(), "Get") + ", " + Counted.of(sweep.getSetCount(), "Set"))
                    .field("Changed", summary(changes).isEmpty() ? "nothing" : summary(changes));
        }
        table.field(
                        "New nodes",
                        Words.some(changes.getAddedNodesList(), changes.getAddedNodeCount(), NAMES_SHOWN, Words::of))
                .field(
                        "Lost nodes",
                        Words.some(
                                changes.getRemovedNodesList(), changes.getRemovedNodeCount(), NAMES_SHOWN, Words::of))
                .field(
                        "New links",
                        Words.some(changes.getAddedLinksList(), changes.getAddedLinkCount(), NAMES_SHOWN, Words::of))
                .field(
                        "Lost links",
                        Words.some(
                                changes.getRemovedLinksList(), changes.getRemovedLinkCount(), NAMES_SHOWN, Words::of));
        for (Problem problem : sweep.getProblemsList()) {
            table.field(
                    "Problem", problem.getKind() + " at " + Words.of(problem.getPort()) + ": " + problem.getDetail());
        }
        table.print(out);
    }

    static String summary(Sweep.Changes changes) {
        List<String> parts = new ArrayList<>();
        count(parts, changes.getAddedNodeCount(), "new node");
        count(parts, changes.getRemovedNodeCount(), "lost node");
        count(parts, changes.getAddedLinkCount(), "new link");
        count(parts, changes.getRemovedLinkCount(), "lost link");
        count(parts, changes.getAssignedLidCount(), "LID");
        count(parts, changes.getChangedLftEntryCount(), "route");
        count(parts, changes.getWrittenMftBlockCount(), "MFT block");
        return String.join(", ", parts);
    }

    private static void count(List<String> parts, int count, String noun) {
        if (count > 0) {
            parts.add(Counted.of(count, noun));
        }
    }
}
