package dev.heddle.app.client.command;

import com.google.api.HttpBody;
import com.google.protobuf.Struct;
import com.google.protobuf.util.Structs;
import com.google.protobuf.util.Values;
import dev.heddle.api.v1.BackupServiceGrpc;
import dev.heddle.api.v1.DownloadBackupRequest;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.CommandFailure;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.format.FormatException;
import dev.heddle.format.backup.BackupReader;
import dev.heddle.util.text.Counted;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Iterator;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = "Save all that a running manager has stored, for heddle restore.",
        footer =
                "%nThe file appears when it is complete, and only you may read it. It replaces an earlier backup, and nothing else.")
public final class BackupCommand extends ClientCommand {
    @Parameters(paramLabel = "FILE", description = "The file to write.")
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    private Path file;

    @Override
    protected Duration usualTimeout() {
        return LONG_TIMEOUT;
    }

    @Override
    protected ExitStatus run(Printer out) {
        try {
            Path target = Files.exists(file) ? requireReplaceable(file.toRealPath()) : file.toAbsolutePath();
            Path folder = Objects.requireNonNull(target.getParent());
            // A temporary file can be read by its owner alone.
            Path draft = Files.createTempFile(folder, ".heddle-backup", ".part");
            draft.toFile().deleteOnExit();
            try {
                download(draft);
                long rows = check(draft);
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
                try (FileChannel entries = FileChannel.open(folder)) {
                    entries.force(true);
                }
                report(out, rows, Files.size(target));
            } finally {
                Files.deleteIfExists(draft);
            }
            return ExitStatus.OK;
        } catch (NoSuchFileException missing) {
            throw CommandFailure.usage("cannot write " + file + ": there is no such folder");
        } catch (AccessDeniedException denied) {
            throw CommandFailure.usage("no permission to write " + file);
        } catch (IOException failure) {
            throw CommandFailure.usage("cannot write " + file + ": " + failure.getMessage());
        }
    }

    /** A slip such as {@code heddle backup heddle.db} must not destroy what it was meant to save. */
    private Path requireReplaceable(Path existing) throws IOException {
        if (!Files.isRegularFile(existing) || (Files.size(existing) > 0 && !isBackup(existing))) {
            throw CommandFailure.usage(file + " exists and is no backup: choose another name");
        }
        return existing;
    }

    private static boolean isBackup(Path existing) {
        try {
            BackupReader.open(existing).close();
            return true;
        } catch (FormatException other) {
            return false;
        }
    }

    private void download(Path draft) throws IOException {
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            OutputStream bytes = Channels.newOutputStream(channel);
            Iterator<HttpBody> chunks = BackupServiceGrpc.newBlockingStub(
                            manager().channel())
                    .downloadBackup(DownloadBackupRequest.getDefaultInstance());
            while (chunks.hasNext()) {
                chunks.next().getData().writeTo(bytes);
            }
            channel.force(true);
        }
    }

    private static long check(Path draft) {
        try (BackupReader backup = BackupReader.open(draft)) {
            return backup.checkRest();
        } catch (FormatException damaged) {
            throw new CommandFailure(ExitStatus.FAILED, "what the manager sent was not kept: " + damaged.getMessage());
        }
    }

    private void report(Printer out, long rows, long bytes) {
        Struct answer = Structs.of(
                "file", Values.of(file.toString()), "rows", Values.of((double) rows), "bytes", Values.of((double)
                        bytes));
        out.answer(
                answer,
                shown -> out.line(
                        "Saved " + Counted.of(rows, "row") + " of " + manager().server() + " in " + file + "."));
    }
}
