package dev.heddle.web.rest;

import dev.heddle.web.rpc.Limits;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.apache.catalina.connector.InputBuffer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;

/** Does with a request's connection what the servlet API cannot: notice that the client has gone, and close it. */
final class ConnectionValve extends ValveBase {
    private static final String CONNECTION = Connection.class.getName();
    private static final long MAX_DISCARDED_BYTES = 2L * Limits.MAX_REQUEST_BYTES;

    private final Semaphore discarding = new Semaphore(Limits.MAX_DISCARDED_BODIES);

    /** Tomcat's request may be used only by the thread that serves it, which changes when a body has arrived. */
    static final class Connection {
        private final org.apache.coyote.Request request;
        private volatile Thread server = Thread.currentThread();

        private Connection(org.apache.coyote.Request request) {
            this.request = request;
        }

        /**
         * Tomcat reports the end of input as one byte to read. The start of a pipelined request is longer, and for a
         * body that is left unread the question is not asked.
         */
        boolean isClosedByClient() {
            if (!Thread.currentThread().equals(server) || hasUnreadBody(request)) {
                return false;
            }
            request.action(ActionCode.AVAILABLE, true);
            boolean ended = request.getAvailable() == 1;
            request.setAvailable(0);
            return ended;
        }

        /** Closes the connection, so that half an answer does not pass for a whole one. */
        void breakOff() {
            request.action(ActionCode.CLOSE_NOW, null);
        }
    }

    ConnectionValve() {
        super(/* asyncSupported= */ true);
    }

    static Connection of(HttpServletRequest request) {
        return (Connection) Objects.requireNonNull(request.getAttribute(CONNECTION));
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        if (request.getAttribute(CONNECTION) instanceof Connection connection) {
            connection.server = Thread.currentThread();
        } else {
            request.setAttribute(CONNECTION, new Connection(request.getCoyoteRequest()));
        }
        getNext().invoke(request, response);
        if (!request.isAsync() && hasUnreadBody(request.getCoyoteRequest())) {
            discardBody(request, response);
        }
    }

    /**
     * A caller that is still sending sees its refusal only if the rest is read. Tomcat would do that on as many threads
     * as there are such callers.
     */
    private void discardBody(Request request, Response response) {
        if (discarding.tryAcquire()) {
            try {
                response.finishResponse();
                readToEnd(request.getCoyoteRequest());
            } catch (IOException callerLeft) {
                getContainer().getLogger().debug("The rest of a refused body could not be read", callerLeft);
            } finally {
                discarding.release();
            }
        }
        if (hasUnreadBody(request.getCoyoteRequest())) {
            request.getCoyoteRequest().action(ActionCode.DISABLE_SWALLOW_INPUT, null);
        }
    }

    /** The servlet's stream is closed with the response, so this reads below it. */
    private static void readToEnd(org.apache.coyote.Request request) throws IOException {
        InputBuffer scratch = new InputBuffer(request);
        long left = MAX_DISCARDED_BYTES;
        while (left > 0 && hasUnreadBody(request)) {
            int count = request.doRead(scratch);
            left = count < 0 ? 0 : left - count;
        }
    }

    private static boolean hasUnreadBody(org.apache.coyote.Request request) {
        return !request.isFinished();
    }
}
