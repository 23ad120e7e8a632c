package dev.heddle.manager.counters;

import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.ClassPortInfo;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.perf.FecCounters;
import dev.heddle.ib.perf.NarrowCounters;
import dev.heddle.ib.perf.Perf;
import dev.heddle.ib.perf.PerfCapabilities;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.ib.perf.WideCounters;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.transport.Request;
import dev.heddle.model.topology.PortId;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One poll of one agent: a request at a time, since a switch answers them on one small processor. The monitor of its
 * {@link CounterPoller} guards it.
 */
final class Visit {
    private static final int MAX_REDIRECTS = 2;

    /** Where a visit leaves what it reads. */
    interface Ledger {
        void record(PortId port, Sample sample);

        void cleared(PortId port, Set<PortCounter> counters);

        void missed(PortId port);
    }

    private enum Stage {
        CAPABILITIES,
        WIDE,
        NARROW,
        FEC,
        CLEAR,
        CLEAR_FEC
    }

    final Agent agent;
    int timeoutsInARow;

    private final Address direct;
    private final List<PKey> localKeys;
    private final boolean mayClear;
    private final Ledger ledger;
    private final List<PortId> ports;
    private int position;
    private int redirects;
    private Stage stage;
    private @Nullable WideCounters wide;
    private @Nullable NarrowCounters narrow;
    private Set<PortCounter> toClear = Set.of();
    private boolean clearsFec;

    Visit(Agent agent, int sl, List<PKey> localKeys, boolean mayClear, Ledger ledger) {
        this.agent = agent;
        this.direct = new Address(agent.lid, 1, sl, 0, Math.max(0, localKeys.indexOf(PKey.DEFAULT)), null);
        this.localKeys = localKeys;
        this.mayClear = mayClear;
        this.ledger = ledger;
        this.ports = agent.ports;
        this.stage = agent.capabilities == null ? Stage.CAPABILITIES : firstStage();
        agent.refused = false;
    }

    boolean isDone() {
        return position == ports.size();
    }

    Request request() {
        int port = ports.get(position).number();
        Mad mad =
                switch (stage) {
                    case CAPABILITIES -> Perf.classPortInfo();
                    case WIDE -> Perf.readWide(port);
                    case NARROW -> Perf.readNarrow(port);
                    case FEC -> Perf.readFec(port);
                    case CLEAR -> Perf.clearNarrow(port, toClear);
                    case CLEAR_FEC -> Perf.clearFec(port);
                };
        return new Request(Objects.requireNonNullElse(agent.redirected, direct), mad).withRetries(0);
    }

    void answered(Mad response) {
        if (response.status().equals(MadStatus.REDIRECT) && redirects++ < MAX_REDIRECTS) {
            redirect(Perf.redirection(response));
            return;
        }
        boolean ok = response.status().isOk();
        if (stage == Stage.FEC && response.status().equals(MadStatus.UNSUPPORTED_ATTRIBUTE)) {
            agent.capabilities = capabilities().withoutFecCounters();
        } else {
            agent.refused |= !ok;
        }
        switch (stage) {
            case CAPABILITIES -> learn(response);
            case WIDE -> readWide(ok ? response.attribute(WideCounters.TYPE) : null);
            case NARROW -> readNarrow(ok ? response.attribute(NarrowCounters.TYPE) : null);
            case FEC -> finishPort(ok ? response.attribute(FecCounters.TYPE) : null);
            case CLEAR -> {
                ledger.cleared(ports.get(position), ok ? toClear : Set.of());
                toClear = Set.of();
                clearWhatIsDue();
            }
            case CLEAR_FEC -> {
                ledger.cleared(ports.get(position), ok ? Sample.FEC : Set.of());
                nextPort();
            }
        }
    }

    /** What was learnt of a silent agent may not hold for the one that comes back. */
    void abandon() {
        ports.subList(position, ports.size()).forEach(ledger::missed);
        position = ports.size();
        agent.capabilities = null;
        agent.redirected = null;
    }

    private void redirect(ClassPortInfo target) {
        Lid lid = new Lid(target.get(ClassPortInfo.REDIRECT_LID));
        PKey key = new PKey(target.get(ClassPortInfo.REDIRECT_P_KEY));
        int slot = IntStream.range(0, localKeys.size())
                .filter(i -> localKeys.get(i).admits(key))
                .findFirst()
                .orElse(direct.pKeyIndex());
        int queuePair = Math.max(1, target.get(ClassPortInfo.REDIRECT_QP));
        agent.redirected = new Address(
                lid.isUnicast() ? lid : agent.lid, queuePair, target.get(ClassPortInfo.REDIRECT_SL), 0, slot, null);
    }

    /** ClassPortInfo is optional. Any other refusal may pass, and is no reason to settle for narrow counters. */
    private void learn(Mad response) {
        if (response.status().isOk()) {
            agent.capabilities = PerfCapabilities.of(response.attribute(ClassPortInfo.TYPE));
        } else if (response.status().equals(MadStatus.UNSUPPORTED_ATTRIBUTE)) {
            agent.capabilities = PerfCapabilities.BASIC;
        } else {
            abandon();
        }
        stage = firstStage();
    }

    private void readWide(@Nullable WideCounters counters) {
        wide = counters;
        if (counters == null
                || counters.get(WideCounters.PORT_SELECT) != ports.get(position).number()) {
            skipPort();
        } else if (capabilities().hasWide(PortCounter.SYMBOL_ERRORS)) {
            askForFec();
        } else {
            stage = Stage.NARROW;
        }
    }

    private void readNarrow(@Nullable NarrowCounters counters) {
        narrow = counters;
        if (counters == null
                || counters.get(NarrowCounters.PORT_SELECT)
                        != ports.get(position).number()) {
            skipPort();
        } else {
            askForFec();
        }
    }

    private void askForFec() {
        if (capabilities().hasFecCounters()
                && agent.fastPorts.contains(ports.get(position).number())) {
            stage = Stage.FEC;
        } else {
            finishPort(null);
        }
    }

    /** A port that keeps back its FEC counters still shows the others. */
    private void finishPort(@Nullable FecCounters fec) {
        PortId port = ports.get(position);
        boolean fits = fec != null && fec.get(FecCounters.PORT_SELECT) == port.number();
        Sample sample = new Sample(capabilities(), narrow, wide, fits ? fec : null);
        ledger.record(port, sample);
        toClear = mayClear ? sample.nearlyFull() : Set.of();
        clearsFec = mayClear && sample.isFecNearlyFull();
        clearWhatIsDue();
    }

    private void clearWhatIsDue() {
        if (!toClear.isEmpty()) {
            stage = Stage.CLEAR;
        } else if (clearsFec) {
            stage = Stage.CLEAR_FEC;
        } else {
            nextPort();
        }
    }

    private void skipPort() {
        agent.refused = true;
        ledger.missed(ports.get(position));
        nextPort();
    }

    private void nextPort() {
        position++;
        wide = null;
        narrow = null;
        stage = firstStage();
    }

    private Stage firstStage() {
        return capabilities().hasWideCounters() ? Stage.WIDE : Stage.NARROW;
    }

    private PerfCapabilities capabilities() {
        return Objects.requireNonNullElse(agent.capabilities, PerfCapabilities.BASIC);
    }
}
