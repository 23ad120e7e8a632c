package dev.heddle.web.rest;

import static java.util.stream.Collectors.joining;

import dev.heddle.web.rpc.Ticket;
import io.grpc.StatusRuntimeException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/** Serves REST by calling the gRPC service that is bound to the request's method and path. */
@SuppressWarnings("serial") // Servlets are serializable in name only.
final class Transcoder extends HttpServlet {
    private final RouteTable routes;

    Transcoder(RouteTable routes) {
        this.routes = routes;
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            call(route(request, response), request, response);
        } catch (StatusRuntimeException refusal) {
            if (response.isCommitted()) {
                ConnectionValve.of(request).breakOff();
            } else {
                ProblemDetails.of(refusal).writeTo(response);
            }
        } catch (ProblemException refusal) {
            refusal.problem().writeTo(response);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new IOException("Heddle is stopping", stopping);
        }
    }

    private Route route(HttpServletRequest request, HttpServletResponse response) {
        List<Route> candidates = routes.at(request.getRequestURI());
        if (candidates.isEmpty()) {
            throw new ProblemException(
                    HttpStatus.NOT_FOUND, "there is no route " + request.getRequestURI() + "; /docs lists the routes");
        }
        boolean head = request.getMethod().equals("HEAD");
        for (Route route : candidates) {
            if (route.httpMethod().equals(head && !route.answersWithEvents() ? "GET" : request.getMethod())) {
                return route;
            }
        }
        String allowed = candidates.stream().map(Route::httpMethod).collect(joining(", "));
        response.setHeader(HttpHeaders.ALLOW, allowed);
        throw new ProblemException(
                HttpStatus.METHOD_NOT_ALLOWED, "this path takes " + allowed + ", not " + request.getMethod());
    }

    private static void call(Route route, HttpServletRequest request, HttpServletResponse response)
            throws IOException, InterruptedException {
        try (LocalCall call = new LocalCall(route.handler())) {
            if (!call.hasEnded()) {
                call.send(RequestReader.read(route, request));
            }
            new ResponseWriter(route, response, Ticket.current()).relay(call);
        }
    }
}
