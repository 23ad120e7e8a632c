package dev.heddle.web.metrics;

import com.google.common.base.Suppliers;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Registers meters with a set of labels. Most are read at each scrape, so nothing hot knows of them. */
record Meters(MeterRegistry registry, Tags tags) {
    private static final String PREFIX = "heddle.";
    private static final Duration ONE_SCRAPE = Duration.ofSeconds(1);

    /** For work that visits the whole fabric, and that several gauges share. */
    static <T> Supplier<T> oncePerScrape(Supplier<T> work) {
        return Suppliers.memoizeWithExpiration(work::get, ONE_SCRAPE)::get;
    }

    Meters with(String label, String value) {
        return new Meters(registry, tags.and(label, value));
    }

    Meters with(String label, Enum<?> value) {
        return with(label, value.name().toLowerCase(Locale.ROOT));
    }

    void gauge(String name, String help, Supplier<Number> value) {
        Gauge.builder(PREFIX + name, value).description(help).tags(tags).register(registry);
    }

    void flag(String name, String help, Supplier<Boolean> value) {
        gauge(name, help, () -> value.get() ? 1 : 0);
    }

    /** Micrometer holds a counter's source weakly, so the count is kept alive by the function that reads it. */
    void counter(String name, String help, LongSupplier count) {
        FunctionCounter.builder(PREFIX + name, count, source -> count.getAsLong())
                .description(help)
                .tags(tags)
                .register(registry);
    }

    Counter counter(String name, String help) {
        return Counter.builder(PREFIX + name).description(help).tags(tags).register(registry);
    }

    /** With buckets, it is a histogram. */
    Timer timer(String name, String help, Duration... buckets) {
        return Timer.builder(PREFIX + name)
                .description(help)
                .tags(tags)
                .serviceLevelObjectives(buckets)
                .register(registry);
    }
}
