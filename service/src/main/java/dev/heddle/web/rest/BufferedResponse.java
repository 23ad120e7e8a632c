package dev.heddle.web.rest;

import com.google.protobuf.ByteString;
import dev.heddle.web.rpc.ClientOutput;
import dev.heddle.web.rpc.Ticket;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.util.Objects;
import org.springframework.web.util.WebUtils;

/** Keeps an answer until its handler has returned, so that a slow reader holds known memory and no turn. */
public final class BufferedResponse extends HttpServletResponseWrapper {
    private final ByteString.Output bytes = ByteString.newOutput(1 << 10);
    private final ServletOutputStream buffer = new ServletOutputStream() {
        @Override
        public void write(int value) {
            bytes.write(value);
        }

        @Override
        public void write(byte[] from, int offset, int length) {
            bytes.write(from, offset, length);
        }

        @Override
        public boolean isReady() {
            return true;
        }

        @Override
        public void setWriteListener(WriteListener listener) {
            throw new IllegalStateException("an answer in memory is written at once");
        }
    };

    BufferedResponse(HttpServletResponse response) {
        super(response);
    }

    /** For an answer that is sent while it is made. Its handler writes through a {@link ClientOutput}. */
    public static HttpServletResponse bypass(HttpServletResponse response) {
        return (HttpServletResponse)
                Objects.requireNonNull(WebUtils.getNativeResponse(response, BufferedResponse.class))
                        .getResponse();
    }

    @Override
    public ServletOutputStream getOutputStream() {
        return buffer;
    }

    /** Nothing leaves before {@link #send}, which may still refuse the answer. */
    @Override
    public void flushBuffer() {}

    @Override
    public void resetBuffer() {
        super.resetBuffer();
        bytes.reset();
    }

    @Override
    public void reset() {
        super.reset();
        bytes.reset();
    }

    void send(Ticket ticket) throws IOException {
        if (bytes.size() > 0 && !isCommitted()) {
            ticket.hold(bytes.size());
            ticket.startTransfer();
            setContentLength(bytes.size());
            bytes.writeTo(new ClientOutput(ticket, getResponse().getOutputStream()));
        }
    }
}
