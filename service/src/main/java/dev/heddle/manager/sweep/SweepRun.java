package dev.heddle.manager.sweep;

import dev.heddle.manager.election.Election;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.sweep.discover.AdaptivityReader;
import dev.heddle.manager.sweep.smp.KeySearch;
import dev.heddle.manager.sweep.smp.SilentAgents;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The working state of one visit to the fabric. It is void once the term in which it acts is over. */
final class SweepRun implements SmpSession.WriteFence {
    private final Election election;
    private final Mirror mirror;
    private final SmpSession session;
    private final List<Problem> notes = new ArrayList<>();
    private final Set<PortId> suspects = new LinkedHashSet<>();
    private volatile Election.Term term;
    private volatile boolean writing;
    private final Set<Link> interrupted = new LinkedHashSet<>();

    SweepRun(SweepContext context, Fabric known, SilentAgents silent) {
        election = context.election();
        term = election.term();
        mirror = new Mirror(known);
        session = new SmpSession(
                context.transport(), mirror, new KeySearch(context.keys(), context.neighbors(), mirror), this, silent);
    }

    Mirror mirror() {
        return mirror;
    }

    SmpSession session() {
        return session;
    }

    Election.Term term() {
        return term;
    }

    /** Goes on in a term that this very sweep has begun. */
    void continueIn(Election.Term next) {
        term = next;
    }

    void allowWrites(boolean allowed) {
        writing = allowed;
    }

    @Override
    public boolean mayWrite() {
        return writing && term.state() == ManagerState.MASTER;
    }

    @Override
    public boolean isRevoked() {
        return election.term().number() != term.number();
    }

    void note(Problem problem) {
        notes.add(problem);
    }

    List<Problem> problems() {
        List<Problem> problems = new ArrayList<>(notes);
        mirror.deadEnds().stream().sorted().forEach(port -> mirror.deadEnd(port).ifPresent(problems::add));
        problems.addAll(AdaptivityReader.problems(mirror));
        problems.addAll(session.failures().all());
        return problems;
    }

    void suspect(Set<PortId> ports) {
        suspects.addAll(ports);
    }

    /** The ports that another sweep must look at before the fabric can be called up. */
    Set<PortId> unfinished() {
        Set<PortId> ports = new LinkedHashSet<>(suspects);
        session.failures().all().forEach(failure -> ports.add(failure.port()));
        return ports;
    }

    void noteInterrupted(Set<Link> links) {
        interrupted.addAll(links);
    }

    /** The links that have been down since the last sweep. */
    Set<Link> interrupted() {
        return interrupted;
    }
}
