package dev.heddle.web.rest;

import com.google.api.HttpBody;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.heddle.web.rest.LocalCall.Answer;
import dev.heddle.web.rest.LocalCall.End;
import dev.heddle.web.rest.LocalCall.Reply;
import dev.heddle.web.rpc.ClientOutput;
import dev.heddle.web.rpc.Ticket;
import io.grpc.StatusRuntimeException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.apache.commons.io.output.ProxyOutputStream;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;

/** Writes a call's replies as one JSON object, a plain file, or server-sent events. */
final class ResponseWriter {
    /** How soon a quiet call finds out that its client has gone. */
    private static final Duration POLL = Duration.ofMillis(250);

    /** A comment every 5 s keeps proxies from closing a quiet stream. */
    private static final int POLLS_PER_KEEP_ALIVE = 20;

    private final Route route;
    private final HttpServletResponse response;
    private final Ticket ticket;
    private boolean streamingEvents;

    ResponseWriter(Route route, HttpServletResponse response, Ticket ticket) {
        this.route = route;
        this.response = route.rpc().isServerStreaming() ? BufferedResponse.bypass(response) : response;
        this.ticket = ticket;
    }

    void relay(LocalCall call) throws IOException, InterruptedException {
        try {
            relayReplies(call);
        } catch (StatusRuntimeException refusal) {
            if (response.isCommitted() && !streamingEvents) {
                throw refusal;
            }
            fail(ProblemDetails.of(refusal));
        }
    }

    private void relayReplies(LocalCall call) throws IOException, InterruptedException {
        if (route.answersWithEvents() && !call.hasEnded()) {
            sendEvent(": open");
        }
        int quietPolls = 0;
        while (true) {
            if (!call.hasReply()) {
                ticket.stopWork();
            }
            Reply reply = call.poll(POLL);
            quietPolls = reply == null ? quietPolls + 1 : 0;
            if (reply instanceof Answer answer) {
                write(answer.message());
            } else if (reply instanceof End end) {
                if (!end.status().isOk()) {
                    throw end.status().asRuntimeException(end.trailers());
                }
                return;
            } else {
                ticket.checkpoint();
                if (streamingEvents && quietPolls % POLLS_PER_KEEP_ALIVE == 0) {
                    sendEvent(": keep-alive");
                }
            }
        }
    }

    private void write(Message message) throws IOException {
        if (message instanceof HttpBody chunk) {
            if (!chunk.getContentType().isEmpty()) {
                response.setContentType(chunk.getContentType());
            }
            ticket.stopWork();
            chunk.getData().writeTo(new ClientOutput(ticket, response.getOutputStream()));
        } else if (route.answersWithEvents()) {
            ticket.resumeWork();
            FieldDescriptor id = message.getDescriptorForType().findFieldByName("id");
            sendEvent((id == null ? "" : "id: " + message.getField(id) + "\n") + "data: "
                    + MessageJson.FORMAT.print(message));
        } else {
            ticket.resumeWork();
            response.setContentType(MediaType.APPLICATION_JSON_VALUE);
            print(message);
        }
    }

    /** Printing a large page takes longer than making it, so it has checkpoints too. */
    private void print(Message message) throws IOException {
        OutputStream out = new ProxyOutputStream(response.getOutputStream()) {
            @Override
            protected void beforeWrite(int count) {
                ticket.checkpoint();
            }
        };
        Writer text = new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8));
        MessageJson.print(message, text);
        text.append('\n').flush();
    }

    private void fail(ProblemDetails problem) throws IOException {
        if (streamingEvents) {
            sendEvent("event: problem\ndata: " + problem.toJson());
        } else {
            response.resetBuffer();
            problem.writeTo(response);
        }
    }

    private void sendEvent(String lines) throws IOException {
        ticket.stopWork();
        if (!streamingEvents) {
            streamingEvents = true;
            response.setContentType(MediaType.TEXT_EVENT_STREAM_VALUE);
            response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        }
        response.getOutputStream().write((lines + "\n\n").getBytes(StandardCharsets.UTF_8));
        response.flushBuffer();
    }
}
