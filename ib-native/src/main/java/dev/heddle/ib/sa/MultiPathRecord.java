package dev.heddle.ib.sa;

import dev.heddle.ib.Gid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.GidField;
import dev.heddle.ib.mad.LongField;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.Span;
import java.util.List;
import java.util.stream.IntStream;

/** A query for paths between sets of ports. The source GIDs follow it, then the destination GIDs. */
public final class MultiPathRecord extends Attribute<MultiPathRecord> {
    public static final AttributeType<MultiPathRecord> TYPE =
            new AttributeType<>("MultiPathRecord", 0x3A, 24, MultiPathRecord::new);
    public static final Components<MultiPathRecord> COMPONENTS =
            Components.ofWidths(1, -3, 20, 8, 8, 1, 7, 16, 12, 4, 2, 6, 2, 6, 2, 6, 8, 2, -6, 8, 8, 56);

    public static final Field<MultiPathRecord> NUMB_PATH = Field.masked(5, 0x7F);
    public static final Field<MultiPathRecord> MTU_SELECTOR = Field.masked(10, 0xC0);
    public static final Field<MultiPathRecord> MTU = Field.masked(10, 0x3F);
    public static final Field<MultiPathRecord> SERVICE_ID_HIGH = Field.bytes(13, 1);
    public static final Field<MultiPathRecord> SGID_COUNT = Field.bytes(15, 1);
    public static final Field<MultiPathRecord> DGID_COUNT = Field.bytes(16, 1);

    /** The components up to PacketLifeTime are those of PathRecord from RawTraffic on, in the same layout. */
    private static final Span.Bytes<MultiPathRecord> SHARED_WITH_PATH = new Span.Bytes<>(0, 13);

    private static final Span.Bytes<PathRecord> SHARED_IN_PATH = new Span.Bytes<>(44, 13);
    private static final LongField<MultiPathRecord> COUNT_AND_SERVICE_ID_LOW = new LongField<>(16);
    private static final int FIRST_SHARED_PATH_COMPONENT = 6;
    private static final int GID_SIZE = 16;

    private MultiPathRecord(byte[] bytes) {
        super(TYPE, bytes);
    }

    /** The source GIDs and then the destination GIDs of a request. */
    public static List<Gid> gids(Mad request) {
        MultiPathRecord query = request.attribute(TYPE);
        int count = query.get(SGID_COUNT) + query.get(DGID_COUNT);
        int start = Sa.DATA_OFFSET + TYPE.size();
        if (start + count * GID_SIZE > request.length()) {
            throw new MalformedMadException("a MultiPathRecord counts " + count + " GIDs, more than it holds");
        }
        return IntStream.range(0, count)
                .mapToObj(i -> request.get(new GidField<>(start + i * GID_SIZE)))
                .toList();
    }

    /** The component mask that says the same of {@link #asPathRecord}. */
    public static long asPathMask(long mask) {
        long service = COMPONENTS.has(mask, SERVICE_ID_HIGH) ? PathRecord.COMPONENTS.mask(PathRecord.SERVICE_ID) : 0;
        return (mask & COMPONENTS.mask(SHARED_WITH_PATH)) << FIRST_SHARED_PATH_COMPONENT | service;
    }

    /** The same demands as a PathRecord query with no end points. */
    public PathRecord asPathRecord() {
        long serviceId = (long) get(SERVICE_ID_HIGH) << 56 | (get(COUNT_AND_SERVICE_ID_LOW) & -1L >>> Byte.SIZE);
        return PathRecord.TYPE
                .zero()
                .edit()
                .set(SHARED_IN_PATH, get(SHARED_WITH_PATH))
                .set(PathRecord.SERVICE_ID, serviceId)
                .build();
    }
}
