package dev.heddle.rig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;

/** An HTTP connection on loopback for a client that stalls, reads nothing or leaves, as no library's does. */
public final class RawHttp implements AutoCloseable {
    private static final int STATUS_LINE_START = "HTTP/1.1 200".length();

    private final Socket socket = new Socket();

    public RawHttp(int port) throws IOException {
        // The kernel must not take an answer in the place of a reader that does not.
        socket.setReceiveBufferSize(4 << 10);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        socket.setSoTimeout((int) Daemon.PATIENCE.toMillis());
    }

    /** @param request the method and the path */
    public RawHttp head(String request, String... headers) throws IOException {
        StringBuilder text = new StringBuilder(request + " HTTP/1.1\r\nHost: localhost\r\n");
        for (String header : headers) {
            text.append(header).append("\r\n");
        }
        return send(text + "\r\n");
    }

    public RawHttp send(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
        return this;
    }

    public boolean hasAnswer() throws IOException {
        return socket.getInputStream().available() > 0;
    }

    /** Waits for the answer, and takes no more of it than its status. */
    public int status() throws IOException {
        String start = new String(socket.getInputStream().readNBytes(STATUS_LINE_START), ISO_8859_1);
        return Integer.parseInt(start.substring(STATUS_LINE_START - 3));
    }

    /** All that comes until the server closes the connection. */
    public String rest() throws IOException {
        return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }

    /** Discards what has come so far. */
    public boolean isOpen() throws IOException {
        socket.setSoTimeout(1);
        try {
            rest();
            return false;
        } catch (SocketTimeoutException quiet) {
            return true;
        } finally {
            socket.setSoTimeout((int) Daemon.PATIENCE.toMillis());
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
