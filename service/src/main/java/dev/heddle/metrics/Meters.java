package dev.heddle.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Registers meters with a set of labels. Their values are read at each scrape, so nothing hot knows of them. */
record Meters(MeterRegistry registry, Tags tags) {
    Meters with(String label, String value) {
        return new Meters(registry, tags.and(label, value));
    }

    Meters with(String label, Enum<?> value) {
        return with(label, value.name().toLowerCase(Locale.ROOT));
    }

    void gauge(String name, String help, Supplier<Number> value) {
        Gauge.builder("heddle." + name, value).description(help).tags(tags).register(registry);
    }

    void flag(String name, String help, Supplier<Boolean> value) {
        gauge(name, help, () -> value.get() ? 1 : 0);
    }

    /** Micrometer holds a counter's source weakly, so the count is kept alive by the function that reads it. */
    void counter(String name, String help, LongSupplier count) {
        FunctionCounter.builder("heddle." + name, count, source -> count.getAsLong())
                .description(help)
                .tags(tags)
                .register(registry);
    }
}
