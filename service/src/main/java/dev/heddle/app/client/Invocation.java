package dev.heddle.app.client;

import java.io.Writer;
import java.time.Clock;
import java.util.Map;

/** What a client command takes from its process. The top command supplies it, so that tests can give another. */
public interface Invocation {
    Map<String, String> environment();

    /** Its zone is the one in which times are read and printed. */
    Clock clock();

    /** Standard output. Unlike picocli's writer, it says when and why a write fails. */
    Writer out();
}
