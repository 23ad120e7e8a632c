package dev.heddle.ib.sa;

import dev.heddle.ib.Gid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.GidField;
import dev.heddle.ib.mad.LongField;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.Span;
import java.util.List;
import java.util.stream.IntStream;

/** The fields and statuses that subnet administration adds to a {@link Mad}, and the ways to make one. */
public final class Sa {
    public static final int DATA_OFFSET = 56;

    public static final Span.Bytes<Mad> RMPP_HEADER = new Span.Bytes<>(24, 12);
    public static final Field<Mad> RMPP_VERSION = Field.bytes(24, 1);
    public static final Field<Mad> RMPP_TYPE = Field.bytes(25, 1);
    public static final Field<Mad> RMPP_ACTIVE = Field.masked(26, 0x01);
    public static final LongField<Mad> SM_KEY = new LongField<>(36);
    /** The distance between records, in units of eight bytes. */
    public static final Field<Mad> ATTRIBUTE_OFFSET = Field.bytes(44, 2);

    public static final LongField<Mad> COMPONENT_MASK = new LongField<>(48);
    /** In a Report, after the {@link Notice}. */
    public static final GidField<Mad> ISSUER_GID = new GidField<>(DATA_OFFSET + 64);

    public static final MadStatus NO_RESOURCES = new MadStatus(0x0100);
    public static final MadStatus INVALID_REQUEST = new MadStatus(0x0200);
    public static final MadStatus NO_RECORDS = new MadStatus(0x0300);
    public static final MadStatus TOO_MANY_RECORDS = new MadStatus(0x0400);
    public static final MadStatus INVALID_GID = new MadStatus(0x0500);
    public static final MadStatus INSUFFICIENT_COMPONENTS = new MadStatus(0x0600);
    public static final MadStatus DENIED = new MadStatus(0x0700);

    private static final int RMPP_DATA = 1;
    private static final int WORD = 8;
    private static final byte[] ZEROS = {};
    private static final Span.Bytes<Mad> HEADERS = new Span.Bytes<>(0, DATA_OFFSET);

    private Sa() {}

    /** An untrusted request. Add {@link #SM_KEY} for a trusted one. */
    public static Mad request(Method method, Attribute<?> query, long componentMask) {
        return Mad.request(
                        ManagementClass.SUBNET_ADMINISTRATION,
                        method,
                        query.type().id(),
                        0)
                .set(ATTRIBUTE_OFFSET, stride(query.type()) / WORD)
                .set(COMPONENT_MASK, componentMask)
                .put(DATA_OFFSET, query)
                .build();
    }

    public static Mad report(Notice notice, Gid issuer) {
        return request(Method.REPORT, notice, 0)
                .edit()
                .set(ATTRIBUTE_OFFSET, 0)
                .set(ISSUER_GID, issuer)
                .build();
    }

    /** One MAD with one record. */
    public static Mad response(Mad request, Attribute<?> answer) {
        return reply(request, Mad.SIZE)
                .set(ATTRIBUTE_OFFSET, stride(answer.type()) / WORD)
                .put(DATA_OFFSET, answer)
                .build();
    }

    /** One MAD with no record. */
    public static Mad refusal(Mad request, MadStatus status) {
        return reply(request, Mad.SIZE).set(Mad.STATUS, status.code()).build();
    }

    /** An RMPP message of exactly the records' length, since clients count records by it. */
    public static <A extends Attribute<A>> Mad table(Mad request, AttributeType<A> type, List<A> records) {
        int stride = stride(type);
        Editor<Mad> table = reply(request, DATA_OFFSET + records.size() * stride)
                .set(Mad.ATTRIBUTE_ID, type.id())
                .set(RMPP_VERSION, 1)
                .set(RMPP_TYPE, RMPP_DATA)
                .set(RMPP_ACTIVE, true)
                .set(ATTRIBUTE_OFFSET, records.isEmpty() ? 0 : stride / WORD);
        for (int i = 0; i < records.size(); i++) {
            table.put(DATA_OFFSET + i * stride, records.get(i));
        }
        return table.build();
    }

    /** The records of a table. */
    public static <A extends Attribute<A>> List<A> records(Mad table, AttributeType<A> type) {
        if (!table.isComplete() || !table.carries(type)) {
            throw new MalformedMadException("expected a table of " + type + " in " + table);
        }
        int stride = table.get(ATTRIBUTE_OFFSET) * WORD;
        int count = stride == 0 ? 0 : (table.length() - DATA_OFFSET) / stride;
        return IntStream.range(0, count)
                .mapToObj(i -> table.read(DATA_OFFSET + i * stride, type))
                .toList();
    }

    /** The bytes from one record of a table to the next. */
    public static int stride(AttributeType<?> type) {
        return (type.size() + WORD - 1) / WORD * WORD;
    }

    private static Editor<Mad> reply(Mad request, int length) {
        return Mad.blank(length)
                .set(HEADERS, request.get(HEADERS))
                .set(Mad.METHOD, request.method().response().code())
                .set(Mad.STATUS, 0)
                .set(RMPP_HEADER, ZEROS)
                .set(SM_KEY, 0)
                .set(ATTRIBUTE_OFFSET, 0);
    }
}
