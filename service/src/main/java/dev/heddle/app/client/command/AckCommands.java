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
import dev.heddle.model.topology.Labels;
import io.grpc.StatusRuntimeException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Acknowledgements: an operator's word that a problem is known, so that it raises no alert. */
public final class AckCommands {
    private AckCommands() {}

    @Command(
            name = "ack",
            description = "Acknowledge the problems of a link, switch or hosts, so that they do not page.")
    public static final class Ack extends ChangeCommand {
        @Parameters(paramLabel = "TARGET", description = "A link, a switch, or hosts. It may be missing.")
        private String target = "";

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
            if (Targets.looksLikePort(target.strip())) {
                return send(wanted.setLink(target));
            }
            try {
                return send(wanted.setSwitch(target));
            } catch (StatusRuntimeException noSwitch) {
                if (!CommandFailure.blames(noSwitch, "acknowledgement.switch")
                        || CommandFailure.is(noSwitch, ErrorReason.ALREADY_EXISTS)) {
                    throw noSwitch;
                }
                return send(wanted.setHost(target));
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
        @Parameters(paramLabel = "TARGET", description = "As 'heddle acks' lists it, or any of its ports or hosts.")
        private String target = "";

        @Override
        protected ExitStatus run(Printer out) {
            for (Acknowledgement found : find(target.strip(), list(manager()).getAcknowledgementsList())) {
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

        private List<Acknowledgement> find(String name, List<Acknowledgement> all) {
            Set<String> names = new HashSet<>(Set.of(Labels.key(name)));
            if (!name.isEmpty() && all.stream().noneMatch(one -> fits(one, names))) {
                Targets fabric = new Targets(manager());
                for (Targets.Target present : fabric.ifPresent(name)) {
                    for (String place : fabric.places(present)) {
                        names.add(present.kind() == Targets.Kind.HOSTS ? place.replaceFirst("\\d+$", "0") : place);
                    }
                }
            }
            List<Acknowledgement> found =
                    all.stream().filter(one -> fits(one, names)).toList();
            if (found.isEmpty()) {
                throw new CommandFailure(
                        ExitStatus.REFUSED, "'" + name + "' is not acknowledged; 'heddle acks' lists what is");
            }
            return found;
        }

        private static boolean fits(Acknowledgement one, Set<String> names) {
            Stream<String> ofPorts = one.getPortsList().stream()
                    .flatMap(port -> Stream.of(
                            Targets.place(port),
                            Words.of(port),
                            one.hasHost() ? port.getDescription().strip().split(" ", 2)[0] : Words.of(port)));
            return Stream.concat(Stream.of(subject(one)), ofPorts)
                    .map(Labels::key)
                    .anyMatch(names::contains);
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
    private static String subject(Acknowledgement one) {
        return one.getLink() + one.getSwitch() + one.getHost();
    }

    private static AcknowledgementServiceGrpc.AcknowledgementServiceBlockingStub service(ManagerConnection manager) {
        return AcknowledgementServiceGrpc.newBlockingStub(manager.channel());
    }
}
