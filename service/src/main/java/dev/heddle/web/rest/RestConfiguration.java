package dev.heddle.web.rest;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.function.Supplier;
import org.apache.catalina.core.StandardHost;
import org.springframework.boot.tomcat.TomcatContextCustomizer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.servlet.function.RequestPredicates;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

/** Puts the API under {@code /v1}, its description at {@code /openapi.json}, a page to browse it at {@code /docs}, and the console at the root. */
@Configuration(proxyBeanMethods = false)
final class RestConfiguration {
    @Bean
    ServletRegistrationBean<HttpServlet> transcoder(RouteTable routes) {
        return new ServletRegistrationBean<>(new Transcoder(routes), "/v1/*");
    }

    /** Tomcat maps {@code /x/../v1} to the API, and Spring Security fails on that before its firewall can refuse it. */
    @Bean
    FilterRegistrationBean<Filter> plainPathsOnly() {
        FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>((request, response, chain) -> {
            if ((((HttpServletRequest) request).getRequestURI() + "/").startsWith("/v1/")) {
                chain.doFilter(request, response);
            } else {
                ((HttpServletResponse) response).sendError(HttpServletResponse.SC_BAD_REQUEST);
            }
        });
        registration.addUrlPatterns("/v1/*");
        registration.setOrder(Ordered.HIGHEST_PRECEDENCE);
        return registration;
    }

    @Bean
    RouterFunction<ServerResponse> documentation(RouteTable routes) {
        Supplier<String> document = SingletonSupplier.of(() -> OpenApi.describe(routes.all()));
        return RouterFunctions.route()
                .GET(
                        "/openapi.json",
                        request -> ServerResponse.ok()
                                .contentType(MediaType.APPLICATION_JSON)
                                .body(document.get()))
                .add(page("/docs", "static/docs/index.html"))
                .add(page("/docs/", "static/docs/index.html"))
                // Spring's own welcome page is a forward, which ends the response before a buffered answer is sent.
                .add(page("/", "static/index.html"))
                .build();
    }

    private static RouterFunction<ServerResponse> page(String path, String file) {
        return RouterFunctions.route(
                RequestPredicates.methods(HttpMethod.GET, HttpMethod.HEAD).and(RequestPredicates.path(path)),
                request -> ServerResponse.ok().contentType(MediaType.TEXT_HTML).body(new ClassPathResource(file)));
    }

    /** The valve is on the engine, so that it also follows the errors that Tomcat answers by itself. */
    @Bean
    WebServerFactoryCustomizer<TomcatServletWebServerFactory> connections() {
        return tomcat -> tomcat.addEngineValves(new ConnectionValve());
    }

    @Bean
    TomcatContextCustomizer problemBodies() {
        return context -> ((StandardHost) context.getParent()).setErrorReportValveClass(ProblemValve.class.getName());
    }
}
