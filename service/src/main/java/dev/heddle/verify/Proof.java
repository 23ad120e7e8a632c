package dev.heddle.verify;

import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.MulticastTree;
import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable verdict that remembers its work, so that changed multicast trees are checked without the tables. */
public final class Proof {
    /** What was found of the routing, its flood tree included. */
    record Unicast(
            UnicastTables tables,
            VlAssignment vls,
            @Nullable SpanningTree floodTree,
            Scope scope,
            Reachability reachability,
            List<Finding.MissingVl> missingVls,
            int vlsUsed,
            TreeCheck.Result flood,
            Dependencies dependencies,
            Cycles cycles) {}

    private record Checked(MulticastTree tree, TreeCheck.Result result) {}

    private final Unicast unicast;
    private final TreeCheck treeCheck;
    private final Map<Lid, Checked> trees;

    /** Holds the turns of the routing and of every tree; while it has no cycle, also those of trees that are gone. */
    private final Dependencies dependencies;

    private final Verdict verdict;

    Proof(Unicast unicast, TreeCheck treeCheck) {
        this(unicast, treeCheck, Map.of(), unicast.dependencies(), unicast.cycles());
    }

    private Proof(
            Unicast unicast, TreeCheck treeCheck, Map<Lid, Checked> trees, Dependencies dependencies, Cycles cycles) {
        this.unicast = unicast;
        this.treeCheck = treeCheck;
        this.trees = trees;
        this.dependencies = dependencies;
        verdict = conclude(unicast, trees.values(), cycles);
    }

    public Verdict verdict() {
        return verdict;
    }

    Unicast unicast() {
        return unicast;
    }

    List<MulticastTree> trees() {
        return trees.values().stream().map(Checked::tree).toList();
    }

    /**
     * The proof of the same routing with exactly these trees, one for each MLID. Only the trees that differ from this
     * proof's are examined.
     */
    public Proof withTrees(Collection<MulticastTree> wanted) {
        Map<Lid, Checked> checked = new LinkedHashMap<>();
        List<TreeCheck.Result> withNewTurns = new ArrayList<>();
        for (MulticastTree tree : wanted) {
            Checked entry = trees.get(tree.mlid());
            if (entry == null || !entry.tree().equals(tree)) {
                entry = new Checked(tree, treeCheck.check(tree).beyond(unicast.dependencies()));
                if (entry.result().beyond(dependencies).hasTurns()) {
                    withNewTurns.add(entry.result());
                }
            }
            if (checked.put(tree.mlid(), entry) != null) {
                throw new IllegalArgumentException("MLID " + tree.mlid() + " has two trees");
            }
        }
        if (verdict.totals().creditLoops() == 0) {
            Dependencies grown = withNewTurns.isEmpty() ? dependencies : plus(dependencies, withNewTurns.stream());
            int[] starts =
                    withNewTurns.stream().flatMapToInt(TreeCheck.Result::heads).toArray();
            if (starts.length == 0 || Cycles.reachableFrom(grown, starts).count() == 0) {
                return new Proof(unicast, treeCheck, checked, grown, Cycles.NONE);
            }
        }
        Dependencies exact =
                plus(unicast.dependencies(), checked.values().stream().map(Checked::result));
        return new Proof(unicast, treeCheck, checked, exact, Cycles.in(exact));
    }

    private static Dependencies plus(Dependencies dependencies, Stream<TreeCheck.Result> results) {
        Dependencies sum = dependencies.copy();
        results.forEach(result -> result.addTo(sum));
        return sum;
    }

    private static Verdict conclude(Unicast unicast, Collection<Checked> trees, Cycles cycles) {
        List<TreeCheck.Result> faulty = Stream.concat(
                        Stream.of(unicast.flood()), trees.stream().map(Checked::result))
                .filter(result ->
                        !result.faults().isEmpty() || !result.missingVls().isEmpty())
                .toList();
        List<Finding.BrokenTree> broken = faulty.stream()
                .flatMap(result -> result.faults().stream().limit(1))
                .toList();
        Map<Finding.Channel, Finding> missing = new LinkedHashMap<>();
        Stream.concat(unicast.missingVls().stream(), faulty.stream().flatMap(tree -> tree.missingVls().stream()))
                .forEach(vl -> missing.putIfAbsent(vl.channel(), vl));

        Reachability reachability = unicast.reachability();
        List<Finding> findings = new ArrayList<>(reachability.findings());
        findings.addAll(cycles.witnesses());
        missing.values().stream().limit(Verdict.FINDINGS_PER_KIND).forEach(findings::add);
        broken.stream().limit(Verdict.FINDINGS_PER_KIND).forEach(findings::add);
        Verdict.Totals totals = new Verdict.Totals(
                reachability.pairs(),
                reachability.unreachablePairs(),
                reachability.forwardingLoops(),
                cycles.count(),
                missing.size(),
                broken.size(),
                unicast.vlsUsed());
        return new Verdict(
                findings.isEmpty() ? Verdict.Outcome.SOUND : Verdict.Outcome.UNSOUND,
                unicast.scope(),
                totals,
                findings);
    }
}
