package dev.heddle.web.rest;

import java.io.IOException;
import java.io.Writer;
import java.util.Objects;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/** Gives a problem body to the errors that Tomcat and Spring raise before a request reaches our code. */
public final class ProblemValve extends ErrorReportValve {
    @Override
    protected void report(Request request, Response response, @Nullable Throwable failure) {
        if (response.getStatus() < 400 || response.getContentWritten() > 0 || !response.setErrorReported()) {
            return;
        }
        HttpStatus status =
                Objects.requireNonNullElse(HttpStatus.resolve(response.getStatus()), HttpStatus.BAD_REQUEST);
        String detail =
                switch (status) {
                    case NOT_FOUND -> "there is nothing at this path; /docs lists the routes";
                    case BAD_REQUEST ->
                        "the request is malformed or its headers are too long; percent-encode what a URL may not hold";
                    default -> status.getReasonPhrase();
                };
        try {
            response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
            Writer body = response.getReporter();
            if (body != null) {
                body.write(ProblemDetails.of(status, detail).toJson() + "\n");
                response.finishResponse();
            }
        } catch (IOException callerLeft) {
            containerLog.debug("The caller left before its error was sent", callerLeft);
        }
    }
}
