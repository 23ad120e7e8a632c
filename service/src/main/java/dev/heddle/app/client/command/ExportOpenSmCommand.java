package dev.heddle.app.client.command;

import com.google.api.HttpBody;
import com.google.common.io.MoreFiles;
import com.google.protobuf.util.Structs;
import com.google.protobuf.util.Values;
import dev.heddle.api.v1.DownloadExportRequest;
import dev.heddle.api.v1.ExportServiceGrpc;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.CommandFailure;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.manager.opensm.OpenSmFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export-opensm",
        description = "Save the files with which OpenSM keeps the LIDs, routes and partitions, and print the steps.",
        footer = "%nThe folder must be new or empty, and appears when it is complete. Nothing changes in the fabric.")
public final class ExportOpenSmCommand extends ClientCommand {
    @Parameters(paramLabel = "FOLDER", description = "The folder to make, such as " + OpenSmFolder.USUAL_PATH + ".")
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    private Path folder;

    @Option(
            names = "--install-path",
            paramLabel = "PATH",
            description = "Where the folder will be on OpenSM's host. Default: where it is here.")
    private @Nullable String installPath;

    @Override
    protected Duration usualTimeout() {
        return LONG_TIMEOUT;
    }

    @Override
    protected ExitStatus run(Printer out) {
        Path target = folder.toAbsolutePath().normalize();
        String path = Objects.requireNonNullElse(installPath, target.toString());
        if (!OpenSmFolder.PLAIN_PATH.matcher(path).matches()) {
            throw CommandFailure.usage("OpenSM needs an absolute path of letters, digits and ._/@+-, which " + path
                    + " is not: choose another folder, or give --install-path");
        }
        try {
            if (Files.exists(target)
                    && (!Files.isDirectory(target)
                            || !MoreFiles.listFiles(target).isEmpty())) {
                throw CommandFailure.usage(folder + " exists and is not an empty folder: choose another name");
            }
            save(Files.exists(target) ? target.toRealPath() : target, path);
            String steps = Files.readString(target.resolve(OpenSmFolder.README));
            out.answer(
                    Structs.of("folder", Values.of(target.toString()), "steps", Values.of(steps)),
                    shown -> steps.lines().forEach(out::line));
            return ExitStatus.OK;
        } catch (NoSuchFileException missing) {
            throw CommandFailure.usage("cannot make " + folder + ": the folder above it does not exist");
        } catch (AccessDeniedException denied) {
            throw CommandFailure.usage("no permission to make " + folder);
        } catch (IOException failure) {
            throw CommandFailure.usage("cannot make " + folder + ": " + failure.getMessage());
        }
    }

    private void save(Path target, String path) throws IOException {
        Path scratch = Files.createTempDirectory(Objects.requireNonNull(target.getParent()), ".heddle-export");
        try {
            Path archive = scratch.resolve("opensm.zip");
            Path draft = Files.createDirectory(scratch.resolve("files"));
            download(path, archive);
            unpack(archive, draft);
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            MoreFiles.deleteRecursively(scratch);
        }
    }

    private void download(String path, Path archive) throws IOException {
        try (OutputStream bytes = Files.newOutputStream(archive)) {
            Iterator<HttpBody> chunks = ExportServiceGrpc.newBlockingStub(
                            manager().channel())
                    .downloadExport(DownloadExportRequest.newBuilder()
                            .setName(manager().subnet() + "/exports/opensm")
                            .setInstallPath(path)
                            .build());
            while (chunks.hasNext()) {
                chunks.next().getData().writeTo(bytes);
            }
        }
    }

    private static void unpack(Path archive, Path draft) throws IOException {
        try (ZipFile zip = new ZipFile(archive.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (!entry.getName().matches("\\w[\\w.-]*")) {
                    throw new CommandFailure(ExitStatus.FAILED, "the manager sent a file whose name is not plain");
                }
                try (InputStream content = zip.getInputStream(entry)) {
                    Files.copy(content, draft.resolve(entry.getName()));
                }
            }
        }
    }
}
