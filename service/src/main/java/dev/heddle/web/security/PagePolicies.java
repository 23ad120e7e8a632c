package dev.heddle.web.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.regex.Pattern;

/** The Content Security Policies of the pages. */
final class PagePolicies {
    private static final Pattern IMPORT_MAP = Pattern.compile("<script type=\"importmap\">([^<]*)</script>");

    /** With Trusted Types and no policy to make them, the browser refuses to parse any string as markup. */
    static final String CONSOLE = "default-src 'none'; script-src 'self' " + importMapSource()
            + "; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none';"
            + " frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

    /** Swagger UI needs inline styles and images. */
    static final String API_BROWSER =
            "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

    private PagePolicies() {}

    /** An import map can only be inline, so the policy admits it by its hash. */
    private static String importMapSource() {
        try {
            String page = Resources.toString(PagePolicies.class.getResource("/static/index.html"), UTF_8);
            String map =
                    IMPORT_MAP.matcher(page).results().findFirst().orElseThrow().group(1);
            // A browser hashes the text with line feeds, whatever the file has.
            byte[] hash = Hashing.sha256()
                    .hashString(map.replace("\r\n", "\n"), UTF_8)
                    .asBytes();
            return "'sha256-" + Base64.getEncoder().encodeToString(hash) + "'";
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
