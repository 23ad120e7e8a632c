package dev.heddle.web.metrics;

import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import java.util.List;
import java.util.Set;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Memory, threads, processor time and descriptors, under Micrometer's usual names. */
@Configuration(proxyBeanMethods = false)
final class ProcessMetrics {
    /** Their Prometheus names break its rules, so {@code promtool check metrics} would refuse the scrape. */
    private static final Set<String> MISNAMED = Set.of("system.cpu.count", "process.cpu.time");

    @Bean
    MeterBinder process() {
        List<MeterBinder> binders = List.of(
                new JvmMemoryMetrics(),
                new JvmThreadMetrics(),
                new ProcessorMetrics(),
                new FileDescriptorMetrics(),
                new UptimeMetrics());
        return registry -> binders.forEach(binder -> binder.bindTo(registry));
    }

    @Bean
    JvmGcMetrics garbageCollection() {
        return new JvmGcMetrics();
    }

    @Bean
    static MeterFilter wellNamedOnly() {
        return MeterFilter.deny(meter -> MISNAMED.contains(meter.getName()));
    }
}
