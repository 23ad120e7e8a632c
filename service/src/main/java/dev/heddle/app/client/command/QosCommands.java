package dev.heddle.app.client.command;

import com.google.api.HttpBody;
import com.google.protobuf.ByteString;
import dev.heddle.api.v1.ClearQosPolicyRequest;
import dev.heddle.api.v1.DownloadExportRequest;
import dev.heddle.api.v1.ExportServiceGrpc;
import dev.heddle.api.v1.GetQosPolicyRequest;
import dev.heddle.api.v1.ImportQosPolicyRequest;
import dev.heddle.api.v1.QosPolicy;
import dev.heddle.api.v1.QosServiceGrpc;
import dev.heddle.app.client.ChangeCommand;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.ManagerConnection;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.util.text.Counted;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code heddle qos} and its subcommands. A change answers once hosts are answered by it. */
@Command(name = "qos", description = "Show and change the QoS policy, which gives paths their SL, MTU and rate.")
public final class QosCommands {
    private static final String ETAG = "Change nothing if the policy's etag is another.";

    private QosCommands() {}

    @Command(name = "list", description = "List the rules in the order in which they are tried.")
    public static final class ListAll extends ClientCommand {
        @Override
        protected ExitStatus run(Printer out) {
            out.answer(
                    qos(manager())
                            .getQosPolicy(GetQosPolicyRequest.newBuilder()
                                    .setName(resource(manager()))
                                    .build()),
                    policy -> print(out, policy));
            return ExitStatus.OK;
        }
    }

    @Command(name = "import", description = "Replace the policy by that of a qos-policy.conf.")
    public static final class Import extends ChangeCommand {
        @Parameters(paramLabel = "FILE", description = "In OpenSM's format, full or simple.")
        @SuppressWarnings("NullAway.Init") // picocli sets it.
        private Path file;

        @Option(names = "--etag", paramLabel = "ETAG", description = ETAG)
        private String etag = "";

        @Override
        protected ExitStatus run(Printer out) {
            HttpBody body = Upload.of(file);
            QosPolicy imported = qos(manager())
                    .importQosPolicy(ImportQosPolicyRequest.newBuilder()
                            .setName(resource(manager()))
                            .setFile(body)
                            .setEtag(etag)
                            .setValidateOnly(dryRun())
                            .setWait(true)
                            .build());
            out.answer(imported, policy -> {
                out.line(did("Imported ", "import ") + Counted.of(policy.getRulesCount(), "rule"));
                print(out, policy);
            });
            return ExitStatus.OK;
        }
    }

    @Command(name = "export", description = "Print the policy as a qos-policy.conf.")
    public static final class Export extends ClientCommand {
        @Override
        protected ExitStatus run(Printer out) {
            List<ByteString> chunks = new ArrayList<>();
            ExportServiceGrpc.newBlockingStub(manager().channel())
                    .downloadExport(DownloadExportRequest.newBuilder()
                            .setName(manager().resource("exports", "qos-policy"))
                            .build())
                    .forEachRemaining(chunk -> chunks.add(chunk.getData()));
            out.answer(
                    HttpBody.newBuilder()
                            .setContentType("text/plain")
                            .setData(ByteString.copyFrom(chunks))
                            .build(),
                    file -> file.getData().toStringUtf8().lines().forEach(out::line));
            return ExitStatus.OK;
        }
    }

    @Command(name = "clear", description = "Remove the policy, so that paths have their partition's SL again.")
    public static final class Clear extends ChangeCommand {
        @Option(names = "--etag", paramLabel = "ETAG", description = ETAG)
        private String etag = "";

        @Override
        protected ExitStatus run(Printer out) {
            out.answer(
                    qos(manager())
                            .clearQosPolicy(ClearQosPolicyRequest.newBuilder()
                                    .setName(resource(manager()))
                                    .setEtag(etag)
                                    .setValidateOnly(dryRun())
                                    .setWait(true)
                                    .build()),
                    none -> out.line(did("Cleared", "clear") + " the QoS policy"));
            return ExitStatus.OK;
        }
    }

    private static QosServiceGrpc.QosServiceBlockingStub qos(ManagerConnection manager) {
        return QosServiceGrpc.newBlockingStub(manager.channel());
    }

    private static String resource(ManagerConnection manager) {
        return manager.subnet() + "/qosPolicy";
    }

    private static void print(Printer out, QosPolicy policy) {
        TextTable table = new TextTable("RULE", "FITS", "LEVEL", "GIVES");
        for (QosPolicy.Rule rule : policy.getRulesList()) {
            table.row(rule.getNumber(), criteria(rule), rule.getLevel().getId(), terms(rule.getLevel()));
        }
        if (policy.hasDefaultLevel()) {
            table.row("-", "any other", policy.getDefaultLevel().getId(), terms(policy.getDefaultLevel()));
        }
        table.printOr(out, "there is no QoS policy");
        out.section("Warnings", policy.getWarningsList());
    }

    private static String criteria(QosPolicy.Rule rule) {
        String lists = joined(
                list("from ", rule.getSourcesList()),
                list("to ", rule.getDestinationsList()),
                list("service ", rule.getServiceIdsList()),
                list("class ", rule.getQosClassesList()),
                list("P_Key ", rule.getPkeysList()));
        String use = rule.getDescription();
        return use.isEmpty() ? (lists.isEmpty() ? "any" : lists) : lists.isEmpty() ? use : use + " (" + lists + ")";
    }

    private static String terms(QosPolicy.Level level) {
        return joined(
                "SL " + level.getServiceLevel(),
                level.getMtuLimit() > 0 ? "MTU up to " + level.getMtuLimit() : "",
                level.getRateLimitGbps() > 0 ? "up to " + Words.gbps(level.getRateLimitGbps()) : "",
                level.hasPacketLife() ? "packet life " + level.getPacketLife() : "",
                list("only P_Key ", level.getPkeysList()));
    }

    private static String list(String title, List<String> items) {
        return items.isEmpty() ? "" : title + String.join(" or ", items);
    }

    private static String joined(String... parts) {
        return Stream.of(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining(", "));
    }
}
