package dev.heddle.manager.counters;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Writes Prometheus's text format. A large fabric has a million samples, so labels are encoded only once. */
final class TextExposition {
    private static final int BUFFER = 1 << 16;
    private static final int MAX_VALUE = 22;

    private final OutputStream out;
    private final byte[] buffer = new byte[BUFFER];
    private int length;
    private byte[] name = {};
    private String header = "";

    TextExposition(OutputStream out) {
        this.out = out;
    }

    /** Names and values in turn. Values may be any text. */
    static byte[] labels(Object... namesAndValues) {
        StringBuilder labels = new StringBuilder();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            String value = namesAndValues[i + 1]
                    .toString()
                    .replace("\\", "\\\\")
                    .replace("\"", "\\\"")
                    .replace("\n", "\\n");
            labels.append(i == 0 ? '{' : ',')
                    .append(namesAndValues[i])
                    .append("=\"")
                    .append(value)
                    .append('"');
        }
        return labels.append("} ").toString().getBytes(StandardCharsets.UTF_8);
    }

    /** A family with no samples is left out. */
    void family(String familyName, String type, String help) {
        name = familyName.getBytes(StandardCharsets.UTF_8);
        header = "# HELP " + familyName + " " + help + "\n# TYPE " + familyName + " " + type + "\n";
    }

    /** The value is unsigned. */
    void sample(byte[] labels, long value) throws IOException {
        if (length + header.length() + name.length + labels.length + MAX_VALUE > BUFFER) {
            flush();
        }
        if (!header.isEmpty()) {
            append(header.getBytes(StandardCharsets.UTF_8));
            header = "";
        }
        append(name);
        append(labels);
        if (value >= 0 && value < 10) {
            buffer[length++] = (byte) ('0' + value);
        } else {
            append(Long.toUnsignedString(value).getBytes(StandardCharsets.US_ASCII));
        }
        buffer[length++] = '\n';
    }

    void flush() throws IOException {
        out.write(buffer, 0, length);
        length = 0;
    }

    private void append(byte[] bytes) {
        System.arraycopy(bytes, 0, buffer, length, bytes.length);
        length += bytes.length;
    }
}
