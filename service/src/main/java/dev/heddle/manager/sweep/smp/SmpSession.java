package dev.heddle.manager.sweep.smp;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import dev.heddle.ib.transport.Transport;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.PortId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Sends one sweep's SMPs by directed route. Steps queue requests from within {@link #forEach}, and their callbacks may
 * queue more. An agent that times out is not asked again, so that it cannot hold up the others. A session has no lock:
 * the sweep's thread uses it, or the transport's while the sweep waits.
 */
public final class SmpSession {
    /** The outcome of a request that was never sent, and so certainly had no effect. */
    public static final Outcome SKIPPED = new Outcome.SendFailed("its target has stopped answering");

    /** For a Set that no change of policy can forbid. */
    public static final BooleanSupplier ALWAYS = () -> true;

    private static final int MAX_REPETITIONS = 4;

    /** What the election allows the sweep, asked again before every request. */
    public interface WriteFence {
        boolean mayWrite();

        boolean isRevoked();
    }

    private final Transport transport;
    private final Mirror mirror;
    private final KeySearch keys;
    private final WriteFence fence;
    private final Deque<Call> queue = new ArrayDeque<>();
    private final Failures failures;
    private final RouteDoubts doubts = new RouteDoubts();
    private final Map<PortId, List<Call>> awaitingConfirmation = new HashMap<>();
    private final IdentityHashMap<Call, KeySearch.Trial> trials = new IdentityHashMap<>();
    private int gets;
    private int sets;
    private int retriesSeen;

    public SmpSession(Transport transport, Mirror mirror, KeySearch keys, WriteFence fence, SilentAgents silentBefore) {
        this.transport = transport;
        this.mirror = mirror;
        this.keys = keys;
        this.fence = fence;
        retriesSeen = transport.directedRetries();
        failures = new Failures(mirror, silentBefore);
    }

    /** Runs the step for each item as the window has room, and returns when all that was queued has ended. */
    public <T> void forEach(Iterable<T> items, Consumer<T> step) {
        Iterator<T> remaining = items.iterator();
        Iterator<Call> calls = new Iterator<>() {
            @Override
            public boolean hasNext() {
                while (!nextIsReady() && remaining.hasNext()) {
                    step.accept(remaining.next());
                }
                return !queue.isEmpty();
            }

            @Override
            public Call next() {
                return queue.remove();
            }
        };
        transport.exchange(calls, this::admit, (call, outcome) -> {
            if (outcome instanceof Outcome.TimedOut || transport.directedRetries() != retriesSeen) {
                retriesSeen = transport.directedRetries();
                doubts.noteTimeout();
            }
            end(call, outcome);
        });
    }

    /** A request that must be sent with another M_Key goes first, as its caller may have queued more behind it. */
    private void end(Call call, Outcome outcome) {
        KeySearch.Trial trial = trials.get(call);
        Optional<Outcome> last = trial == null ? Optional.of(outcome) : trial.hear(outcome);
        if (last.isEmpty()) {
            queue.addFirst(call);
            return;
        }
        trials.remove(call);
        call.onEnd().accept(last.get());
    }

    /**
     * Waiting for silent nodes takes long enough for a cable to be moved. If the sweep has waited, this ends it unless the
     * routes still lead to the switches that they did.
     */
    public void confirmRoutes() {
        if (doubts.any()) {
            forEach(mirror.switches(), sw -> confirmRoute(new PortId(sw.guid(), 0), () -> {}, () -> {}));
            doubts.confirmAll();
        }
    }

    private void confirmRoute(PortId agent, Runnable then, Runnable unanswered) {
        Runnable confirmation = doubts.confirmation(agent);
        expect(
                ALWAYS,
                agent,
                Request.get(mirror.pathTo(agent), NodeInfo.TYPE, 0),
                NodeInfo.TYPE,
                info -> {
                    if (!info.nodeGuid().equals(agent.node())) {
                        throw new CancellationException("the route to " + agent.node() + " now leads elsewhere");
                    }
                    confirmation.run();
                    then.run();
                },
                outcome -> unanswered.run());
    }

    /** A Set waits while its route is in doubt, and does not overtake those that wait already. */
    private boolean mustWait(PortId agent, Call call) {
        return doubts.any()
                && !call.confirmed()
                && call.request().mad().method() == Method.SET
                && (awaitingConfirmation.containsKey(agent) || doubts.about(agent));
    }

    private void holdBack(PortId agent, Call call) {
        List<Call> held = awaitingConfirmation.computeIfAbsent(agent, key -> new ArrayList<>());
        held.add(call);
        if (held.size() > 1) {
            return;
        }
        confirmRoute(
                agent,
                () -> {
                    awaitingConfirmation.remove(agent);
                    // The first Set is sent whatever has happened since, or a lossy fabric would never be written.
                    held.set(0, call.asConfirmed());
                    Collections.reverse(held);
                    held.forEach(queue::addFirst);
                },
                () -> {
                    awaitingConfirmation.remove(agent);
                    held.forEach(each -> each.onEnd().accept(SKIPPED));
                });
    }

    /** Whether any request has gone unanswered, even if a repetition did not. */
    public boolean hasWaited() {
        return doubts.hasSeenTimeout();
    }

    /** Queues a request whose outcome, good or bad, is the caller's to judge. */
    public void ask(Request request, Consumer<Outcome> onEnd) {
        queue.add(new Call(null, request, onEnd));
    }

    public <A extends Attribute<A>> void get(PortId port, AttributeType<A> type, int modifier, Consumer<A> onAnswer) {
        expect(ALWAYS, port, Request.get(mirror.pathTo(port), type, modifier), type, onAnswer, outcome -> {});
    }

    public <A extends Attribute<A>> void set(PortId port, A value, int modifier, Consumer<A> onAnswer) {
        set(port, value, modifier, onAnswer, outcome -> {});
    }

    /** {@code onAnswer} may throw {@link MalformedMadException} to say that the answer is not acceptable. */
    public <A extends Attribute<A>> void set(
            PortId port, A value, int modifier, Consumer<A> onAnswer, Consumer<Outcome> onFailure) {
        setWhile(ALWAYS, port, value, modifier, onAnswer, onFailure);
    }

    /** As {@link #set}, but ends the sweep unless the Set is still allowed at each moment at which it would be sent. */
    public <A extends Attribute<A>> void setWhile(
            BooleanSupplier allowed,
            PortId port,
            A value,
            int modifier,
            Consumer<A> onAnswer,
            Consumer<Outcome> onFailure) {
        expect(allowed, port, Request.set(mirror.pathTo(port), value, modifier), value.type(), onAnswer, onFailure);
    }

    /**
     * Queues a Set that takes a link down, unless the route no longer leads to the node. It is not repeated, since its
     * answer may be lost with the link.
     *
     * @param onEnd is given {@link #SKIPPED} if it was not sent
     */
    public void setConfirmed(Guid node, DirectedPath path, Request request, Consumer<Outcome> onEnd) {
        ask(Request.get(path, NodeInfo.TYPE, 0), found -> {
            if (found.attribute(NodeInfo.TYPE)
                    .filter(info -> info.nodeGuid().equals(node))
                    .isPresent()) {
                ask(request.withRetries(0), onEnd);
            } else {
                onEnd.accept(SKIPPED);
            }
        });
    }

    private <A extends Attribute<A>> void expect(
            BooleanSupplier allowed,
            PortId port,
            Request request,
            AttributeType<A> type,
            Consumer<A> onAnswer,
            Consumer<Outcome> onFailure) {
        send(allowed, mirror.agentOf(port), request, outcome -> {
            String flaw = null;
            try {
                if (outcome.isOk()) {
                    onAnswer.accept(outcome.attribute(type).orElseThrow());
                    return;
                }
            } catch (MalformedMadException e) {
                flaw = e.getMessage();
            }
            if (!outcome.equals(SKIPPED)) {
                String verb = request.mad().method() == Method.SET ? "writing " : "reading ";
                failures.note(
                        new Problem(
                                Problem.Kind.REQUEST_FAILED,
                                port,
                                verb + type + ": " + (flaw == null ? outcome : flaw)),
                        outcome);
            }
            onFailure.accept(outcome);
        });
    }

    /** A Set may have been lost because a cable was moved, and repeating it blindly would write to another node. */
    private void send(BooleanSupplier allowed, PortId agent, Request request, Consumer<Outcome> onEnd) {
        if (request.mad().method() != Method.SET) {
            queue.add(new Call(agent, request, onEnd));
            return;
        }
        queue.add(new Call(
                agent,
                request.withRetries(0),
                repeating(allowed, agent, request, MAX_REPETITIONS, onEnd),
                false,
                allowed));
    }

    /** The kernel makes further repetitions by itself, except of a Set that must be allowed anew each time. */
    private Consumer<Outcome> repeating(
            BooleanSupplier allowed, PortId agent, Request request, int left, Consumer<Outcome> onEnd) {
        return last -> {
            if (!(last instanceof Outcome.TimedOut) || left == 0) {
                onEnd.accept(last);
                return;
            }
            // The Set may have been applied, so it must not end as skipped.
            Consumer<Outcome> ending = outcome -> onEnd.accept(outcome.equals(SKIPPED) ? last : outcome);
            Call again = ALWAYS.equals(allowed)
                    ? new Call(agent, request, ending, true, allowed)
                    : new Call(
                            agent,
                            request.withRetries(0),
                            repeating(allowed, agent, request, left - 1, ending),
                            true,
                            allowed);
            ifUndisturbed(agent, () -> queue.add(again), () -> onEnd.accept(last));
        };
    }

    /**
     * Whether the route still leads to the node, and no link of a switch has come up unnoticed, as after a restart. It also
     * reads the node's M_Key, which a Set whose answer was lost may have changed.
     */
    private void ifUndisturbed(PortId agent, Runnable repeat, Runnable otherwise) {
        FabricNode node = mirror.node(agent.node());
        Runnable then = keys.mayHoldAnotherKey(agent)
                ? () -> ask(Request.get(mirror.pathTo(agent), PortInfo.TYPE, agent.number()), outcome -> repeat.run())
                : repeat;
        Runnable checkLinks = !node.isSwitch() || node.asSwitch().info().portStateChanged()
                ? then
                : () -> check(agent, SwitchInfo.TYPE, info -> !info.portStateChanged(), then, otherwise);
        check(agent, NodeInfo.TYPE, info -> info.nodeGuid().equals(node.guid()), checkLinks, otherwise);
    }

    private <A extends Attribute<A>> void check(
            PortId agent, AttributeType<A> type, Predicate<A> test, Runnable then, Runnable otherwise) {
        queue.add(new Call(
                agent,
                Request.get(mirror.pathTo(agent), type, 0),
                outcome -> (outcome.attribute(type).filter(test).isPresent() ? then : otherwise).run()));
    }

    /** The failures of {@link #get} and {@link #set}. */
    public Failures failures() {
        return failures;
    }

    /** Requests, not counting their retries. */
    public int gets() {
        return gets;
    }

    public int sets() {
        return sets;
    }

    private boolean nextIsReady() {
        for (Call next = queue.peek(); next != null; next = queue.peek()) {
            PortId agent = next.agent();
            if (agent != null && failures.skip(agent)) {
                queue.remove().onEnd().accept(SKIPPED);
            } else if (agent != null && mustWait(agent, next)) {
                holdBack(agent, queue.remove());
            } else {
                return true;
            }
        }
        return false;
    }

    private Request admit(Call call) {
        if (fence.isRevoked()) {
            throw new CancellationException("the manager's state has changed");
        }
        if (!call.allowed().getAsBoolean()) {
            throw new CancellationException("the policy has changed");
        }
        if (call.request().mad().method() != Method.SET) {
            gets++;
        } else if (fence.mayWrite()) {
            sets++;
        } else {
            throw new IllegalStateException("only the master may write to the fabric");
        }
        return keys.isOn()
                ? trials.computeIfAbsent(call, first -> keys.begin(first.request())).next()
                : call.request();
    }

    private record Call(
            @Nullable PortId agent,
            Request request,
            Consumer<Outcome> onEnd,
            boolean confirmed,
            BooleanSupplier allowed) {
        Call(@Nullable PortId agent, Request request, Consumer<Outcome> onEnd) {
            this(agent, request, onEnd, false, ALWAYS);
        }

        Call asConfirmed() {
            return new Call(agent, request, onEnd, true, allowed);
        }
    }
}
