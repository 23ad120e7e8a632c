package dev.heddle.app.server;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.subnet.QosStatus;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.util.change.RefusedException;
import dev.heddle.web.rpc.LiveSettings;
import dev.heddle.web.security.Keyring;
import dev.heddle.web.security.SecuritySettings;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the configuration again, and applies all of it that needs no restart, or nothing. One reload runs at a time. */
final class Reloader implements LiveSettings {
    private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);
    private static final int MAX_CHANGES_IN_AN_EVENT = 40;
    private static final int MAX_CHANGE_LENGTH = 300;

    private final Map<String, String> flags;
    private final LoadedSettings started;
    private final List<Subnet> subnets;
    private final Keyring keyring;
    private final Optional<LiveTls> tls;
    private final InstantSource clock;
    private final Instant startTime;

    @GuardedBy("this")
    private SettingsDifference last;

    private volatile InForce inForce;

    /** @param subnets those that were configured, and so no twins */
    Reloader(
            Map<String, String> flags,
            LoadedSettings started,
            List<Subnet> subnets,
            Instant startTime,
            InstantSource clock) {
        this.flags = flags;
        this.started = started;
        this.subnets = subnets;
        this.startTime = startTime;
        this.clock = clock;
        keyring = new Keyring(started.security(), started.authority());
        tls = started.tls().map(LiveTls::new);
        SettingsDifference none = SettingsDifference.between(started.values(), started, started);
        last = none;
        inForce = shown(none, startTime, "");
    }

    /** What the API needs of this, as Spring's beans. */
    List<Object> beans() {
        return Stream.<Object>concat(Stream.of(this, keyring), tls.stream()).toList();
    }

    @Override
    public InForce inForce() {
        return inForce;
    }

    @Override
    public synchronized Reloaded reload(String actor, boolean validateOnly) {
        LoadedSettings wanted;
        SettingsDifference difference;
        try {
            wanted = LoadedSettings.of(new Settings(flags));
            requireClosedApi(wanted);
            requireUsableKeys(wanted);
            requireRoomForQos(wanted);
            difference = SettingsDifference.between(last.values(), started, wanted);
            if (!validateOnly) {
                wanted.tls().ifPresent(material -> tls.ifPresent(ports -> ports.replace(material)));
            }
        } catch (RuntimeException fault) {
            throw refusal(fault, actor, validateOnly);
        }
        List<String> rerouted = rerouted(wanted);
        if (validateOnly) {
            return new Reloaded(difference.applied(), difference.pending(), Map.of(), rerouted);
        }
        // Revoked callers go first, so that their streams do not tell them of the rest.
        keyring.replace(usableSecurity(wanted), wanted.authority());
        Logging.setLevels(wanted.logLevels());
        announce(difference, actor);
        Map<String, Sweep> sweeps = new LinkedHashMap<>();
        for (Subnet subnet : subnets) {
            Optional.ofNullable(wanted.subnets().get(subnet.name()))
                    .flatMap(settings -> subnet.reconfigure(settings, "a reload by " + actor))
                    .ifPresent(sweep -> sweeps.put(subnet.name(), sweep));
        }
        last = difference;
        inForce = shown(difference, clock.instant(), "");
        return new Reloaded(difference.applied(), difference.pending(), sweeps, rerouted);
    }

    /** A file that was cut short must not make an operator of everyone who reaches the port, even on loopback. */
    private void requireClosedApi(LoadedSettings wanted) {
        if (keyring.hasCredentials() && !usableSecurity(wanted).hasCredentials()) {
            throw new StartupException(
                    "no token or certificate would be left, which would open the API to everyone; only a restart does that");
        }
    }

    private void requireUsableKeys(LoadedSettings wanted) {
        for (Subnet subnet : subnets) {
            Optional.ofNullable(wanted.subnets().get(subnet.name()))
                    .flatMap(subnet.keys()::objectionTo)
                    .ifPresent(objection -> {
                        throw PreparedSubnet.failureOf(subnet.name(), new IllegalArgumentException(objection));
                    });
        }
    }

    private void requireRoomForQos(LoadedSettings wanted) {
        for (Subnet subnet : subnets) {
            Optional.ofNullable(wanted.subnets().get(subnet.name()))
                    .flatMap(new QosStatus(subnet)::objectionTo)
                    .ifPresent(reason -> {
                        throw PreparedSubnet.failureOf(subnet.name(), new IllegalArgumentException(reason));
                    });
        }
    }

    private SecuritySettings usableSecurity(LoadedSettings wanted) {
        return tls.isPresent() ? wanted.security() : wanted.security().withoutTls();
    }

    private List<String> rerouted(LoadedSettings wanted) {
        return subnets.stream()
                .filter(subnet -> subnet.state() == ManagerState.MASTER)
                .filter(subnet -> Optional.ofNullable(wanted.subnets().get(subnet.name()))
                        .flatMap(subnet.settings()::sweepFor)
                        .equals(Optional.of(SweepKind.REROUTE)))
                .map(Subnet::name)
                .toList();
    }

    @GuardedBy("this")
    private RefusedException refusal(RuntimeException fault, String actor, boolean validateOnly) {
        if (!(fault instanceof StartupException)) {
            LOG.debug("A reload failed", fault);
        }
        String cause = String.valueOf(
                (fault instanceof StartupException ? fault : Throwables.getRootCause(fault)).getMessage());
        if (!validateOnly) {
            inForce = shown(last, inForce.loadTime(), cause);
            add(
                    Subnets.FIRST,
                    EventType.RELOAD_FAILED,
                    "the settings were not reloaded, and stay as they were: " + cause,
                    actor);
        }
        return new RefusedException(RefusedException.Reason.NOT_ALLOWED, "the settings stay as they were: " + cause);
    }

    private void announce(SettingsDifference difference, String actor) {
        if (difference.applied().isEmpty()) {
            LOG.info("The settings were read again, and none changes now (by {})", actor);
        }
        difference.applied().stream()
                .collect(Collectors.groupingBy(change -> SettingsDifference.subnetOf(change.key())))
                .forEach((subnet, changes) ->
                        add(subnet, EventType.CHANGE, "settings reloaded: " + list(changes), actor));
        if (!difference.pending().isEmpty()) {
            add(Subnets.FIRST, EventType.RESTART_NEEDED, "only a restart changes " + list(difference.pending()), actor);
        }
    }

    private void add(String subnet, EventType type, String message, String actor) {
        subnets.stream()
                .filter(running -> running.name().equals(subnet))
                .forEach(running -> running.events().add(type, message, List.of(), actor));
    }

    private static String list(List<Change> changes) {
        int more = changes.size() - MAX_CHANGES_IN_AN_EVENT;
        return changes.stream()
                .limit(MAX_CHANGES_IN_AN_EVENT)
                .map(change -> Ascii.truncate(change.toString(), MAX_CHANGE_LENGTH, "..."))
                .collect(Collectors.joining("; ", "", more > 0 ? "; and " + more + " more" : ""));
    }

    private InForce shown(SettingsDifference now, Instant loadTime, String failure) {
        return new InForce(
                HeddleServer.version(),
                startTime,
                loadTime,
                started.settings().server().config(),
                now.entries(),
                now.pending(),
                failure);
    }
}
