package dev.heddle.sim;

import dev.heddle.ib.perf.PortCounter;

/** What a port has counted. Traffic is a rate that is added up only when somebody looks or the rate changes. */
final class Meter {
    private static final int WORDS_PER_PACKET = 512;
    private static final int PACKETS_PER_MULTICAST = 4096;
    private static final long[] NEVER_CLEARED = new long[PortCounter.ALL.size()];

    private final long[] counts = new long[PortCounter.ALL.size()];
    /** What the counts were when each form was last cleared. */
    private long[] narrowZero = NEVER_CLEARED;

    private long[] wideZero = NEVER_CLEARED;
    private long settledAt;
    private double transmitRate;
    private double receiveRate;
    private double waitRate;

    void add(PortCounter counter, long amount) {
        counts[counter.index()] += amount;
    }

    /** In bytes and ticks a second. */
    void transmit(long now, double bytes, double waitTicks) {
        settle(now);
        transmitRate = bytes;
        waitRate = waitTicks;
    }

    void receive(long now, double bytes) {
        settle(now);
        receiveRate = bytes;
    }

    void settle(long now) {
        double seconds = (now - settledAt) / 1e9;
        settledAt = now;
        add(PortCounter.TRANSMIT_DATA, Math.round(transmitRate * seconds / PortCounter.BYTES_PER_WORD));
        add(PortCounter.RECEIVE_DATA, Math.round(receiveRate * seconds / PortCounter.BYTES_PER_WORD));
        add(PortCounter.TRANSMIT_WAIT, Math.round(waitRate * seconds));
    }

    /** Since power-on, whatever has been cleared. */
    long count(PortCounter counter) {
        return switch (counter) {
            case TRANSMIT_PACKETS -> count(PortCounter.TRANSMIT_DATA) / WORDS_PER_PACKET;
            case RECEIVE_PACKETS -> count(PortCounter.RECEIVE_DATA) / WORDS_PER_PACKET;
            case MULTICAST_TRANSMIT_PACKETS -> count(PortCounter.TRANSMIT_PACKETS) / PACKETS_PER_MULTICAST;
            case MULTICAST_RECEIVE_PACKETS -> count(PortCounter.RECEIVE_PACKETS) / PACKETS_PER_MULTICAST;
            case UNICAST_TRANSMIT_PACKETS ->
                count(PortCounter.TRANSMIT_PACKETS) - count(PortCounter.MULTICAST_TRANSMIT_PACKETS);
            case UNICAST_RECEIVE_PACKETS ->
                count(PortCounter.RECEIVE_PACKETS) - count(PortCounter.MULTICAST_RECEIVE_PACKETS);
            default -> counts[counter.index()];
        };
    }

    long narrow(PortCounter counter) {
        return count(counter) - narrowZero[counter.index()];
    }

    long wide(PortCounter counter) {
        return count(counter) - wideZero[counter.index()];
    }

    void clearNarrow(PortCounter counter) {
        narrowZero = narrowZero.clone();
        narrowZero[counter.index()] = count(counter);
    }

    void clearWide(PortCounter counter) {
        wideZero = wideZero.clone();
        wideZero[counter.index()] = count(counter);
    }
}
