package dev.heddle.plan.routing.completion;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.balance.Freedom;
import dev.heddle.plan.routing.balance.LocalSearch;
import java.util.LinkedHashMap;
import java.util.Map;

/** Lets the local search take any channel whose turns a rule admits, and notes the turns that it is refused. */
final class SafeMoves implements Freedom {
    /** A tree has enough ways that are no longer. Elsewhere the turns that are left may allow only a long way round. */
    private static final int MAX_DETOUR = 4;

    private final Draft draft;
    private final TurnRule rule;
    private final boolean inTree;
    private final Map<Turn, Long> wanted = new LinkedHashMap<>();

    SafeMoves(Draft draft, TurnRule rule, boolean inTree) {
        this.draft = draft;
        this.rule = rule;
        this.inTree = inTree;
    }

    LocalSearch search() {
        return new LocalSearch(draft.tables().destinations(), draft.rows(), this);
    }

    /** The turns that would have relieved the channels that stayed busiest, with the paths that asked for each. */
    Map<Turn, Long> wanted() {
        return wanted;
    }

    @Override
    public boolean offers(int destination, int channel) {
        return true;
    }

    @Override
    public boolean admits(int destination, int channel) {
        int present = draft.channel(draft.tables().graph().source(channel), destination);
        boolean safe = rule.reroute(draft, destination, channel, !inTree);
        draft.route(destination, present);
        return safe;
    }

    @Override
    public boolean learnsFromRefusals() {
        return !inTree;
    }

    @Override
    public void noteStuck(int destination, int channel, int paths) {
        SwitchGraph graph = draft.tables().graph();
        int out = draft.channel(graph.target(channel), destination);
        if (out != NONE) {
            want(channel, out, paths);
        }
        int sw = graph.source(channel);
        for (int back = graph.firstChannel(sw); back < graph.endChannel(sw); back++) {
            if (back != channel && draft.tables().isFedBy(back, destination)) {
                want(graph.reverse(back), channel, paths);
            }
        }
    }

    private void want(int in, int out, long paths) {
        if (rule.isRefused(in, out)) {
            wanted.merge(new Turn(in, out), paths, Long::sum);
        }
    }

    @Override
    public int maxDetour() {
        return inTree ? 0 : MAX_DETOUR;
    }
}
