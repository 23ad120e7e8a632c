package dev.heddle.app.client.command;

import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.Path;
import dev.heddle.api.v1.RoutingServiceGrpc;
import dev.heddle.api.v1.TracePathRequest;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.CommandFailure;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.util.text.Counted;
import io.grpc.StatusRuntimeException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "path",
        description = "Follow a packet from one port to another, hop by hop. Status 1 if it is not delivered.",
        footer = "%nBetween hosts with several adapters, or if one is missing, it answers as 'heddle reach --hops'.")
public final class PathCommand extends ClientCommand {
    @Parameters(index = "0", paramLabel = "FROM", description = "A host, port, GUID or LID.")
    private String from = "";

    @Parameters(index = "1", paramLabel = "TO", description = "Likewise.")
    private String to = "";

    @Option(names = "--service-id", paramLabel = "ID", description = "Ask for a service: tcp:4420, or 0x and its ID.")
    private String serviceId = "";

    @Option(names = "--qos-class", paramLabel = "N", description = "Ask with a QoS class, RDMA-CM's type of service.")
    private @Nullable Integer qosClass;

    @Option(names = "--pkey", paramLabel = "PARTITION", description = "Ask in a partition, by name or P_Key.")
    private String pKey = "";

    @Override
    protected ExitStatus run(Printer out) {
        TracePathRequest.Builder request = TracePathRequest.newBuilder()
                .setParent(manager().subnet())
                .setFrom(from)
                .setTo(to)
                .setServiceId(serviceId)
                .setPkey(pKey);
        if (qosClass != null) {
            request.setQosClass(qosClass);
        }
        Path path;
        try {
            path = RoutingServiceGrpc.newBlockingStub(manager().channel()).tracePath(request.build());
        } catch (StatusRuntimeException error) {
            // The check of whole hosts would answer another question than one with these options.
            if (!serviceId.isEmpty()
                    || qosClass != null
                    || !pKey.isEmpty()
                    || (!CommandFailure.is(error, ErrorReason.AMBIGUOUS_NAME)
                            && !CommandFailure.is(error, ErrorReason.NOT_FOUND))) {
                throw error;
            }
            return ReachCommand.report(out, ReachCommand.check(manager(), from, to, ""), true);
        }
        out.answer(path, answer -> print(out, answer, ""));
        return ExitStatus.troubleIf(path.getDisposition() != Path.Disposition.DELIVERED);
    }

    static void print(Printer out, Path path, String indent) {
        out.line(indent + Words.of(path.getSource()) + " to " + Words.of(path.getDestination()) + ": "
                + path.getDisposition() + outcome(path));
        if (path.hasQos()) {
            out.line(indent + "QoS level " + path.getQos().getLevel() + ", " + rule(path.getQos()));
        }
        TextTable table = new TextTable("HOP", "FROM", "TO", "VL", "MTU", "RATE");
        int number = 0;
        for (Path.Hop hop : path.getHopsList()) {
            table.row(
                    ++number,
                    Words.of(hop.getFrom()),
                    Words.of(hop.getTo()),
                    hop.getVirtualLane(),
                    hop.getMtu(),
                    Words.gbps(hop.getRateGbps()));
        }
        if (!table.isEmpty()) {
            table.print(out, indent);
        }
    }

    private static String rule(Path.Qos qos) {
        String use = qos.getRuleDescription();
        return qos.getRule() == 0
                ? "since no rule fits"
                : "by rule " + qos.getRule() + (use.isEmpty() ? "" : " (" + use + ")");
    }

    private static String outcome(Path path) {
        return switch (path.getDisposition()) {
            case DELIVERED ->
                " in " + Counted.of(path.getHopsCount(), "hop") + ", at " + Words.gbps(path.getRateGbps()) + ", MTU "
                        + path.getMtu() + ", SL " + path.getServiceLevel() + ", P_Key "
                        + (path.hasQos() ? path.getPkey() : String.join(" or ", path.getPkeysList()));
            case NO_SHARED_PARTITION -> "; the route arrives, but the ports have no key with which to talk";
            case PARTITION_NOT_IN_LEVEL -> "; the route arrives, but its QoS level allows none of the ports' keys";
            case SL_DISCARDED -> "; SL " + path.getServiceLevel() + " does not get past " + Words.of(path.getEnd());
            case NO_LID -> "";
            default -> " at " + Words.of(path.getEnd());
        };
    }
}
