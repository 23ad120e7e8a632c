package dev.heddle.plan.routing.engine.torus;

import dev.heddle.format.Lines;

/** Torus configurations from text. */
public final class TorusConfigs {
    private TorusConfigs() {}

    public static TorusConfig parse(String source, String text) {
        return TorusConfigParser.parse(Lines.of(source, text));
    }
}
