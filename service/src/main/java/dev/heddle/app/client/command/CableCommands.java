package dev.heddle.app.client.command;

import dev.heddle.api.v1.CutLinkRequest;
import dev.heddle.api.v1.GetTwinRequest;
import dev.heddle.api.v1.RestoreLinkRequest;
import dev.heddle.api.v1.SlowLinkRequest;
import dev.heddle.api.v1.Twin;
import dev.heddle.api.v1.TwinServiceGrpc;
import dev.heddle.app.client.ChangeCommand;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.ManagerConnection;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code heddle cable} and its subcommands. A change answers once the manager has swept. */
@Command(name = "cable", description = "Cut, slow and restore the cables of the demo or a twin.")
public final class CableCommands {
    private CableCommands() {}

    @Command(name = "list", description = "List the simulated cables that are cut or slow.")
    public static final class ListAll extends ClientCommand {
        @Override
        protected ExitStatus run(Printer out) {
            Twin twin = twins(manager())
                    .getTwin(GetTwinRequest.newBuilder()
                            .setName(resource(manager()))
                            .build());
            out.answer(twin, answer -> {
                TextTable table = new TextTable("CABLE", "STATE");
                answer.getCutLinksList().forEach(link -> table.row(Words.of(link), "cut"));
                answer.getSlowLinksList().forEach(link -> table.row(Words.of(link), "slow"));
                table.printOr(out, "no cable is cut or slow");
            });
            return ExitStatus.OK;
        }
    }

    abstract static class OnLink extends ChangeCommand {
        @Parameters(paramLabel = "LINK", description = "Either end, such as leaf03[39], or a host with one port.")
        String link = "";

        ExitStatus report(Printer out, Twin twin, String verb) {
            out.answer(twin, answer -> out.line(verb + " the cable at " + link));
            return ExitStatus.OK;
        }
    }

    @Command(name = "cut", description = "Break a simulated cable.")
    public static final class Cut extends OnLink {
        @Override
        protected ExitStatus run(Printer out) {
            Twin twin = twins(manager())
                    .cutLink(CutLinkRequest.newBuilder()
                            .setName(resource(manager()))
                            .setLink(link)
                            .setValidateOnly(dryRun())
                            .build());
            return report(out, twin, did("Cut", "cut"));
        }
    }

    @Command(name = "slow", description = "Make a simulated cable retrain at a quarter of its rate.")
    public static final class Slow extends OnLink {
        @Override
        protected ExitStatus run(Printer out) {
            Twin twin = twins(manager())
                    .slowLink(SlowLinkRequest.newBuilder()
                            .setName(resource(manager()))
                            .setLink(link)
                            .setValidateOnly(dryRun())
                            .build());
            return report(out, twin, did("Slowed", "slow"));
        }
    }

    @Command(name = "restore", description = "Mend a simulated cable that is cut or slow.")
    public static final class Restore extends OnLink {
        @Override
        protected ExitStatus run(Printer out) {
            Twin twin = twins(manager())
                    .restoreLink(RestoreLinkRequest.newBuilder()
                            .setName(resource(manager()))
                            .setLink(link)
                            .setValidateOnly(dryRun())
                            .build());
            return report(out, twin, did("Restored", "restore"));
        }
    }

    private static TwinServiceGrpc.TwinServiceBlockingStub twins(ManagerConnection manager) {
        return TwinServiceGrpc.newBlockingStub(manager.channel());
    }

    private static String resource(ManagerConnection manager) {
        return "twins/" + Words.id(manager.subnet());
    }
}
