package dev.heddle.manager.subnet;

import dev.heddle.ib.Guid;
import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.election.Election;
import dev.heddle.manager.election.Manager;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.history.ExpectedFaults;
import dev.heddle.manager.history.History;
import dev.heddle.manager.history.History.Duty;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.state.PersistentState;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.Link;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.job.Job;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows a subnet to its history, and decides which manager records the fabric. */
record HistoryHost(Subnet subnet, Election election, PersistentState stored, Ticker ticker, Executor background)
        implements History.Host {
    @Override
    public EventLog events() {
        return subnet.events();
    }

    @Override
    public InstantSource clock() {
        return subnet.clock();
    }

    @Override
    public Snapshot snapshot() {
        return subnet.snapshot();
    }

    @Override
    public boolean isSlowedOnPurpose(Link link) {
        return subnet.settings().sweeps().ports().rates().slows(link, snapshot().fabric());
    }

    @Override
    public List<Job> jobs() {
        return subnet.jobs().running();
    }

    @Override
    public ExpectedFaults expectedFaults() {
        return new ExpectedFaults(
                subnet.drains().all().stream().map(Drain::place).collect(Collectors.toSet()),
                subnet.acknowledgements()::covers,
                subnet.acknowledgements()::covers);
    }

    @Override
    public List<Object> announcements() {
        return List.of(subnet.drains().all(), subnet.acknowledgements().all());
    }

    /** The master records, and of a split fabric's two the one that holds the database. Beside any other master, so does whoever watches. */
    @Override
    public Duty duty(Set<Guid> sharing) {
        return switch (subnet.state()) {
            case DISCOVERING -> Duty.WAIT;
            case MASTER -> stored.isFencedOff() ? Duty.FOLLOW : Duty.RECORD;
            default -> {
                if (snapshot().assessment().problems().stream()
                        .anyMatch(problem -> problem.kind() == Problem.Kind.LOCAL_PORT_DOWN)) {
                    yield Duty.WAIT;
                }
                // After a handover, the last survey still shows the leader as a standby.
                Stream<Manager> masters = Stream.concat(
                        Stream.ofNullable(election.term().leader()),
                        subnet.managers().stream().filter(Manager::isMaster));
                yield masters.anyMatch(master -> master.heddle() && sharing.contains(master.guid()))
                        ? Duty.FOLLOW
                        : Duty.RECORD;
            }
        };
    }

    @Override
    public boolean isMaster() {
        return subnet.state() == ManagerState.MASTER;
    }

    @Override
    public boolean databaseAnswers() {
        return stored.isInStep();
    }

    @Override
    public boolean isSweeping() {
        return subnet.isSweeping();
    }
}
