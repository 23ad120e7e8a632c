package dev.heddle.ib.perf;

import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.LongField;
import java.util.List;

/** A counter of a port, and where it lies in {@link NarrowCounters} and in {@link WideCounters}. */
public enum PortCounter {
    SYMBOL_ERRORS(Kind.ERROR, Field.bytes(4, 2), 0, 72),
    LINK_ERROR_RECOVERIES(Kind.ERROR, Field.bytes(6, 1), 1, 80),
    LINK_DOWNED(Kind.ERROR, Field.bytes(7, 1), 2, 88),
    RECEIVE_ERRORS(Kind.ERROR, Field.bytes(8, 2), 3, 96),
    REMOTE_PHYSICAL_ERRORS(Kind.ERROR, Field.bytes(10, 2), 4, 104),
    SWITCH_RELAY_ERRORS(Kind.ERROR, Field.bytes(12, 2), 5, 112),
    TRANSMIT_DISCARDS(Kind.ERROR, Field.bytes(14, 2), 6, 120),
    TRANSMIT_CONSTRAINT_ERRORS(Kind.ERROR, Field.bytes(16, 1), 7, 128),
    RECEIVE_CONSTRAINT_ERRORS(Kind.ERROR, Field.bytes(17, 1), 8, 136),
    LINK_INTEGRITY_ERRORS(Kind.ERROR, Field.masked(19, 0xF0), 9, 144),
    BUFFER_OVERRUNS(Kind.ERROR, Field.masked(19, 0x0F), 10, 152),
    VL15_DROPPED(Kind.ERROR, Field.bytes(22, 2), 11, 160),
    /** In words of four bytes, whatever the link's width. */
    TRANSMIT_DATA(Kind.TRAFFIC, Field.bytes(24, 4), 12, 8),
    RECEIVE_DATA(Kind.TRAFFIC, Field.bytes(28, 4), 13, 16),
    TRANSMIT_PACKETS(Kind.TRAFFIC, Field.bytes(32, 4), 14, 24),
    RECEIVE_PACKETS(Kind.TRAFFIC, Field.bytes(36, 4), 15, 32),
    /** In ticks, whose length is the device's own. */
    TRANSMIT_WAIT(Kind.WAIT, Field.bytes(40, 4), 16, 168),
    UNICAST_TRANSMIT_PACKETS(Kind.CAST, 40),
    UNICAST_RECEIVE_PACKETS(Kind.CAST, 48),
    MULTICAST_TRANSMIT_PACKETS(Kind.CAST, 56),
    MULTICAST_RECEIVE_PACKETS(Kind.CAST, 64),
    QP1_DROPPED(Kind.ERROR, 176),
    /** These two lie in {@link FecCounters} alone. The first rises all the time on a healthy fast link. */
    FEC_CORRECTED_BLOCKS(Kind.FEC, -1),
    FEC_UNCORRECTABLE_BLOCKS(Kind.FEC, -1);

    public static final List<PortCounter> ALL = List.of(values());
    public static final int BYTES_PER_WORD = 4;

    /** Counters of one kind are offered together. */
    public enum Kind {
        ERROR,
        TRAFFIC,
        WAIT,
        CAST,
        FEC
    }

    private final Kind kind;
    private final int narrowOffset;
    private final int narrowWidth;
    private final int selectBit;
    private final int wideStart;

    PortCounter(Kind kind, Field<NarrowCounters> narrow, int selectBit, int wideStart) {
        this.kind = kind;
        this.narrowOffset = narrow.offset();
        this.narrowWidth = narrow.width();
        this.selectBit = selectBit;
        this.wideStart = wideStart;
    }

    PortCounter(Kind kind, int wideStart) {
        this(kind, new Field<>(0, 0), -1, wideStart);
    }

    /** Its place in {@link #ALL}, for arrays that hold a value of every counter. */
    @SuppressWarnings("EnumOrdinal")
    public int index() {
        return ordinal();
    }

    public Kind kind() {
        return kind;
    }

    public boolean hasNarrowForm() {
        return narrowWidth > 0;
    }

    public boolean hasWideForm() {
        return wideStart >= 0;
    }

    /** Whether it stands still on a healthy port. */
    public boolean countsErrors() {
        return kind == Kind.ERROR || this == FEC_UNCORRECTABLE_BLOCKS;
    }

    /** The value at which the narrow form stops. */
    public long narrowMax() {
        return (1L << narrowWidth) - 1;
    }

    public boolean countsWords() {
        return this == TRANSMIT_DATA || this == RECEIVE_DATA;
    }

    Field<NarrowCounters> narrow() {
        return new Field<>(narrowOffset, narrowWidth);
    }

    /** Its bit in CounterSelect, or from 16 on in CounterSelect2. */
    int selectBit() {
        return selectBit;
    }

    LongField<WideCounters> wide() {
        return new LongField<>(wideStart);
    }
}
