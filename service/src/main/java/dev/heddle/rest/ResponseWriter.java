package dev.heddle.rest;

import com.google.api.HttpBody;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.heddle.rest.LocalCall.Answer;
import dev.heddle.rest.LocalCall.End;
import dev.heddle.rest.LocalCall.Reply;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;

/** Writes a call's replies as one JSON object, a plain file, or server-sent events. */
final class ResponseWriter {
    /** Keeps proxies from closing a quiet stream, and finds out that a reader has left. */
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(5);

    private static final JsonFormat.Printer JSON =
            JsonFormat.printer().alwaysPrintFieldsWithNoPresence().omittingInsignificantWhitespace();

    private final Route route;
    private final HttpServletResponse response;
    private boolean streamingEvents;

    ResponseWriter(Route route, HttpServletResponse response) {
        this.route = route;
        this.response = response;
    }

    void relay(LocalCall call) throws IOException, InterruptedException {
        if (route.answersWithEvents() && !call.hasEnded()) {
            sendEvent(": open");
        }
        while (true) {
            Reply reply = call.poll(KEEP_ALIVE);
            if (reply instanceof Answer answer) {
                write(answer.message());
            } else if (reply instanceof End end) {
                if (!end.status().isOk()) {
                    fail(Problem.of(end.status().asRuntimeException(end.trailers())));
                }
                return;
            } else if (streamingEvents) {
                sendEvent(": keep-alive");
            }
        }
    }

    private void write(Message message) throws IOException {
        if (message instanceof HttpBody chunk) {
            if (!chunk.getContentType().isEmpty()) {
                response.setContentType(chunk.getContentType());
            }
            chunk.getData().writeTo(response.getOutputStream());
        } else if (route.answersWithEvents()) {
            FieldDescriptor id = message.getDescriptorForType().findFieldByName("id");
            sendEvent((id == null ? "" : "id: " + message.getField(id) + "\n") + "data: " + JSON.print(message));
        } else {
            response.setContentType(MediaType.APPLICATION_JSON_VALUE);
            response.getOutputStream().write((JSON.print(message) + "\n").getBytes(StandardCharsets.UTF_8));
        }
    }

    private void fail(Problem problem) throws IOException {
        if (streamingEvents) {
            sendEvent("event: problem\ndata: " + problem.toJson());
        } else if (response.isCommitted()) {
            // Tomcat then breaks the connection, so that half a file does not pass for a whole one.
            throw new IOException(route + " was cut short: " + problem.detail());
        } else {
            response.resetBuffer();
            problem.writeTo(response);
        }
    }

    private void sendEvent(String lines) throws IOException {
        if (!streamingEvents) {
            streamingEvents = true;
            response.setContentType(MediaType.TEXT_EVENT_STREAM_VALUE);
            response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        }
        response.getOutputStream().write((lines + "\n\n").getBytes(StandardCharsets.UTF_8));
        response.flushBuffer();
    }
}
