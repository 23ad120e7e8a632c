package dev.heddle.web.rpc;

import com.google.api.HttpBody;
import com.google.protobuf.ByteString;
import dev.heddle.web.rpc.Streams.Outlet;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;

/** Sends what is written to it as the answers of a call. The first carries the media type. */
final class Chunks extends OutputStream {
    private static final int CHUNK_BYTES = 64 << 10;

    private final Outlet<HttpBody> outlet;
    private String unsentType;

    private Chunks(Outlet<HttpBody> outlet, String mediaType) {
        this.outlet = outlet;
        this.unsentType = mediaType;
    }

    static void send(Content content, String mediaType, Outlet<HttpBody> outlet) throws IOException {
        Chunks chunks = new Chunks(outlet, mediaType);
        OutputStream out = new BufferedOutputStream(chunks, CHUNK_BYTES);
        content.writeTo(out);
        out.flush();
        chunks.close();
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            int sent = 0;
            do {
                int size = Math.min(CHUNK_BYTES, length - sent);
                outlet.send(HttpBody.newBuilder()
                        .setContentType(unsentType)
                        .setData(ByteString.copyFrom(bytes, offset + sent, size))
                        .build());
                unsentType = "";
                sent += size;
            } while (sent < length);
        } catch (InterruptedException left) {
            throw new InterruptedIOException();
        }
    }

    /** An empty file still has a type. */
    @Override
    public void close() throws IOException {
        if (!unsentType.isEmpty()) {
            write(new byte[0]);
        }
    }
}
