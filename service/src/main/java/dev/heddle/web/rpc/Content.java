package dev.heddle.web.rpc;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;

/** The content of a file. */
@FunctionalInterface
interface Content {
    void writeTo(OutputStream out) throws IOException;

    /** The content of a text file. */
    @FunctionalInterface
    interface Text {
        void writeTo(Writer out) throws IOException;
    }

    /** Text, in UTF-8. */
    static Content ofText(Text text) {
        return bytes -> {
            Writer out = new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8));
            text.writeTo(out);
            out.flush();
        };
    }
}
