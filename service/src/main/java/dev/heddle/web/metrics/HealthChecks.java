package dev.heddle.web.metrics;

import dev.heddle.manager.state.PolicyProblem;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.Subnets;
import java.util.Set;
import java.util.function.Predicate;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.PropertySource;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/**
 * What {@code /actuator/health} and gRPC health say. A manager without its database still repairs the fabric, and
 * would know less after a restart. So losing the database makes it degraded and not ready, but it stays live.
 */
@Configuration(proxyBeanMethods = false)
@PropertySource("classpath:dev/heddle/web/metrics/health.properties")
final class HealthChecks {
    private static final Status DEGRADED = new Status("DEGRADED");
    private static final Status NOT_READY = new Status("NOT_READY");

    /** With these problems a manager answers every call as it should. */
    private static final Set<PolicyProblem.Kind> HARMLESS_TO_CALLS = Set.of(
            PolicyProblem.Kind.STORE_NOT_SHARED, PolicyProblem.Kind.NO_MLID, PolicyProblem.Kind.QOS_POLICY_UNMET);

    private final Subnets subnets;

    HealthChecks(Subnets subnets) {
        this.subnets = subnets;
    }

    /** Without a scheduler, Spring never brings gRPC's statuses up to date. */
    @Bean
    TaskScheduler taskScheduler() {
        ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
        scheduler.setThreadNamePrefix("heddle-health-");
        scheduler.setDaemon(true);
        return scheduler;
    }

    @Bean
    HealthIndicator policy() {
        return all(subnet -> subnet.policyStatus().problems().isEmpty(), DEGRADED);
    }

    /** A restart would not bring an adapter back, and would stop the other subnets until it is. So the manager stays live. */
    @Bean
    HealthIndicator ports() {
        return all(Subnet::hasPort, DEGRADED);
    }

    @Bean
    HealthIndicator threads() {
        return all(Subnet::isRunning, Status.DOWN);
    }

    /** A twin comes and goes with its user, and has no say in whether the manager is ready. */
    @Bean
    HealthIndicator serving() {
        return all(subnet -> subnets.isRehearsal(subnet) || isReady(subnet), NOT_READY);
    }

    private static boolean isReady(Subnet subnet) {
        return subnet.hasPort()
                && subnet.snapshot().fabric().local() != null
                && subnet.policyStatus().problems().stream()
                        .map(PolicyProblem::kind)
                        .allMatch(HARMLESS_TO_CALLS::contains);
    }

    private HealthIndicator all(Predicate<Subnet> well, Status otherwise) {
        return () -> Health.status(subnets.all().stream().allMatch(well) ? Status.UP : otherwise)
                .build();
    }
}
