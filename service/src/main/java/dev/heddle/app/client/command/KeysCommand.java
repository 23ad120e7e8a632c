package dev.heddle.app.client.command;

import com.google.api.HttpBody;
import com.google.protobuf.util.Structs;
import com.google.protobuf.util.Values;
import dev.heddle.api.v1.DownloadKeyFileRequest;
import dev.heddle.api.v1.GetKeyStatusRequest;
import dev.heddle.api.v1.KeyServiceGrpc;
import dev.heddle.api.v1.KeyStatus;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.CommandFailure;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.format.KeyFiles;
import dev.heddle.util.text.Counted;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "keys",
        description = "Show how far the ports have their M_Keys, or save the keys for OpenSM and its tools.")
public final class KeysCommand extends ClientCommand {
    @Option(
            names = "--save",
            paramLabel = "FOLDER",
            description = "Write guid2mkey and neighbors there, in place of any others. Only you may read them.")
    private @Nullable Path folder;

    @Override
    protected ExitStatus run(Printer out) {
        if (folder != null) {
            save(folder, out);
            return ExitStatus.OK;
        }
        KeyStatus status = KeyServiceGrpc.newBlockingStub(manager().channel())
                .getKeyStatus(GetKeyStatusRequest.newBuilder()
                        .setName(manager().subnet() + "/keyStatus")
                        .build());
        out.answer(status, answer -> print(answer, out));
        return ExitStatus.OK;
    }

    private static void print(KeyStatus status, Printer out) {
        out.line(
                status.getEnabled()
                        ? (status.getPerPort() ? "An M_Key for each port" : "One M_Key for all ports")
                                + ", at protection level " + status.getProtectionLevel() + "."
                        : "No M_Key.");
        out.line(Counted.of(status.getCurrentPortCount(), "port") + " as configured, " + status.getOldPortCount()
                + " old, " + status.getUnknownPortCount() + " unknown, " + status.getAbsentPortCount() + " absent, "
                + status.getOpenPortCount() + " open.");
        if (status.getOldKeysConfigured()) {
            out.line(
                    status.getOldKeysNeeded()
                            ? "Keep previous-m-keys and guid2mkey-file: a port may still need them."
                            : "previous-m-keys and guid2mkey-file can be removed.");
        }
        if (status.getPendingPortsCount() > 0) {
            TextTable table = new TextTable("PORT", "KEY");
            status.getPendingPortsList().forEach(port -> table.row(Words.of(port.getPort()), port.getState()));
            out.line("");
            table.print(out, "");
        }
    }

    private void save(Path target, Printer out) {
        if (!Files.isDirectory(target)) {
            throw CommandFailure.usage(target + " is no folder");
        }
        try {
            download(KeyFiles.KEYS, target);
            download(KeyFiles.NEIGHBORS, target);
        } catch (IOException failure) {
            throw CommandFailure.usage("cannot write to " + target + ": " + failure.getMessage());
        }
        out.answer(
                Structs.of("folder", Values.of(target.toString())),
                shown -> out.line("Saved guid2mkey and neighbors in " + target + "."));
    }

    private void download(String name, Path target) throws IOException {
        // A temporary file can be read by its owner alone.
        Path draft = Files.createTempFile(target, "." + name, ".part");
        draft.toFile().deleteOnExit();
        try {
            try (OutputStream bytes = Files.newOutputStream(draft)) {
                Iterator<HttpBody> chunks = KeyServiceGrpc.newBlockingStub(
                                manager().channel())
                        .downloadKeyFile(DownloadKeyFileRequest.newBuilder()
                                .setName(manager().subnet() + "/keyFiles/" + name)
                                .build());
                while (chunks.hasNext()) {
                    chunks.next().getData().writeTo(bytes);
                }
            }
            Files.move(draft, target.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
