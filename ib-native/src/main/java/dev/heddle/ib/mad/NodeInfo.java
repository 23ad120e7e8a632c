package dev.heddle.ib.mad;

import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;

/** What a node is, as seen through the port by which the SMP arrived. */
public final class NodeInfo extends Attribute<NodeInfo> {
    public static final AttributeType<NodeInfo> TYPE = new AttributeType<>("NodeInfo", 0x11, 40, NodeInfo::new);

    public static final Field<NodeInfo> BASE_VERSION = Field.bytes(0, 1);
    public static final Field<NodeInfo> CLASS_VERSION = Field.bytes(1, 1);
    public static final Field<NodeInfo> NODE_TYPE = Field.bytes(2, 1);
    public static final Field<NodeInfo> NUM_PORTS = Field.bytes(3, 1);
    public static final LongField<NodeInfo> SYSTEM_IMAGE_GUID = new LongField<>(4);
    public static final LongField<NodeInfo> NODE_GUID = new LongField<>(12);
    public static final LongField<NodeInfo> PORT_GUID = new LongField<>(20);
    public static final Field<NodeInfo> PARTITION_CAP = Field.bytes(28, 2);
    public static final Field<NodeInfo> DEVICE_ID = Field.bytes(30, 2);
    public static final Field<NodeInfo> REVISION = Field.bytes(32, 4);
    public static final Field<NodeInfo> LOCAL_PORT_NUM = Field.bytes(36, 1);
    public static final Field<NodeInfo> VENDOR_ID = Field.bytes(37, 3);

    private NodeInfo(byte[] bytes) {
        super(TYPE, bytes);
    }

    public NodeType nodeType() {
        return NodeType.ofCode(get(NODE_TYPE))
                .orElseThrow(() -> new MalformedMadException("unknown node type " + get(NODE_TYPE)));
    }

    public int numPorts() {
        return get(NUM_PORTS);
    }

    public int localPortNum() {
        return get(LOCAL_PORT_NUM);
    }

    public Guid systemImageGuid() {
        return new Guid(get(SYSTEM_IMAGE_GUID));
    }

    public Guid nodeGuid() {
        return new Guid(get(NODE_GUID));
    }

    public Guid portGuid() {
        return new Guid(get(PORT_GUID));
    }
}
