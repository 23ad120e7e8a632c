package dev.heddle.manager.election;

import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.LongField;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.Smp;
import java.util.Optional;

/**
 * What a Heddle tells its peers about its store. It travels in the SMP data after SMInfo, since drivers pass no other
 * attribute up to a manager.
 *
 * @param storeId 0 if it has never read a store
 * @param digest of its partitions; 0 until it has met a manager with another store
 * @param open whether its policy keeps no port from any other
 * @param drained whether it has any drain
 */
public record StoreTag(long storeId, long partitionsRevision, long digest, boolean open, boolean drained) {
    public static final StoreTag UNKNOWN = new StoreTag(0, 0, 0, false, false);

    /** "Heddle", a zero and the layout's version. */
    private static final long HEDDLE = 0x4865_6464_6C65_0001L;

    /** SMInfo and its reserved bits end here. */
    private static final int START = Smp.DATA.start() + 24;

    private static final LongField<Mad> MARKER = new LongField<>(START);
    private static final LongField<Mad> STORE_ID = MARKER.element(1);
    private static final LongField<Mad> PARTITIONS_REVISION = MARKER.element(2);
    private static final LongField<Mad> DIGEST = MARKER.element(3);
    private static final int FLAGS = MARKER.element(4).start();
    private static final Field<Mad> OPEN = Field.masked(FLAGS, 0x80);
    private static final Field<Mad> DRAINED = Field.masked(FLAGS, 0x40);

    /** The tag in an SMP that carries SMInfo, or nothing if that SMInfo is not a Heddle's. */
    public static Optional<StoreTag> of(Mad smp) {
        return smp.length() >= Mad.SIZE && smp.get(MARKER) == markerFor(smp)
                ? Optional.of(new StoreTag(
                        smp.get(STORE_ID),
                        smp.get(PARTITIONS_REVISION),
                        smp.get(DIGEST),
                        smp.isSet(OPEN),
                        smp.isSet(DRAINED)))
                : Optional.empty();
    }

    /** The SMP with nothing but zeros after its SMInfo. */
    public static Mad erase(Mad smp) {
        return smp.edit().set(Smp.DATA, smp.attribute(SmInfo.TYPE).toBytes()).build();
    }

    /** The SMP with the marker and this tag after its SMInfo. */
    public Mad mark(Mad smp) {
        return erase(smp)
                .edit()
                .set(MARKER, markerFor(smp))
                .set(STORE_ID, storeId)
                .set(PARTITIONS_REVISION, partitionsRevision)
                .set(DIGEST, digest)
                .set(OPEN, open)
                .set(DRAINED, drained)
                .build();
    }

    /** The marker depends on the GUID, because another manager may echo the bytes of our request after its own SMInfo. */
    private static long markerFor(Mad smp) {
        return HEDDLE ^ smp.attribute(SmInfo.TYPE).guid().value();
    }
}
