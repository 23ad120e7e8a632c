package dev.heddle.app.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Throwables;
import dev.heddle.app.client.ServerUrl.Security;
import io.netty.handler.ssl.JdkSslContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/**
 * Finds a manager's gRPC port from either of its ports. It sends no token and follows no redirect, and of the HTTP
 * port's answer it takes a number only, so that nothing can lead the client to another host.
 */
final class PortProbe {
    /** HTTP/2's preface and an empty SETTINGS frame. An HTTP/1 server refuses it or hangs up, and gRPC's answers with its own frame. */
    private static final String PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0";

    private static final int FRAME_HEADER = 9;
    private static final char SETTINGS_FRAME = 4;
    private static final char TLS_ALERT = 21;
    private static final int MAX_ANSWER = 8192;

    /** @param instance the process that must answer there; empty if the user named the gRPC port itself */
    record GrpcPort(ServerUrl url, InetAddress address, String instance) {
        /** Whoever answers in a manager's place could otherwise have the token just by speaking no TLS. */
        void requireFitFor(String token) {
            if (!token.isEmpty() && url.security() == Security.EITHER && !address.isLoopbackAddress()) {
                throw CommandFailure.usage(
                        url + " speaks no TLS; to send it the token in the clear, begin the URL with http://");
            }
        }
    }

    private final Supplier<JdkSslContext> tls;
    private final Duration timeout;

    PortProbe(Supplier<JdkSslContext> tls, Duration timeout) {
        this.tls = tls;
        this.timeout = timeout;
    }

    GrpcPort find(ServerUrl url) {
        IOException failure = new UnknownHostException();
        try {
            for (InetAddress address : InetAddress.getAllByName(url.host())) {
                Socket socket;
                try {
                    socket = connect(address, url.port());
                } catch (IOException refused) {
                    failure = failure instanceof UnknownHostException ? refused : failure;
                    continue;
                }
                return find(url, address, speaksHttp2(url, socket));
            }
        } catch (IOException broken) {
            failure = broken;
        }
        throw CommandFailure.unreachable(explain(url, failure));
    }

    private GrpcPort find(ServerUrl url, InetAddress address, boolean http2) throws IOException {
        if (http2) {
            return new GrpcPort(url, address, "");
        }
        String answer = askForPort(url, address);
        Matcher port = Pattern.compile("\"grpcPort\":\\s*(\\d{1,5})\\b").matcher(answer);
        Matcher instance = Pattern.compile("\"instance\":\\s*\"([\\w-]+)\"").matcher(answer);
        if (port.find() && instance.find() && Integer.parseInt(port.group(1)) <= 0xFFFF) {
            return new GrpcPort(url.atPort(Integer.parseInt(port.group(1))), address, instance.group(1));
        }
        if (answer.startsWith("HTTP/1.1 503")) {
            throw CommandFailure.unreachable(url + " is not ready: try again");
        }
        if (answer.startsWith("HTTP/1.1 403")) {
            throw CommandFailure.unreachable(
                    url + " refuses this name; a Heddle without credentials answers only as localhost");
        }
        // A TLS port hangs up on plain text, or sends an alert, or as Tomcat's says so.
        boolean perhapsTls = url.security() != Security.TLS
                && (answer.isEmpty() || answer.charAt(0) == TLS_ALERT || answer.contains("requires TLS"));
        if (perhapsTls && url.security() == Security.EITHER) {
            return find(url.with(Security.TLS));
        }
        throw CommandFailure.unreachable(url + " is neither the gRPC nor the REST port of a Heddle"
                + (perhapsTls ? ", or else it needs https://" : ""));
    }

    private boolean speaksHttp2(ServerUrl url, Socket plain) throws IOException {
        try (plain;
                Socket socket = url.security() == Security.TLS ? secure(url, plain, "h2", "http/1.1") : plain) {
            if (socket instanceof SSLSocket secure && !"h2".equals(secure.getApplicationProtocol())) {
                return false;
            }
            // Under TLS 1.3, too, only a read shows that the server has refused the client's certificate.
            String start = exchange(socket, PREFACE, FRAME_HEADER);
            return start.length() == FRAME_HEADER && start.charAt(3) == SETTINGS_FRAME;
        }
    }

    /** In HTTP/1.0, so that the answer is not in chunks and ends with the connection. */
    private String askForPort(ServerUrl url, InetAddress address) throws IOException {
        try (Socket plain = connect(address, url.port());
                Socket socket = url.security() == Security.TLS ? secure(url, plain, "http/1.1") : plain) {
            return exchange(socket, "GET /.well-known/heddle HTTP/1.0\r\nHost: " + url + "\r\n\r\n", MAX_ANSWER);
        }
    }

    /** The timeout is for the whole answer, which a server could otherwise drag out byte by byte. */
    private String exchange(Socket socket, String request, int most) throws IOException {
        long start = System.nanoTime();
        byte[] answer = new byte[most];
        int length = 0;
        try {
            socket.getOutputStream().write(request.getBytes(ISO_8859_1));
            for (int count = 0; count >= 0 && length < most; length += Math.max(0, count)) {
                if (System.nanoTime() - start > timeout.toNanos()) {
                    throw new SocketTimeoutException();
                }
                count = socket.getInputStream().read(answer, length, most - length);
            }
        } catch (SocketException reset) {
            // A server that hangs up on what it has not read resets the connection. What came before is its answer.
        }
        return new String(answer, 0, length, ISO_8859_1);
    }

    private Socket connect(InetAddress address, int port) throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            int millis = (int) Math.max(1, timeout.toMillis());
            socket.setSoTimeout(millis);
            socket.setTcpNoDelay(true);
            socket.connect(new InetSocketAddress(address, port), millis);
            return socket;
        } catch (IOException refused) {
            socket.close();
            throw refused;
        }
    }

    private SSLSocket secure(ServerUrl url, Socket plain, String... protocols) throws IOException {
        SSLSocket socket =
                (SSLSocket) tls.get().context().getSocketFactory().createSocket(plain, url.host(), url.port(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        parameters.setApplicationProtocols(protocols);
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }

    private static String explain(ServerUrl url, IOException failure) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        String reason = String.valueOf(causes.get(causes.size() - 1).getMessage());
        if (failure instanceof UnknownHostException) {
            return "there is no host " + url.host();
        }
        if (causes.stream().anyMatch(SocketTimeoutException.class::isInstance)) {
            return url + " did not answer in time";
        }
        if (causes.stream().anyMatch(CertificateException.class::isInstance)) {
            return "the certificate of " + url + " is not to be trusted: "
                    + (reason.contains("certification path")
                            ? "its authority is unknown; name it with --ca-cert"
                            : reason);
        }
        if (failure instanceof SSLException) {
            return reason.startsWith("Unsupported or unrecognized SSL message")
                    ? url + " does not speak TLS; try http://"
                    : "TLS with " + url + " failed: " + reason;
        }
        return "cannot reach " + url + " (" + reason + "); is Heddle running there? --url or HEDDLE_URL names another";
    }
}
