package dev.heddle.app.client.command;

import dev.heddle.api.v1.Acknowledgement;
import dev.heddle.api.v1.AcknowledgementServiceGrpc;
import dev.heddle.api.v1.CreateAcknowledgementRequest;
import dev.heddle.api.v1.DeleteAcknowledgementRequest;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.ListAcknowledgementsRequest;
import dev.heddle.api.v1.ListAcknowledgementsResponse;
import dev.heddle.app.client.AllPages;
import dev.heddle.app.client.ChangeCommand;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.CommandFailure;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.ManagerConnection;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.app.client.Times;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Acknowledgements: an operator's word that a problem is known, so that it raises no alert. */
public final class AckCommands {
    private AckCommands() {}

    @Command(
            name = "ack",
            description = "Acknowledge the problems of links, switches or hosts, so that they do not page.")
    public static final class Ack extends ChangeCommand {
        @Parameters(
                arity = "1..*",
                paramLabel = "TARGET",
                description = "Links such as leaf03[38-39], or switches, or hosts. They may be missing.")
        private List<String> targets = new ArrayList<>();

        @Option(names = "--reason", required = true, paramLabel = "TEXT", description = "Such as a ticket.")
        private String reason = "";

        @Option(
                names = {"--for", "--until"},
                required = true,
                paramLabel = "TIME",
                description = "When it ends, such as 3d or 'tomorrow 09:00'.")
        private String end = "";

        @Override
        protected ExitStatus run(Printer out) {
            Acknowledgement.Builder wanted = Acknowledgement.newBuilder().setReason(reason);
            if (Times.isSpan(end)) {
                wanted.getTtlBuilder().setSeconds(Times.span(end).toSeconds());
            } else {
                wanted.setExpireTime(out.times().future(end));
            }
            out.answer(
                    create(wanted),
                    made -> out.line(did("Acknowledged ", "acknowledge ") + subject(made) + " until "
                            + out.times().showWithAge(made.getExpireTime())));
            return ExitStatus.OK;
        }

        /** The manager knows what is missing too, so it is asked to read the name as each kind of thing in turn. */
        private Acknowledgement create(Acknowledgement.Builder wanted) {
            String list = String.join(",", targets);
            return ifOfKind("switch", wanted.setSwitch(list))
                    .or(() -> ifOfKind("host", wanted.setHost(list)))
                    .orElseGet(() -> send(wanted.setLink(list)));
        }

        private Optional<Acknowledgement> ifOfKind(String field, Acknowledgement.Builder wanted) {
            try {
                return Optional.of(send(wanted));
            } catch (StatusRuntimeException error) {
                if (CommandFailure.blames(error, "acknowledgement." + field)
                        && CommandFailure.is(error, ErrorReason.INVALID_REQUEST)) {
                    return Optional.empty();
                }
                throw error;
            }
        }

        private Acknowledgement send(Acknowledgement.Builder acknowledgement) {
            return service(manager())
                    .createAcknowledgement(CreateAcknowledgementRequest.newBuilder()
                            .setParent(manager().subnet())
                            .setAcknowledgement(acknowledgement)
                            .setValidateOnly(dryRun())
                            .build());
        }
    }

    @Command(name = "unack", description = "End an acknowledgement early.")
    public static final class Unack extends ChangeCommand {
        @Parameters(
                arity = "1..*",
                paramLabel = "TARGET",
                description = "All that it is of, as for 'heddle ack' or as 'heddle acks' lists it.")
        private List<String> targets = new ArrayList<>();

        @Override
        protected ExitStatus run(Printer out) {
            var search = new AckSearch(new Targets(manager()), list(manager()).getAcknowledgementsList());
            for (Acknowledgement found : search.whollyNamed(targets)) {
                out.answer(
                        service(manager())
                                .deleteAcknowledgement(DeleteAcknowledgementRequest.newBuilder()
                                        .setName(found.getName())
                                        .setEtag(found.getEtag())
                                        .setValidateOnly(dryRun())
                                        .build()),
                        none -> out.line(did("Ended", "end") + " the acknowledgement of " + subject(found)));
                out.flush();
            }
            return ExitStatus.OK;
        }
    }

    @Command(name = "acks", description = "List the acknowledgements.")
    public static final class ListAll extends ClientCommand {
        @Override
        protected ExitStatus run(Printer out) {
            out.answer(list(manager()), answer -> {
                TextTable table = new TextTable("ACKNOWLEDGED", "UNTIL", "BY", "REASON");
                for (Acknowledgement one : answer.getAcknowledgementsList()) {
                    table.row(
                            subject(one),
                            out.times().showWithAge(one.getExpireTime()),
                            one.getCreator(),
                            one.getReason());
                }
                table.printOr(out, "nothing is acknowledged");
            });
            return ExitStatus.OK;
        }
    }

    static ListAcknowledgementsResponse list(ManagerConnection manager) {
        var request = ListAcknowledgementsRequest.newBuilder().setParent(manager.subnet());
        return AllPages.of(
                token -> service(manager)
                        .listAcknowledgements(request.setPageToken(token).build()),
                ListAcknowledgementsResponse::getNextPageToken);
    }

    /** Only one of the three is set. */
    static String subject(Acknowledgement one) {
        return one.getLink() + one.getSwitch() + one.getHost();
    }

    private static AcknowledgementServiceGrpc.AcknowledgementServiceBlockingStub service(ManagerConnection manager) {
        return AcknowledgementServiceGrpc.newBlockingStub(manager.channel());
    }
}
