package dev.heddle.app.client.command;

import dev.heddle.api.v1.Caller;
import dev.heddle.api.v1.CallerServiceGrpc;
import dev.heddle.api.v1.GetCallerRequest;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import picocli.CommandLine.Command;

@Command(name = "whoami", description = "Say who the manager takes you for, and what you may change.")
public final class WhoamiCommand extends ClientCommand {
    @Override
    protected ExitStatus run(Printer out) {
        Caller caller =
                CallerServiceGrpc.newBlockingStub(manager().channel()).getCaller(GetCallerRequest.getDefaultInstance());
        out.answer(
                caller,
                answer -> new TextTable()
                        .field(
                                "Name",
                                answer.getName()
                                        + (answer.getAuthenticated() ? "" : ", as no credentials are configured"))
                        .field("Role", Words.lower(answer.getRole()) + (answer.getConfined() ? ", with a scope" : ""))
                        .field(
                                "May call",
                                answer.getConfined() ? String.join(", ", answer.getAllowedMethodsList()) : "")
                        .field("Partitions", String.join(", ", answer.getPartitionKeysList()))
                        .print(out));
        return ExitStatus.OK;
    }
}
