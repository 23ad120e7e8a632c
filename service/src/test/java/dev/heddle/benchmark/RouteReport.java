package dev.heddle.benchmark;

import dev.heddle.rig.Rig;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What {@code heddle route} or {@code heddle verify} printed. */
record RouteReport(JsonNode json) {
    /** Tables that are unsound have a report too, so the exit status says nothing here. */
    static RouteReport of(Rig.Outcome outcome) {
        int start = outcome.output().indexOf("{\n");
        if (start < 0) {
            throw new AssertionError("no report in:\n" + outcome.output());
        }
        return new RouteReport(JsonMapper.shared().readTree(outcome.output().substring(start)));
    }

    String engine() {
        return json.required("engine").asString();
    }

    double routeSeconds() {
        return json.required("routeSeconds").asDouble();
    }

    double verifySeconds() {
        return json.required("verifySeconds").asDouble();
    }

    long worstLoad() {
        return json.required("worstLinkLoad").asLong();
    }

    double bisection() {
        return json.required("effectiveBisectionBandwidth").asDouble();
    }

    double jobSpeed() {
        return json.required("jobSpeed").asDouble();
    }

    /** It has only the balance and the speeds. */
    RouteReport withoutJobRoutes() {
        return new RouteReport(json.required("withoutJobRoutes"));
    }

    int vls() {
        return json.required("lanes").asInt();
    }

    String verdict() {
        return json.required("verdict").asString().toLowerCase(Locale.ROOT);
    }

    boolean isSound() {
        return verdict().equals("sound");
    }

    /** One for each switch and LID. */
    long entries() {
        long switches = json.required("switches").asLong();
        return switches * (switches + json.required("adapters").asLong());
    }

    String balance() {
        return String.format(Locale.ROOT, "%,d / %.3f, %s", worstLoad(), bisection(), verdict());
    }
}
