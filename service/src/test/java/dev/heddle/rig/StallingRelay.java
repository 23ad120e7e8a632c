package dev.heddle.rig;

import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;

/** Passes one connection on to a port on loopback, but only the first bytes of what the client sends. */
public final class StallingRelay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final Socket server;
    private final CompletableFuture<Void> stalled = new CompletableFuture<>();

    public StallingRelay(int port, long bytes) throws IOException {
        server = new Socket(InetAddress.getLoopbackAddress(), port);
        new Thread(() -> {
                    try (Socket client = listener.accept()) {
                        InputStream first = ByteStreams.limit(client.getInputStream(), bytes);
                        new Thread(() -> forward(first)).start();
                        server.getInputStream().transferTo(client.getOutputStream());
                    } catch (IOException closed) {
                        stalled.completeExceptionally(closed);
                    }
                })
                .start();
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Completes when the last byte that will be passed on has been. */
    public CompletableFuture<Void> stalled() {
        return stalled;
    }

    private void forward(InputStream first) {
        try {
            first.transferTo(server.getOutputStream());
            stalled.complete(null);
        } catch (IOException closed) {
            stalled.completeExceptionally(closed);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        server.close();
    }
}
