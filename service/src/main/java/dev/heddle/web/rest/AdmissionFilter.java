package dev.heddle.web.rest;

import com.google.protobuf.ByteString;
import dev.heddle.web.rpc.Admission;
import dev.heddle.web.rpc.CallClass;
import dev.heddle.web.rpc.Limits;
import dev.heddle.web.rpc.Ticket;
import io.grpc.Context;
import io.grpc.StatusRuntimeException;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.springframework.http.HttpHeaders;

/**
 * Gives each request on the HTTP port its {@link Ticket}, whichever handler serves it. The body is collected before the
 * handler gets a turn, and the answer is sent after it. Health passes untouched.
 */
@SuppressWarnings("serial") // Filters are serializable in name only.
public final class AdmissionFilter extends HttpFilter {
    private static final String BODY = RequestBody.class.getName();
    private static final Set<String> READS = Set.of("GET", "HEAD");

    private final Admission admission;
    private final RouteTable routes;
    private final BooleanSupplier callerIsOperator;

    /** @param callerIsOperator keeps a change that is going to be denied from taking the room of those that are not */
    public AdmissionFilter(Admission admission, RouteTable routes, BooleanSupplier callerIsOperator) {
        this.admission = admission;
        this.routes = routes;
        this.callerIsOperator = callerIsOperator;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if ((request.getRequestURI() + "/").startsWith("/actuator/health/")) {
            chain.doFilter(new BufferedRequest(request, ByteString.empty()), response);
        } else if (request.getAttribute(BODY) instanceof RequestBody body) {
            serve(body.ticket(), body::take, request, response, chain);
        } else {
            admit(request, response, chain);
        }
    }

    private void admit(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        boolean plainRead = READS.contains(request.getMethod());
        Optional<Route> route = plainRead ? Optional.empty() : routeOf(request);
        CallClass type = plainRead || !callerIsOperator.getAsBoolean()
                ? CallClass.READ
                : route.map(known -> CallClass.of(known.handler().getMethodDescriptor()))
                        .orElse(CallClass.CHANGE);
        int limit = route.filter(Route::takesFile).isPresent() ? Limits.MAX_REQUEST_BYTES : Limits.MAX_JSON_BYTES;
        Ticket ticket = admission.issue(type, ConnectionValve.of(request)::isClosedByClient);
        long length = request.getContentLengthLong();
        // The handler refuses a length over the limit without reading.
        if ((length > 0 && length <= limit) || request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null) {
            RequestBody body = new RequestBody(request, ticket, limit);
            request.setAttribute(BODY, body);
            body.start();
        } else {
            serve(ticket, ByteString::empty, request, response, chain);
        }
    }

    private Optional<Route> routeOf(HttpServletRequest request) {
        return routes.at(request.getRequestURI()).stream()
                .filter(route -> route.httpMethod().equals(request.getMethod()))
                .findFirst();
    }

    private static void serve(
            Ticket ticket,
            Supplier<ByteString> body,
            HttpServletRequest request,
            HttpServletResponse response,
            FilterChain chain)
            throws IOException, ServletException {
        try (ticket) {
            BufferedResponse answer = new BufferedResponse(response);
            handle(ticket, new BufferedRequest(request, body.get()), answer, chain);
            answer.send(ticket);
        } catch (StatusRuntimeException refusal) {
            refuse(refusal, request, response);
        } catch (ServletException failure) {
            if (!(failure.getCause() instanceof StatusRuntimeException refusal)) {
                throw failure;
            }
            refuse(refusal, request, response);
        }
    }

    private static void handle(
            Ticket ticket, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        Context context = ticket.context();
        Context previous = context.attach();
        try {
            ticket.startWork();
            chain.doFilter(request, response);
        } finally {
            ticket.stopWork();
            context.detach(previous);
        }
    }

    private static void refuse(StatusRuntimeException refusal, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        if (response.isCommitted()) {
            ConnectionValve.of(request).breakOff();
        } else {
            response.reset();
            ProblemDetails.of(refusal).writeTo(response);
        }
    }
}
