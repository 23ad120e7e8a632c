package dev.heddle.ib.sa;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.LongField;
import dev.heddle.ib.mad.NodeDescription;
import dev.heddle.ib.mad.NodeInfo;

/** A node as seen through one of its end ports. */
public final class NodeRecord extends Attribute<NodeRecord> {
    public static final AttributeType<NodeRecord> TYPE = new AttributeType<>("NodeRecord", 0x11, 108, NodeRecord::new);
    public static final Components<NodeRecord> COMPONENTS =
            Components.ofWidths(16, -16, 8, 8, 8, 8, 64, 64, 64, 16, 16, 32, 8, 24, 512);

    public static final Field<NodeRecord> LID = Field.bytes(0, 2);
    public static final LongField<NodeRecord> PORT_GUID = new LongField<>(24);

    private static final int INFO = 4;
    private static final int DESCRIPTION = 44;

    private NodeRecord(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static NodeRecord of(Lid lid, NodeInfo info, NodeDescription description) {
        return TYPE.zero()
                .edit()
                .set(LID, lid.value())
                .put(INFO, info)
                .put(DESCRIPTION, description)
                .build();
    }

    public NodeInfo info() {
        return read(INFO, NodeInfo.TYPE);
    }
}
