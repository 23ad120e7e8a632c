package dev.heddle.web.rest;

import org.springframework.http.HttpStatus;

/** Refuses a request with an HTTP status for which gRPC has no code. */
public final class ProblemException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final HttpStatus status;

    ProblemException(HttpStatus status, String detail) {
        super(detail);
        this.status = status;
    }

    public ProblemDetails problem() {
        return ProblemDetails.of(status, String.valueOf(getMessage()));
    }
}
