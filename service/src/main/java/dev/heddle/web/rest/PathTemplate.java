package dev.heddle.web.rest;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The path of an HTTP binding, such as <code>/v1/{parent=subnets/*}/nodes:lookup</code>. */
public final class PathTemplate {
    private static final Pattern VARIABLE = Pattern.compile("\\{([\\w.]+)(?:=([^}]+))?}");
    private static final Pattern WILDCARD = Pattern.compile("(\\w+)/\\*");
    private static final Pattern CUSTOM_VERB = Pattern.compile(":\\w+$");

    private final List<String> fields = new ArrayList<>();
    private final List<String> parameters = new ArrayList<>();
    private final Pattern pattern;
    private final String readable;

    PathTemplate(String template) {
        this.pattern = Pattern.compile(VARIABLE.matcher(template).replaceAll(variable -> {
            fields.add(variable.group(1));
            return "(" + (variable.group(2) == null ? "*" : variable.group(2)).replace("*", "[^/]+") + ")";
        }));
        this.readable = VARIABLE.matcher(template)
                .replaceAll(variable -> variable.group(2) == null
                        ? parameter(variable.group(1))
                        : WILDCARD.matcher(variable.group(2))
                                .replaceAll(id -> id.group(1) + "/" + parameter(singular(id.group(1)))));
    }

    boolean matches(String path) {
        return pattern.matcher(path).matches();
    }

    /** The part of a matching path that belongs to each field of the request, still percent-encoded. */
    Map<String, String> values(String path) {
        Map<String, String> values = new LinkedHashMap<>();
        Matcher matcher = pattern.matcher(path);
        if (matcher.matches()) {
            for (int i = 0; i < fields.size(); i++) {
                values.put(fields.get(i), matcher.group(i + 1));
            }
        }
        return values;
    }

    /** The request fields that the path fills. */
    List<String> fields() {
        return fields;
    }

    /** The names of the identifiers in {@link #toString}. */
    public List<String> parameters() {
        return parameters;
    }

    boolean hasCustomVerb() {
        return CUSTOM_VERB.matcher(readable).find();
    }

    /** As people and OpenAPI write it: <code>/v1/subnets/{subnet}/nodes:lookup</code>. */
    @Override
    public String toString() {
        return readable;
    }

    private String parameter(String name) {
        parameters.add(name);
        return "{" + name + "}";
    }

    private static String singular(String collection) {
        return collection.replaceFirst("(?<=ch|sh|ss|x)es$|s$", "");
    }
}
