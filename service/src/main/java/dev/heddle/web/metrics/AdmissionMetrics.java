package dev.heddle.web.metrics;

import dev.heddle.web.rpc.Admission;
import dev.heddle.web.rpc.Budget;
import dev.heddle.web.rpc.CallClass;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;
import org.springframework.stereotype.Component;

/** What reads and changes hold of their budgets, and how many were refused. */
@Component
final class AdmissionMetrics implements MeterBinder {
    private final Admission admission;

    AdmissionMetrics(Admission admission) {
        this.admission = admission;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (CallClass type : List.of(CallClass.READ, CallClass.CHANGE)) {
            Budget budget = admission.budget(type);
            Meters meters = new Meters(registry, Tags.empty()).with("class", type);
            meters.gauge("api.calls", "The calls under way", budget::calls);
            meters.gauge("api.queued.calls", "The calls that wait for a processor", budget::queuedCalls);
            meters.gauge("api.held.bytes", "The memory that large requests and answers hold", budget::heldBytes);
            for (Budget.Refusal reason : Budget.Refusal.values()) {
                meters.with("reason", reason)
                        .counter(
                                "api.refusals",
                                "The calls that were refused or dropped",
                                () -> budget.refusals(reason));
            }
        }
    }
}
