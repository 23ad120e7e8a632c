package dev.heddle.web.rpc;

import com.google.api.HttpBody;
import dev.heddle.format.PlainText;
import java.io.InputStream;
import java.util.Locale;
import java.util.function.Function;

/** Files that come as the field {@code file} of a request. */
final class Uploads {
    private Uploads() {}

    static String text(HttpBody file) {
        return text(file, PlainText::decode);
    }

    static String text(HttpBody file, Function<InputStream, String> decoder) {
        if (file.getContentType().toLowerCase(Locale.ROOT).startsWith("multipart/")) {
            throw Errors.invalid("file", "must be the body itself, not part of a form: use curl --data-binary @FILE");
        }
        String text = decoder.apply(file.getData().newInput());
        // Without line ends, the first comment would swallow the rest of the file.
        if (text.contains("#") && !text.contains("\n") && !text.contains("\r")) {
            throw Errors.invalid("file", "has a comment but no line end, as after curl -d: use --data-binary @FILE");
        }
        return text;
    }
}
