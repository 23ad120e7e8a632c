package dev.heddle.app.client.command;

import com.google.common.collect.Lists;
import dev.heddle.api.v1.DiagnoseRequest;
import dev.heddle.api.v1.Diagnosis;
import dev.heddle.api.v1.DiagnosisServiceGrpc;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.app.client.Times;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        description = "Say why hosts or a job are slow: what is wrong, since when, whom it hits and what to do, worst"
                + " first. Status 1 if something is or was wrong.",
        footer = "%nWith no host or job, it covers the whole fabric.")
public final class WhyCommand extends ClientCommand {
    private static final int CHANGES_SHOWN = 10;
    private static final int LINKS_SHOWN = 4;

    @Parameters(paramLabel = "HOST", description = "Hosts that talk to each other: names or Slurm lists.")
    private List<String> hosts = new ArrayList<>();

    @Option(names = "--job", paramLabel = "ID", description = "A job, running or ended.")
    private String job = "";

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Such as 12h or 'yesterday 22:00'. Default: the job's start, or else a day.")
    private @Nullable String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Default: now.")
    private @Nullable String until;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "At most this many findings, up to 200. Default: 20.")
    private int limit;

    @Option(names = "--changes", description = "Show all the changes that the manager gives, and not the last 10.")
    private boolean allChanges;

    @Override
    protected ExitStatus run(Printer out) {
        DiagnoseRequest.Builder request =
                DiagnoseRequest.newBuilder().addAllHosts(hosts).setJob(job).setMaxFindings(limit);
        if (since != null) {
            request.setStartTime(out.times().past(since));
        }
        if (until != null) {
            request.setEndTime(out.times().past(until));
        }
        Diagnosis diagnosis = DiagnosisServiceGrpc.newBlockingStub(manager().channel())
                .diagnose(request.setName(manager().subnet()).build());
        out.answer(diagnosis, answer -> print(out, answer));
        return ExitStatus.troubleIf(diagnosis.getOutcome() != Diagnosis.Outcome.HEALTHY);
    }

    private void print(Printer out, Diagnosis diagnosis) {
        out.line(out.times().localise(diagnosis.getSummary()));
        out.line("Looked at " + scope(diagnosis) + ", from "
                + out.times().show(diagnosis.getStartTime()) + " to "
                + out.times().show(diagnosis.getEndTime()) + ".");
        int rank = 0;
        for (Diagnosis.Finding finding : diagnosis.getFindingsList()) {
            out.line("");
            print(out, ++rank, finding);
        }
        if (diagnosis.getFindingCount() > rank) {
            out.line("");
            out.line("And " + (diagnosis.getFindingCount() - rank) + " milder; --limit shows more.");
        }
        printChanges(out, diagnosis);
        out.section("Not known", diagnosis.getUnknownsList());
    }

    private String scope(Diagnosis diagnosis) {
        String found = diagnosis.getHosts();
        if (!job.isEmpty()) {
            return "job " + job + (found.isEmpty() ? "" : " on " + found);
        }
        if (hosts.isEmpty()) {
            return "the whole fabric";
        }
        return found.isEmpty() ? "the links of " + String.join(", ", hosts) : found;
    }

    private static void print(Printer out, int rank, Diagnosis.Finding finding) {
        String number = rank + ". ";
        out.line(number + finding.getSubject() + "  " + finding.getKind() + " (" + Words.lower(finding.getSeverity())
                + (finding.hasEndTime() ? ", over)" : ")"));
        Times times = out.times();
        String partitions = String.join(", ", finding.getOtherPartitionsList());
        new TextTable()
                .field("What", times.localise(finding.getDetail()))
                .field("Began", finding.hasStartTime() ? times.showWithAge(finding.getStartTime()) : "not known")
                .field("Ended", finding.hasEndTime() ? times.showWithAge(finding.getEndTime()) : "")
                .field(
                        "Links",
                        finding.getLinkCount() > 1
                                ? Words.some(finding.getLinksList(), finding.getLinkCount(), LINKS_SHOWN, Words::of)
                                : "")
                .field("Jobs hit", String.join(", ", finding.getJobsList()))
                .field("Hosts hit", finding.getHosts())
                .field("Routes", exposure(finding.getExposure()))
                .field("Others", finding.getOtherHosts() + (partitions.isEmpty() ? "" : " in " + partitions))
                .field("Known", finding.getAcknowledgement())
                .field("To do", times.localise(finding.getAdvice()))
                .print(out, " ".repeat(number.length()));
    }

    private static String exposure(Diagnosis.Finding.Exposure exposure) {
        return switch (exposure) {
            case FORMERLY_ROUTED -> "crossed it when it began, and have moved since";
            case POSSIBLE -> "could take it, and none was seen to";
            default -> "";
        };
    }

    private void printChanges(Printer out, Diagnosis diagnosis) {
        List<Diagnosis.Change> changes = diagnosis.getChangesList();
        changes = allChanges ? changes : changes.subList(0, Math.min(CHANGES_SHOWN, changes.size()));
        if (changes.isEmpty()) {
            return;
        }
        out.line("");
        out.line(
                changes.size() < diagnosis.getChangeCount()
                        ? "The last " + changes.size() + " of " + diagnosis.getChangeCount() + " changes:"
                        : "What changed:");
        TextTable table = new TextTable();
        for (Diagnosis.Change change : Lists.reverse(changes)) {
            table.row(
                    out.times().show(change.getTime()),
                    change.getType(),
                    EventsCommand.message(out.times().localise(change.getMessage()), change.getActor()));
        }
        table.print(out, "  ");
    }
}
