package dev.heddle.web.rpc;

import dev.heddle.manager.sweep.schedule.Sweep;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The configuration of the process, which can be read again while it runs. Any thread may use it. */
public interface LiveSettings {
    /** Where a value comes from. */
    enum Source {
        DEFAULT,
        FILE,
        ENVIRONMENT,
        SYSTEM_PROPERTY,
        COMMAND_LINE
    }

    /**
     * @param value never a secret
     * @param place the file and line; empty for any other source
     */
    record Entry(String key, String value, Source source, String place, boolean needsRestart) {}

    /** An empty value stands for none. */
    record Change(String key, String from, String to) {
        @Override
        public String toString() {
            if (from.equals(to)) {
                return key + " replaced";
            }
            return key + " from " + (from.isEmpty() ? "unset" : from) + " to " + (to.isEmpty() ? "unset" : to);
        }
    }

    /**
     * @param pending what the configuration asks for and only a restart applies
     * @param failure why the last reload was refused; empty if it was not
     */
    record InForce(
            String version,
            Instant startTime,
            Instant loadTime,
            String file,
            List<Entry> entries,
            List<Change> pending,
            String failure) {}

    /**
     * @param sweeps by subnet, those that bring the changes to the fabric
     * @param rerouted the subnets that are routed afresh
     */
    record Reloaded(List<Change> applied, List<Change> pending, Map<String, Sweep> sweeps, List<String> rerouted) {}

    InForce inForce();

    /** @throws RefusedException if anything in the configuration cannot be used, and nothing has changed then */
    Reloaded reload(String actor, boolean validateOnly);
}
