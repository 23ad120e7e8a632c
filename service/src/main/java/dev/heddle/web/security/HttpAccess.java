package dev.heddle.web.security;

import dev.heddle.web.rest.AdmissionFilter;
import dev.heddle.web.rest.ProblemDetails;
import dev.heddle.web.rest.RouteTable;
import dev.heddle.web.rpc.Admission;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import java.security.cert.Certificate;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.catalina.Globals;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.intercept.AuthorizationFilter;
import org.springframework.security.web.authentication.AuthenticationFilter;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.NegatedRequestMatcher;
import org.springframework.security.web.util.matcher.OrRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;

/** The rules of the HTTP port. A route that is not named here needs a viewer to read, and an operator otherwise. */
@Configuration(proxyBeanMethods = false)
@EnableWebSecurity
final class HttpAccess {
    /** Pages that are the same in every jar, and the probes that a supervisor calls. */
    private static final RequestMatcher OPEN = new OrRequestMatcher(Stream.of(
                    "/",
                    "/index.html",
                    "/favicon.*",
                    "/console/**",
                    "/docs/**",
                    "/webjars/**",
                    "/openapi.json",
                    "/.well-known/heddle",
                    "/actuator/health/**")
            .<RequestMatcher>map(PathPatternRequestMatcher::pathPattern)
            .toList());

    private static final RequestMatcher API_BROWSER = PathPatternRequestMatcher.pathPattern("/docs/**");

    @Bean
    SecurityFilterChain rules(HttpSecurity http, Keyring keyring) {
        String viewer = AccessRole.VIEWER.name();
        String operator = AccessRole.OPERATOR.name();
        return http.authorizeHttpRequests(rules -> {
                    rules.requestMatchers(OPEN).permitAll();
                    // RpcAccess knows which of these change something.
                    rules.requestMatchers("/v1/**").hasAuthority(viewer);
                    rules.requestMatchers("/ufmRest*/app/smconf/**").hasAuthority(operator);
                    rules.requestMatchers(HttpMethod.GET).hasAuthority(viewer);
                    rules.requestMatchers(HttpMethod.HEAD).hasAuthority(viewer);
                    rules.anyRequest()
                            .access((caller, request) ->
                                    new AuthorizationDecision(mayChange(caller.get(), request.getRequest())));
                })
                .addFilterBefore(new ForeignPages(keyring), AuthenticationFilter.class)
                .addFilterBefore(signIn(keyring), AuthorizationFilter.class)
                .exceptionHandling(refusals -> refusals.accessDeniedHandler((request, response, denial) ->
                        ProblemDetails.of(HttpStatus.FORBIDDEN, refusal()).writeTo(response)))
                .headers(headers -> headers.addHeaderWriter((request, response) -> response.setHeader(
                        "Content-Security-Policy",
                        API_BROWSER.matches(request) ? PagePolicies.API_BROWSER : PagePolicies.CONSOLE)))
                // There are no cookies or sessions; ForeignPages does what CSRF tokens would.
                .csrf(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .requestCache(AbstractHttpConfigurer::disable)
                .sessionManagement(AbstractHttpConfigurer::disable)
                .build();
    }

    /** A request with a body is dispatched again once that has arrived, and its caller must be known then too. */
    @Bean
    FilterRegistrationBean<Filter> accessFirst(@Qualifier("springSecurityFilterChain") Filter access) {
        return onEveryDispatch(access, 0);
    }

    /** Admission follows the rules, so that a stranger takes nothing of any budget. */
    @Bean
    FilterRegistrationBean<Filter> admissionSecond(Admission admission, RouteTable routes) {
        return onEveryDispatch(new AdmissionFilter(admission, routes, HttpAccess::callerIsOperator), 1);
    }

    private static FilterRegistrationBean<Filter> onEveryDispatch(Filter filter, int order) {
        FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(filter);
        registration.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.ASYNC);
        registration.setOrder(order);
        return registration;
    }

    private static boolean mayChange(@Nullable Authentication caller, HttpServletRequest request) {
        return caller != null
                && (AccessRole.OPERATOR.isHeldBy(caller)
                        || Confinement.scopeOf(caller)
                                .filter(scope -> Confinement.allows(scope, request))
                                .isPresent());
    }

    /** A confined one counts, or a flood of reads could keep a scheduler's changes out. */
    private static boolean callerIsOperator() {
        return caller().filter(caller -> AccessRole.OPERATOR.isHeldBy(caller)
                        || Confinement.scopeOf(caller).isPresent())
                .isPresent();
    }

    private static String refusal() {
        return caller().flatMap(Confinement::scopeOf)
                .map(scope -> scope.refusal("this route"))
                .orElseGet(AccessRole.OPERATOR::demand);
    }

    private static Optional<Authentication> caller() {
        return Optional.ofNullable(SecurityContextHolder.getContext().getAuthentication());
    }

    private static AuthenticationFilter signIn(AuthenticationManager keyring) {
        AuthenticationFilter filter = new AuthenticationFilter(keyring, HttpAccess::presented);
        filter.setRequestMatcher(new NegatedRequestMatcher(OPEN));
        filter.setSuccessHandler((request, response, caller) -> {});
        filter.setFailureHandler((request, response, failure) -> ProblemDetails.of(
                        HttpStatus.UNAUTHORIZED, String.valueOf(failure.getMessage()))
                .writeTo(response));
        return filter;
    }

    private static Authentication presented(HttpServletRequest request) {
        return Credentials.presented(request.getHeader(HttpHeaders.AUTHORIZATION), (Certificate[])
                request.getAttribute(Globals.CERTIFICATES_ATTR));
    }
}
