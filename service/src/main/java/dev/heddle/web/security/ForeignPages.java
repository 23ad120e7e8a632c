package dev.heddle.web.security;

import com.google.common.net.InetAddresses;
import dev.heddle.web.rest.ProblemDetails;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Set;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Keeps a foreign page in an operator's browser from using that browser's place on loopback, or its certificate.
 * Browsers cannot speak plain gRPC, so only HTTP needs this.
 */
final class ForeignPages extends OncePerRequestFilter {
    private static final Set<String> READS = Set.of("GET", "HEAD");

    private final Keyring keyring;

    ForeignPages(Keyring keyring) {
        this.keyring = keyring;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        if (!keyring.hasCredentials() && !isLoopback(request.getServerName())) {
            refuse(
                    response,
                    "without credentials Heddle answers only as localhost or a loopback address; configure a token to use another name");
        } else if (!READS.contains(request.getMethod()) && comesFromAnotherOrigin(request)) {
            refuse(response, "a page from another origin may not make changes");
        } else {
            chain.doFilter(request, response);
        }
    }

    /** Goes by spelling alone: whoever owns a name can make it resolve to loopback, and become our origin. */
    private static boolean isLoopback(String host) {
        return host.equalsIgnoreCase("localhost")
                || (InetAddresses.isUriInetAddress(host)
                        && InetAddresses.forUriString(host).isLoopbackAddress());
    }

    /** Browsers send one of these headers with every change, and pages cannot forge them. Other clients send neither. */
    private static boolean comesFromAnotherOrigin(HttpServletRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        return origin != null
                && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader(HttpHeaders.HOST));
    }

    private static void refuse(HttpServletResponse response, String reason) throws IOException {
        ProblemDetails.of(HttpStatus.FORBIDDEN, reason).writeTo(response);
    }
}
