package dev.heddle.app.client.command;

import com.google.common.collect.Lists;
import dev.heddle.api.v1.Event;
import dev.heddle.api.v1.EventServiceGrpc;
import dev.heddle.api.v1.ListEventsRequest;
import dev.heddle.api.v1.ListEventsResponse;
import dev.heddle.api.v1.WatchEventsRequest;
import dev.heddle.app.client.AllPages;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.CommandFailure;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.app.client.Times;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "events", description = "List what happened and who changed what, oldest first.")
public final class EventsCommand extends ClientCommand {
    private static final int USUAL_LIMIT = 50;
    private static final int RETRY_MILLIS = 500;

    private enum Severity {
        DEBUG,
        INFO,
        WARNING,
        ERROR;

        @Override
        public String toString() {
            return Words.lower(this);
        }
    }

    @Option(names = "--since", paramLabel = "TIME", description = "From this time, such as 12h or '2026-03-01 22:30'.")
    private @Nullable String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Up to this time.")
    private @Nullable String until;

    @Option(
            names = {"-f", "--follow"},
            description = "Go on with new events, across restarts of the manager.")
    private boolean follow;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "Only the latest N past events; 0 for all. Default: 50, or all with --since.")
    private @Nullable Integer limit;

    @Option(
            names = "--severity",
            paramLabel = "LEVEL",
            description = "At least one of: ${COMPLETION-CANDIDATES}. Default: info, or debug with --type.")
    private @Nullable Severity severity;

    @Option(names = "--type", paramLabel = "TYPE", split = ",", description = "Only these types, such as LINK_DOWN.")
    private List<String> types = new ArrayList<>();

    @Option(names = "--actor", paramLabel = "NAME", split = ",", description = "Only the changes that these made.")
    private List<String> actors = new ArrayList<>();

    @Option(names = "--node", paramLabel = "NODE", description = "Only about these nodes: a name or a Slurm list.")
    private List<String> nodes = new ArrayList<>();

    @Option(names = "--link", paramLabel = "LINK", description = "Only about this link, by either end.")
    private List<String> links = new ArrayList<>();

    @Option(
            names = "--partition",
            paramLabel = "NAME",
            description = "Only about this partition, which may be deleted.")
    private List<String> partitions = new ArrayList<>();

    @Option(names = "--job", paramLabel = "ID", split = ",", description = "Only about these jobs.")
    private List<String> jobs = new ArrayList<>();

    private final EventManagers managers = new EventManagers(() -> new Targets(manager()));

    /** The id after which a broken stream resumes. */
    private long seen;

    @Override
    protected ExitStatus run(Printer out) {
        if (follow && until != null) {
            throw CommandFailure.usage("--follow and --until exclude each other");
        }
        ListEventsRequest.Builder filter = filter(out.times());
        if (follow) {
            // Asked first, so that an event between the two calls is in the list or in the stream.
            seen = newestId();
        }
        ListEventsResponse past = past(filter);
        past.getEventsList().forEach(managers::note);
        if (past.getPartial()) {
            out.note("the manager has yet to read its database, so events from before its start are lacking");
        }
        if (follow) {
            for (Event event : Lists.reverse(past.getEventsList())) {
                printFollowed(out, event);
                seen = Math.max(seen, event.getId());
            }
            out.flush();
            follow(out, filter.build());
        } else {
            out.answer(past, answer -> print(out, answer));
        }
        return ExitStatus.OK;
    }

    private ListEventsRequest.Builder filter(Times times) {
        Severity least = Objects.requireNonNullElse(severity, types.isEmpty() ? Severity.INFO : Severity.DEBUG);
        ListEventsRequest.Builder filter = ListEventsRequest.newBuilder()
                .setPageSize(AllPages.pageSize(limit()))
                .setMinSeverity(Event.Severity.valueOf(least.name()))
                .addAllTypes(Lists.transform(types, type -> type.replace('-', '_')))
                .addAllActors(actors)
                .addAllNodes(nodes)
                .addAllLinks(links)
                .addAllPartitions(partitions)
                .addAllJobs(jobs);
        if (since != null) {
            filter.setStartTime(times.past(since));
        }
        if (until != null) {
            filter.setEndTime(times.past(until));
        }
        return filter.setParent(manager().subnet());
    }

    private int limit() {
        return Objects.requireNonNullElse(limit, since == null ? USUAL_LIMIT : 0);
    }

    private long newestId() {
        ListEventsResponse newest = events().listEvents(ListEventsRequest.newBuilder()
                .setParent(manager().subnet())
                .setPageSize(1)
                .build());
        return newest.getEventsCount() == 0 ? 0 : newest.getEvents(0).getId();
    }

    private ListEventsResponse past(ListEventsRequest.Builder filter) {
        return AllPages.of(
                token -> events().listEvents(filter.setPageToken(token).build()),
                page -> limit() == 0 ? page.getNextPageToken() : "");
    }

    private void print(Printer out, ListEventsResponse past) {
        TextTable table = managers.areSeveral()
                ? new TextTable("TIME", "SEVERITY", "TYPE", "MANAGER", "MESSAGE")
                : new TextTable("TIME", "SEVERITY", "TYPE", "MESSAGE");
        for (Event event : Lists.reverse(past.getEventsList())) {
            String time = out.times().show(event.getTime());
            if (managers.areSeveral()) {
                table.row(time, event.getSeverity(), event.getType(), managers.of(event), message(out, event));
            } else {
                table.row(time, event.getSeverity(), event.getType(), message(out, event));
            }
        }
        table.printOr(out, "no event fits");
        if (!past.getNextPageToken().isEmpty()) {
            out.note("these are the latest " + past.getEventsCount() + "; --limit 0 gives all");
        }
    }

    /** Later rows are not known, so the columns have the widths of the longest severity and type. */
    private void printFollowed(Printer out, Event event) {
        managers.note(event);
        out.line(
                out.wantsJson()
                        ? Printer.toJson(event, true)
                        : String.format(
                                "%s  %-7s  %-21s  %s%s",
                                out.times().show(event.getTime()),
                                event.getSeverity(),
                                event.getType(),
                                managers.areSeveral() ? managers.of(event) + "  " : "",
                                message(out, event)));
    }

    private static String message(Printer out, Event event) {
        return message(out.times().localise(event.getMessage()), event.getActor());
    }

    static String message(String text, String actor) {
        return text.startsWith(actor) ? text : text + " (by " + actor + ")";
    }

    /**
     * A quiet stream cannot be told from a dead one, so each ends at its deadline and a new connection takes over. That
     * also finds a pair's new master.
     */
    private void follow(Printer out, ListEventsRequest filter) {
        boolean lost = false;
        while (!Thread.currentThread().isInterrupted()) {
            try {
                if (lost) {
                    newestId();
                    out.note("resuming after event " + seen);
                    lost = false;
                }
                watch(out, filter);
            } catch (CommandFailure failure) {
                if (failure.status() != ExitStatus.UNREACHABLE && failure.status() != ExitStatus.FAILED) {
                    throw failure;
                }
                lost = pause(out, failure, lost);
            } catch (StatusRuntimeException error) {
                if (explain(error).status() == ExitStatus.REFUSED) {
                    throw error;
                }
                if (error.getStatus().getCode() != Status.Code.DEADLINE_EXCEEDED) {
                    lost = pause(out, explain(error), lost);
                }
            }
            disconnect();
        }
    }

    private void watch(Printer out, ListEventsRequest filter) {
        WatchEventsRequest.Builder request = WatchEventsRequest.newBuilder()
                .setParent(filter.getParent())
                .setAfterId(seen)
                .setMinSeverity(filter.getMinSeverity())
                .addAllTypes(filter.getTypesList())
                .addAllActors(actors)
                .addAllNodes(nodes)
                .addAllLinks(links)
                .addAllPartitions(partitions)
                .addAllJobs(jobs);
        if (filter.hasStartTime()) {
            request.setStartTime(filter.getStartTime());
        }
        Iterator<Event> stream = events().watchEvents(request.build());
        while (stream.hasNext()) {
            Event event = stream.next();
            printFollowed(out, event);
            out.flush();
            seen = event.getId();
        }
        throw new CommandFailure(ExitStatus.UNREACHABLE, "the stream has ended");
    }

    /** Says once that the manager is lost, and returns true. */
    private static boolean pause(Printer out, CommandFailure failure, boolean told) {
        try {
            if (!told && !Thread.currentThread().isInterrupted()) {
                out.note(failure.getMessage() + "; trying again");
            }
            Thread.sleep(RETRY_MILLIS);
        } catch (InterruptedException stop) {
            Thread.currentThread().interrupt();
        }
        return true;
    }

    private EventServiceGrpc.EventServiceBlockingStub events() {
        return EventServiceGrpc.newBlockingStub(manager().channel());
    }
}
