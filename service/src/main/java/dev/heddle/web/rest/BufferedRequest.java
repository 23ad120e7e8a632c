package dev.heddle.web.rest;

import com.google.protobuf.ByteString;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.IOException;
import java.io.InputStream;

/** A request whose body is in memory, so that no handler waits for a client while it has a turn. */
final class BufferedRequest extends HttpServletRequestWrapper {
    private final ServletInputStream body;

    BufferedRequest(HttpServletRequest request, ByteString bytes) {
        super(request);
        InputStream in = bytes.newInput();
        this.body = new ServletInputStream() {
            private int left = bytes.size();

            @Override
            public int read() throws IOException {
                left = Math.max(0, left - 1);
                return in.read();
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = in.read(into, offset, length);
                left -= Math.max(0, count);
                return count;
            }

            @Override
            public boolean isFinished() {
                return left == 0;
            }

            @Override
            public boolean isReady() {
                return true;
            }

            @Override
            public void setReadListener(ReadListener listener) {
                throw new IllegalStateException("the body has been read already");
            }
        };
    }

    @Override
    public ServletInputStream getInputStream() {
        return body;
    }
}
