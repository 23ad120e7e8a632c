package dev.heddle.app.client;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the user says that a manager is. The port may be either of its two.
 *
 * @param host an IPv6 address is in brackets
 * @param subnet the one that the path names, as in {@code /v1/subnets/rail2}; empty if it names none
 */
record ServerUrl(Security security, String host, int port, String subnet) {
    static final String DEFAULT = "localhost:9090";

    private static final int GRPC_PORT = 9090;
    private static final Pattern PATH = Pattern.compile("(?:/v1(?:/subnets/([^/]+))?)?/?");

    enum Security {
        PLAIN,
        TLS,
        /** No scheme was given, so TLS is used if the port speaks it. */
        EITHER
    }

    /** Errors do not quote the text, which may hold a password. */
    static ServerUrl parse(String text) {
        boolean bare = !text.contains("://");
        URI uri;
        try {
            uri = new URI(bare ? "//" + text : text);
        } catch (URISyntaxException malformed) {
            throw notAUrl();
        }
        String authority = Objects.requireNonNullElse(uri.getRawAuthority(), "");
        if (authority.contains("@")) {
            throw CommandFailure.usage("the URL may hold no credentials; put the token in HEDDLE_TOKEN");
        }
        Matcher path = PATH.matcher(Objects.requireNonNullElse(uri.getPath(), ""));
        if (uri.getHost() == null || uri.getPort() == 0 || uri.getPort() > 0xFFFF || !path.matches()) {
            throw notAUrl();
        }
        String scheme = Objects.requireNonNullElse(uri.getScheme(), "").toLowerCase(Locale.ROOT);
        Security security =
                switch (scheme) {
                    case "" -> Security.EITHER;
                    case "http", "grpc" -> Security.PLAIN;
                    case "https", "grpcs" -> Security.TLS;
                    default -> throw notAUrl();
                };
        int usual = scheme.equals("http") ? 80 : scheme.equals("https") ? 443 : GRPC_PORT;
        return new ServerUrl(
                security,
                uri.getHost(),
                uri.getPort() < 0 ? usual : uri.getPort(),
                Objects.requireNonNullElse(path.group(1), ""));
    }

    private static CommandFailure notAUrl() {
        return CommandFailure.usage("the URL must be like http://HOST:8080, https://HOST:8080 or HOST:9090");
    }

    ServerUrl with(Security other) {
        return new ServerUrl(other, host, port, subnet);
    }

    ServerUrl atPort(int other) {
        return new ServerUrl(security, host, other, subnet);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
