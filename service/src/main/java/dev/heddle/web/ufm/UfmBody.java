package dev.heddle.web.ufm;

import dev.heddle.format.HostNames;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.PortSelector;
import dev.heddle.web.rest.Bodies;
import dev.heddle.web.rpc.Errors;
import dev.heddle.web.rpc.Fields;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The body of a request, in UFM's spelling and with its defaults. */
record UfmBody(JsonNode json) {
    static final List<String> QOS = List.of("pkey", "mtu_limit", "rate_limit", "service_level");
    static final List<String> PARTITION = with(QOS, "ip_over_ib", "index0");
    static final List<String> MEMBERS = with(PARTITION, "membership", "memberships", "guids");

    /** An unknown field is refused: ignoring one could grant more than was asked. */
    static UfmBody read(HttpServletRequest request, List<String> fields) throws IOException {
        JsonNode json = Bodies.json(request);
        for (String name : json.propertyNames()) {
            if (!fields.contains(name)) {
                throw Errors.invalid(name, "is not supported; the fields are " + String.join(", ", fields));
            }
        }
        return new UfmBody(json);
    }

    static List<String> with(List<String> fields, String... more) {
        return Stream.concat(fields.stream(), Stream.of(more)).toList();
    }

    static PKey key(String text) {
        return Fields.pKey("pkey", text).limited();
    }

    static List<PortSelector> ports(List<String> guids) {
        return Fields.each(
                "guids", guids, (field, text) -> Errors.checking(field, () -> new PortSelector.Port(Guid.parse(text))));
    }

    static List<String> hosts(String list) {
        return Errors.checking("hosts_names", () -> HostNames.expand(list));
    }

    PKey key() {
        return key(text("pkey", json.path("pkey")));
    }

    List<PortSelector> ports() {
        if (!json.path("guids").isArray()) {
            throw Errors.invalid("guids", "must be an array of port GUIDs");
        }
        return ports(Fields.each("guids", json.path("guids").valueStream().toList(), UfmBody::text));
    }

    List<String> hosts() {
        return hosts(text("hosts_names", json.path("hosts_names")));
    }

    Access access() {
        return access("membership", word("membership", "full"));
    }

    private static Access access(String field, String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "full" -> Access.FULL;
            case "limited" -> Access.LIMITED;
            default -> throw Errors.invalid(field, "must be full or limited");
        };
    }

    /** Each of the ports, with its entry of {@code memberships}, or else with the one {@code membership}. */
    Map<PortSelector, Access> memberships() {
        List<PortSelector> ports = ports();
        List<Access> each =
                has("memberships") ? listedAccess(ports.size()) : Collections.nCopies(ports.size(), access());
        Map<PortSelector, Access> byPort = new LinkedHashMap<>();
        for (int i = 0; i < ports.size(); i++) {
            Access earlier = byPort.put(ports.get(i), each.get(i));
            if (earlier != null && earlier != each.get(i)) {
                throw Errors.invalid("guids[" + i + "]", "is listed both as full and as limited");
            }
        }
        return byPort;
    }

    private List<Access> listedAccess(int count) {
        JsonNode listed = json.path("memberships");
        if (has("membership")) {
            throw Errors.invalid("memberships", "cannot be given together with membership");
        }
        if (!listed.isArray() || listed.size() != count) {
            throw Errors.invalid("memberships", "must be an array with one entry for each of the guids");
        }
        return Fields.each(
                "memberships", listed.valueStream().toList(), (field, word) -> access(field, text(field, word)));
    }

    boolean has(String field) {
        return json.hasNonNull(field);
    }

    boolean index0() {
        return flag("index0", false);
    }

    boolean ipoib() {
        return flag("ip_over_ib", true);
    }

    Optional<Mtu> mtuLimit() {
        return switch (word("mtu_limit", "")) {
            case "" -> Optional.empty();
            case "2" -> Optional.of(Mtu.BYTES_2048);
            case "4" -> Optional.of(Mtu.BYTES_4096);
            default -> throw Errors.invalid("mtu_limit", "must be 2 or 4, in KB");
        };
    }

    Optional<Rate> rateLimit() {
        return json.hasNonNull("rate_limit")
                ? Optional.of(Fields.rate("rate_limit", json.path("rate_limit").asDouble(Double.NaN)))
                : Optional.empty();
    }

    OptionalInt serviceLevel() {
        if (!json.hasNonNull("service_level")) {
            return OptionalInt.empty();
        }
        String sl = word("service_level", "");
        if (!sl.matches("\\d{1,2}")) {
            throw Errors.invalid("service_level", "must be from 0 to 15");
        }
        return OptionalInt.of(Fields.serviceLevel("service_level", Integer.parseInt(sl)));
    }

    private boolean flag(String field, boolean usual) {
        return switch (word(field, Boolean.toString(usual))) {
            case "true" -> true;
            case "false" -> false;
            default -> throw Errors.invalid(field, "must be true or false");
        };
    }

    /** Scripts send what their configuration file holds, so a flag or number may come as a string, in any case. */
    private String word(String field, String usual) {
        JsonNode value = json.path(field);
        if (!json.hasNonNull(field)) {
            return usual;
        }
        return (value.isString() ? value.stringValue() : value.toString()).toLowerCase(Locale.ROOT);
    }

    private static String text(String field, JsonNode value) {
        if (!value.isString()) {
            throw Errors.invalid(field, value.isMissingNode() ? "is required" : "must be a string");
        }
        return value.stringValue();
    }
}
