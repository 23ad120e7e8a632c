package dev.heddle.app.client.command;

import com.google.api.HttpBody;
import dev.heddle.api.v1.ConfirmTakeoverRequest;
import dev.heddle.api.v1.ConfirmTakeoverResponse;
import dev.heddle.api.v1.ImportPartitionsRequest;
import dev.heddle.api.v1.ImportPartitionsResponse;
import dev.heddle.api.v1.TakeoverServiceGrpc;
import dev.heddle.app.client.ChangeCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.util.text.Counted;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The two ways to settle what another manager left, or a database that was restored. */
public final class TakeoverCommands {
    private TakeoverCommands() {}

    @Command(
            name = "confirm",
            description = "Accept the database as it is, and let it overwrite what another manager left.")
    public static final class Confirm extends ChangeCommand {
        @Override
        protected ExitStatus run(Printer out) {
            ConfirmTakeoverResponse confirmed = TakeoverServiceGrpc.newBlockingStub(
                            manager().channel())
                    .confirmTakeover(ConfirmTakeoverRequest.newBuilder()
                            .setName(manager().subnet())
                            .setValidateOnly(dryRun())
                            .build());
            out.answer(confirmed, answer -> {
                out.line(
                        dryRun() || !answer.getSweep().isEmpty()
                                ? did("Accepted", "accept")
                                        + " the database as it is: each member that it lists gets its keys, even one that was removed later"
                                : "Nothing awaits a confirmation");
                out.section(
                        did("Gave", "give") + " up",
                        answer.getKeptSettingsList().stream()
                                .map(kept -> kept.getDetail())
                                .toList());
            });
            return ExitStatus.OK;
        }
    }

    @Command(name = "import", description = "Replace all partitions by those of a partitions.conf.")
    public static final class Import extends ChangeCommand {
        @Parameters(paramLabel = "FILE", description = "In OpenSM's format.")
        @SuppressWarnings("NullAway.Init") // picocli sets it.
        private Path file;

        @Override
        protected ExitStatus run(Printer out) {
            HttpBody body = Upload.of(file);
            ImportPartitionsResponse imported = PartitionCommands.partitions(manager())
                    .importPartitions(ImportPartitionsRequest.newBuilder()
                            .setParent(manager().subnet())
                            .setFile(body)
                            .setValidateOnly(dryRun())
                            .setWait(true)
                            .build());
            out.answer(imported, answer -> {
                out.line(did("Imported ", "import ") + Counted.of(answer.getPartitionsCount(), "partition"));
                answer.getPartitionsList()
                        .forEach(partition -> out.line("  " + PartitionCommands.summary(partition, dryRun())));
                out.section("Warnings", answer.getWarningsList());
            });
            return ExitStatus.OK;
        }
    }
}
