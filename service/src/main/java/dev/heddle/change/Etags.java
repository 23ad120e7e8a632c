package dev.heddle.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** Etags depend on content alone, so both managers of a pair give the same ones, before and after a restart. */
public final class Etags {
    private Etags() {}

    public static String of(String content) {
        return UUID.nameUUIDFromBytes(content.getBytes(UTF_8)).toString();
    }
}
