package dev.heddle.ib.mad;

import java.nio.charset.StandardCharsets;

/** A node's name. Whoever owns the host sets it, so it is untrusted text. */
public final class NodeDescription extends Attribute<NodeDescription> {
    public static final AttributeType<NodeDescription> TYPE =
            new AttributeType<>("NodeDescription", 0x10, 64, NodeDescription::new);

    private static final Span.Bytes<NodeDescription> TEXT = new Span.Bytes<>(0, 64);

    /** Keeps the first 64 bytes of the text's UTF-8. */
    public static NodeDescription of(String text) {
        return TYPE.zero()
                .edit()
                .set(TEXT, text.getBytes(StandardCharsets.UTF_8))
                .build();
    }

    private NodeDescription(byte[] bytes) {
        super(TYPE, bytes);
    }

    public String text() {
        return text(TEXT);
    }
}
