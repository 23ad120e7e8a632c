package dev.heddle.app.client.command;

import com.google.api.HttpBody;
import com.google.protobuf.ByteString;
import dev.heddle.app.client.CommandFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A text file as the body of a request. */
final class Upload {
    /** As much as the manager takes. */
    private static final int MAX_BYTES = 16 << 20;

    private Upload() {}

    static HttpBody of(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw CommandFailure.usage(file + " is larger than 16 MiB");
            }
            return HttpBody.newBuilder()
                    .setContentType("text/plain")
                    .setData(ByteString.copyFrom(bytes))
                    .build();
        } catch (IOException unreadable) {
            throw CommandFailure.usage(file + ": there is no such file, or it may not be read");
        }
    }
}
